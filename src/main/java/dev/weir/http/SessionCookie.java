package dev.weir.http;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// The cookie in which a browser keeps its log-in.
///
/// Scripts cannot read it, and browsers send it from no other site. Another port or subdomain
/// counts as the same site, though. What a page there posts has an `Origin`, which the [SiteGuard]
/// judges. What it links to or embeds has none, but `Sec-Fetch-Site` tells of it.
public record SessionCookie(String plainName, URI base) {
  private static final Set<String> OTHER_SITES = Set.of("same-site", "cross-site");

  /// Empty if a page of another origin caused the request.
  public Optional<String> read(HttpServletRequest request) {
    Cookie[] cookies = request.getCookies();
    boolean isForeign =
        request.getHeader("Origin") == null
            && OTHER_SITES.contains(
                Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), ""));
    return cookies == null || isForeign
        ? Optional.empty()
        : Arrays.stream(cookies)
            .filter(cookie -> cookie.getName().equals(name()))
            .map(Cookie::getValue)
            .findFirst();
  }

  public void write(HttpServletResponse response, String token, Duration lifetime) {
    response.setHeader(
        "Set-Cookie",
        "%s=%s; Max-Age=%s; Path=/; HttpOnly; SameSite=Strict%s"
            .formatted(name(), token, lifetime.toSeconds(), isEncrypted() ? "; Secure" : ""));
  }

  public void clear(HttpServletResponse response) {
    write(response, "", Duration.ZERO);
  }

  /// The prefix keeps other subdomains from setting the cookie.
  private String name() {
    return isEncrypted() ? "__Host-" + plainName : plainName;
  }

  private boolean isEncrypted() {
    return base.getScheme().equals("https");
  }
}
