package dev.weir.http;

import dev.weir.config.Settings;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Keeps web pages out. A page can send requests to a local port, where its `Origin` gives it away,
/// or point its own name at that port, where the `Host` does.
final class SiteGuard {
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "[::1]");

  private final Set<String> hosts = new HashSet<>(LOOPBACK);
  private final Set<String> origins = new HashSet<>();
  private final Proxies proxies;
  private final URI base;

  SiteGuard(Settings settings, URI base, int port) {
    this.base = base;
    proxies = new Proxies(settings.get(HttpSettings.TRUSTED_PROXIES));
    hosts.add(settings.get(HttpSettings.HOST));
    hosts.add(base.getHost());
    hosts.addAll(settings.get(HttpSettings.ALLOWED_HOSTS));
    LOOPBACK.forEach(host -> origins.add("http://" + host + ":" + port));
    origins.add(base.toString());
    origins.addAll(settings.get(HttpSettings.ALLOWED_ORIGINS));
  }

  /// Lets a page read the reply to a request that met no objection. True if the request only asked
  /// whether it may be sent, and has now been answered.
  static boolean share(HttpServletRequest request, HttpServletResponse response) {
    String origin = request.getHeader("Origin");
    if (origin == null) {
      return false;
    }
    response.setHeader("Access-Control-Allow-Origin", origin);
    response.setHeader("Access-Control-Allow-Credentials", "true");
    response.setHeader(
        "Access-Control-Expose-Headers",
        String.join(", ", Calls.APPLIED_USERNAME, Calls.REQUEST_ID, "WWW-Authenticate"));
    if (!request.getMethod().equals("OPTIONS")) {
      return false;
    }
    response.setHeader("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE");
    response.setHeader(
        "Access-Control-Allow-Headers", request.getHeader("Access-Control-Request-Headers"));
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
    return true;
  }

  /// The console's pages may have been reached by another of this server's names, or through a
  /// forwarded port.
  private boolean isOwn(String origin, HttpServletRequest request) {
    return proxies.host(request).isEmpty()
        && origin.equalsIgnoreCase(base.getScheme() + "://" + request.getHeader("Host"));
  }

  /// Why the request may not come in, if it may not.
  Optional<String> objection(HttpServletRequest request) {
    if (base.getScheme().equals("https") && proxies.cameUnencrypted(request)) {
      return Optional.of("This request was not encrypted. Weir is served at " + base + ".");
    }
    String host =
        proxies.host(request).orElseGet(() -> request.getServerName().toLowerCase(Locale.ROOT));
    if (!hosts.contains(host) && !host.equals(request.getLocalAddr())) {
      return Optional.of(
          "Weir does not answer to this Host. Its operator can set public_url or allowed_hosts.");
    }
    String origin = request.getHeader("Origin");
    if (origin != null
        && !origins.contains(origin.toLowerCase(Locale.ROOT))
        && !isOwn(origin, request)) {
      return Optional.of(
          "Weir takes no requests from this Origin. Its operator can set allowed_origins.");
    }
    return Optional.empty();
  }
}
