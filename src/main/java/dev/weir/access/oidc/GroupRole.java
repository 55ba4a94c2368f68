package dev.weir.access.oidc;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.weir.access.Role;
import dev.weir.tool.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/// The role in a team, given by name or id, that the members of an issuer's group have.
record GroupRole(String group, String team, Role role) {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(.*\\S)\\s*=\\s*([\\w-]+)\\s*:\\s*(reader|writer|admin)", Pattern.CASE_INSENSITIVE);
  private static final String EXPECTED =
      "entries such as analysts=sales:reader, whose role is reader, writer or admin";

  /// Reads entries between commas, or a mapping of groups, which `weir.yml` hands over as JSON.
  /// Only the latter can hold a group with a comma in its name, as LDAP's have.
  static List<GroupRole> parseAll(String text) {
    Stream<String> entries =
        Json.unquoted(StringNode.valueOf(text)) instanceof ObjectNode groups
            ? groups
                .propertyStream()
                .flatMap(group -> roles(group.getValue()).map(role -> group.getKey() + "=" + role))
            : items(text);
    return entries.map(GroupRole::parse).toList();
  }

  private static Stream<String> roles(JsonNode value) {
    return value.isArray()
        ? value.valueStream().flatMap(GroupRole::roles)
        : items(value.stringValueOpt().orElseThrow(() -> new IllegalArgumentException(EXPECTED)));
  }

  private static Stream<String> items(String text) {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToStream(text);
  }

  private static GroupRole parse(String text) {
    Matcher entry = ENTRY.matcher(text);
    if (!entry.matches()) {
      throw new IllegalArgumentException(EXPECTED);
    }
    return new GroupRole(
        entry.group(1), Ascii.toLowerCase(entry.group(2)), Role.labelled(entry.group(3)));
  }
}
