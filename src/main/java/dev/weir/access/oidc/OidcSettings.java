package dev.weir.access.oidc;

import com.google.common.base.Splitter;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/// Whose tokens Weir takes, and how it reads them.
public final class OidcSettings {
  /// In place of the clients' ids, for an issuer at which clients register themselves.
  static final String ANY_CLIENT = "*";

  public static final Setting<Optional<String>> ISSUER =
      Setting.optional(
          "oidc_issuer",
          "The OpenID Connect issuer whose tokens 'weir serve' takes beside its own keys, exactly"
              + " as their iss claim spells it.",
          OidcSettings::issuer);
  static final Setting<List<String>> AUDIENCES =
      words("oidc_audiences", "A token's aud claim must hold one of these.", "weir");
  static final Setting<List<String>> CLIENTS =
      words(
          "oidc_clients",
          "The ids of the clients whose tokens are taken, or * for any.",
          "iceberg-mcp");
  static final Setting<String> CONSOLE_CLIENT =
      word(
          "oidc_console_client",
          "The one of those through which people sign in to the console.",
          "iceberg-mcp");
  public static final Setting<List<String>> SCOPES =
      words("oidc_scopes", "The scopes that clients are told to ask for.", "openid,profile");
  static final Setting<List<String>> CLIENT_CLAIMS =
      words(
          "oidc_client_claims",
          "The first of these claims that a token has names its client.",
          "azp,client_id");
  static final Setting<String> SUBJECT_CLAIM =
      word("oidc_subject_claim", "The claim that identifies an account for good.", "sub");
  static final Setting<String> NAME_CLAIM =
      word("oidc_name_claim", "The claim after which a new user is named.", "preferred_username");
  static final Setting<String> GROUPS_CLAIM =
      word("oidc_groups_claim", "The claim that lists an account's groups.", "groups");
  static final Setting<String> ROLES_CLAIM =
      word(
          "oidc_roles_claim",
          "The claim in which oidc_admin_role is looked for.",
          "resource_access.iceberg-admin.roles");
  static final Setting<String> ADMIN_ROLE =
      word(
          "oidc_admin_role",
          "The role that makes a token's holder a platform administrator.",
          "platform-admin");
  public static final Setting<Boolean> CREATE_USERS =
      Setting.flag("oidc_create_users", "Create a user when an account first signs in.");
  static final Setting<List<GroupRole>> GROUP_ROLES =
      Setting.of(
          "oidc_group_roles",
          "The roles that the issuer's groups give, each as GROUP=TEAM:ROLE.",
          "",
          GroupRole::parseAll);
  static final Setting<String> ACCOUNTS_CLIENT =
      word(
          "oidc_accounts_client",
          "The Keycloak client as which the account tools work.",
          "weir-accounts");
  public static final Setting<Optional<String>> ACCOUNTS_SECRET =
      Setting.optional(
          "oidc_accounts_secret",
          "That client's secret, which switches the account tools on.",
          secret -> secret);

  public static final List<Setting<?>> ALL =
      List.of(
          ISSUER,
          AUDIENCES,
          CLIENTS,
          CONSOLE_CLIENT,
          SCOPES,
          CLIENT_CLAIMS,
          SUBJECT_CLAIM,
          NAME_CLAIM,
          GROUPS_CLAIM,
          ROLES_CLAIM,
          ADMIN_ROLE,
          CREATE_USERS,
          GROUP_ROLES,
          ACCOUNTS_CLIENT,
          ACCOUNTS_SECRET);

  private static final String SAFE_URL =
      "(?i)(https://[^/?#@]+|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?)(/[^#]*)?";

  private OidcSettings() {}

  /// The issuer, for a job that cannot be done without one.
  public static String requireIssuer(Settings settings) {
    return settings
        .get(ISSUER)
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.INVALID_SETTING, "No issuer is set.")
                    .next("Give its URL as oidc_issuer in weir.yml."));
  }

  /// Whether nobody on the network could change what is fetched from there.
  static boolean isSafe(String url) {
    try {
      return url.matches(SAFE_URL) && new URI(url).getHost() != null;
    } catch (java.net.URISyntaxException _) {
      return false;
    }
  }

  private static String issuer(String text) {
    if (!isSafe(text) || text.contains("?")) {
      throw new IllegalArgumentException(
          "an https URL (or http on localhost), such as https://id.example.com/realms/weir");
    }
    return text.replaceFirst("/\\.well-known/openid-configuration$", "");
  }

  private static Setting<String> word(String name, String description, String fallback) {
    return Setting.of(
        name,
        description,
        fallback,
        text -> {
          if (text.isEmpty()) {
            throw new IllegalArgumentException("a name");
          }
          return text;
        });
  }

  /// OAuth's own lists are written with spaces, so those part items too.
  private static Setting<List<String>> words(String name, String description, String fallback) {
    return Setting.of(
        name,
        description,
        fallback,
        text -> {
          List<String> words = Splitter.onPattern("[,\\s]").omitEmptyStrings().splitToList(text);
          if (words.isEmpty()) {
            throw new IllegalArgumentException("at least one name");
          }
          return words;
        });
  }
}
