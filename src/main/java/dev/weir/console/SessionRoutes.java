package dev.weir.console;

import dev.weir.access.AccountCode;
import dev.weir.access.BrowserSessions;
import dev.weir.http.SessionCookie;
import dev.weir.mcp.HttpTransport;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/// Signs a browser in and out, and keeps its session in a cookie.
final class SessionRoutes {
  /// What a page needs to know at its start.
  ///
  /// @param user empty until someone has signed in
  /// @param mcp where agents connect
  record State(
      Optional<String> user,
      boolean hasIssuer,
      URI mcp,
      Map<String, Map<String, JsonNode>> tools) {}

  private final Entrance entrance;
  private final BrowserSessions sessions;
  private final URI base;
  private final ToolRoutes tools;
  private final SessionCookie cookie;

  SessionRoutes(Entrance entrance, URI base, ToolRoutes tools) {
    this.entrance = entrance;
    this.sessions = entrance.sessions();
    this.base = base;
    this.tools = tools;
    cookie = new SessionCookie("weir_console", base);
  }

  Caller require(HttpServletRequest request) throws InterruptedException {
    return holder(request)
        .orElseThrow(
            () ->
                Refusal.of(AccountCode.INVALID_AUTHORIZATION_TOKEN, "Your session has ended.")
                    .next("Sign in again."));
  }

  Object answer(
      String action, JsonNode body, HttpServletRequest request, HttpServletResponse response)
      throws InterruptedException {
    return switch (action) {
      case "state" -> state(holder(request));
      case "issuer" -> sessions.issuer().begin(home(request));
      case "end" -> {
        cookie.read(request).ifPresent(sessions::close);
        cookie.clear(response);
        yield state(Optional.empty());
      }
      default -> signIn(action, body, request, response);
    };
  }

  private State signIn(
      String way, JsonNode body, HttpServletRequest request, HttpServletResponse response)
      throws InterruptedException {
    long start = System.nanoTime();
    UnaryOperator<String> field = name -> body.path(name).asString("");
    BrowserSessions.Opened opened =
        switch (way) {
          case "key" -> sessions.byKey(field.apply("key"));
          case "password" -> sessions.byPassword(field.apply("name"), field.apply("password"));
          case "issuer-code" ->
              sessions.byCode(field.apply("code"), field.apply("verifier"), home(request));
          case "invitation" -> {
            entrance
                .firstAdministrator()
                .accept(
                    field.apply("invitation"),
                    field.apply("name").strip(),
                    field.apply("password"));
            yield sessions.byPassword(field.apply("name"), field.apply("password"));
          }
          default -> throw Replies.noSuchRoute();
        };
    entrance.note(opened.caller(), way, Duration.ofNanos(System.nanoTime() - start));
    cookie.read(request).ifPresent(sessions::close);
    cookie.write(response, opened.token(), BrowserSessions.LIFETIME);
    return state(Optional.of(opened.caller()));
  }

  private Optional<Caller> holder(HttpServletRequest request) throws InterruptedException {
    Optional<String> token = cookie.read(request);
    return token.isPresent() ? sessions.holder(token.get()) : Optional.empty();
  }

  private State state(Optional<Caller> caller) {
    return new State(
        caller.map(Caller::name),
        sessions.hasIssuer(),
        base.resolve(HttpTransport.PATH),
        caller.map(tools::listedFor).orElse(Map.of()));
  }

  /// Where the issuer sends the browser back to: the name by which it reached Weir, which has been
  /// checked.
  private String home(HttpServletRequest request) {
    return Objects.requireNonNullElse(request.getHeader("Origin"), base.toString()) + "/";
  }
}
