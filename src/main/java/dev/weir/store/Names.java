package dev.weir.store;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Refusal;
import java.util.regex.Pattern;

/// The rule for the names of teams, users, databases and shares.
public final class Names {
  public static final String RULE =
      "3 to 48 lower-case letters, digits, '_' or '-', starting with a letter.";

  private static final Pattern VALID = Pattern.compile("[a-z][a-z0-9_-]{2,47}");

  private Names() {}

  /// Refuses a name that breaks the rule. `kind` is what is being named, such as "database".
  public static void check(String kind, String name) {
    if (!VALID.matcher(name).matches()) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' cannot be the name of a %s.", name, kind)
          .next("Use %s", RULE);
    }
  }
}
