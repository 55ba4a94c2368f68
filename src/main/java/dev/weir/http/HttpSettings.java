package dev.weir.http;

import static java.util.Objects.requireNonNull;

import dev.weir.config.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Where the HTTP door listens, and under which names it may be reached.
public final class HttpSettings {
  static final Setting<String> HOST =
      Setting.of(
          "host", "The address on which 'weir serve' listens.", "127.0.0.1", HttpSettings::host);
  public static final Setting<Integer> PORT =
      Setting.integer(
          "port", "The port on which 'weir serve' listens; 0 takes any free one.", 8765, 0, 65_535);
  public static final Setting<Optional<URI>> PUBLIC_URL =
      Setting.optional(
          "public_url",
          "How clients reach the server from elsewhere, such as https://weir.example.com. Download"
              + " links and sign-in metadata start with it.",
          HttpSettings::publicUrl);
  static final Setting<List<String>> ALLOWED_HOSTS =
      Setting.list(
          "allowed_hosts",
          "Further names, without ports, that a request's Host header may hold.",
          "",
          HttpSettings::host);
  static final Setting<List<String>> ALLOWED_ORIGINS =
      Setting.list(
          "allowed_origins",
          "Further values that a request's Origin header may hold.",
          "",
          HttpSettings::origin);
  static final Setting<List<Proxies.Network>> TRUSTED_PROXIES =
      Setting.list(
          "trusted_proxies",
          "The addresses or networks of proxies whose X-Forwarded-Host and X-Forwarded-Proto are"
              + " checked in place of their own Host.",
          "",
          Proxies.Network::parse);

  public static final Setting<Duration> DRAIN =
      Setting.seconds(
          "drain_seconds",
          "When 'weir serve' is stopped, how long running requests get to finish.",
          20);

  static final Setting<Duration> CLIENT_TIMEOUT =
      Setting.seconds(
          "client_timeout_seconds",
          "How long a client may take to send a body, leave a reply unread, or idle.",
          30);

  static final Setting<Integer> CONNECTIONS =
      Setting.integer(
          "client_connections",
          "How many connections 'weir serve' keeps open. Further clients wait for one to end.",
          10_000,
          1,
          1_000_000);

  public static final List<Setting<?>> ALL =
      List.of(
          DRAIN,
          CLIENT_TIMEOUT,
          CONNECTIONS,
          HOST,
          PORT,
          PUBLIC_URL,
          ALLOWED_HOSTS,
          ALLOWED_ORIGINS,
          TRUSTED_PROXIES);

  private HttpSettings() {}

  /// As a URL spells it: an IPv6 address stands in brackets.
  private static String host(String text) {
    try {
      return requireNonNull(new URI("http", text, null, null).getHost()).toLowerCase(Locale.ROOT);
    } catch (java.net.URISyntaxException _) {
      throw new IllegalArgumentException("a host's name or address, without a port");
    }
  }

  private static URI publicUrl(String text) {
    if (!text.matches(
        "(?i)https?://([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\\[[0-9a-f:]+])(:\\d{1,5})?(/|/mcp)?")) {
      throw new IllegalArgumentException("a URL without a path, such as https://weir.example.com");
    }
    return URI.create(origin(text.replaceFirst("(?i)(?<!/)/mcp$", "")));
  }

  /// As a browser spells it: in lower case, without a path or its scheme's own port.
  private static String origin(String text) {
    return text.toLowerCase(Locale.ROOT)
        .replaceFirst("/$", "")
        .replaceFirst("^(https://.+):443$|^(http://.+):80$", "$1$2");
  }
}
