package dev.weir.console;

import com.google.common.base.Splitter;
import dev.weir.http.Endpoint;
import dev.weir.http.RequestFields;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Outcome;
import dev.weir.tool.Refusal;
import dev.weir.tool.Toolbox;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/// The door at `/`: the console's files, and the requests that its pages make.
public final class Console implements Endpoint {
  /// As the audit trail names this door.
  public static final String DOOR = "console";

  static final String PATH = "/console/";
  private static final String API = PATH + "api/";
  private static final String SESSION = "session";

  private final SessionRoutes sessions;
  private final ToolRoutes tools;

  /// @param toolboxes by the names under which the pages call them
  public Console(Server server, Entrance entrance, Map<String, Toolbox> toolboxes) {
    this.tools = new ToolRoutes(toolboxes, server.threads());
    this.sessions = new SessionRoutes(entrance, server.base(), tools);
  }

  /// The address at which a [FirstAdministrator]'s invitation is taken up. Browsers send a fragment
  /// to nobody, so no log holds it.
  public static URI welcome(URI base, String invitation) {
    return base.resolve("/#/welcome?invitation=" + invitation);
  }

  @Override
  public boolean serves(String path) {
    return path.equals("/") || path.startsWith(PATH);
  }

  @Override
  public void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getRequestURI();
    if (!path.startsWith(API)) {
      Assets.serve(request, response);
      return;
    }
    try {
      requireOwnPage(request);
      answer(path.substring(API.length()), request, response);
    } catch (Refusal refusal) {
      Replies.refuse(Outcome.Refused.by(refusal), response);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      response.sendError(HttpServletResponse.SC_SERVICE_UNAVAILABLE, "Weir is stopping.");
    }
  }

  private void answer(String route, HttpServletRequest request, HttpServletResponse response)
      throws IOException, InterruptedException {
    JsonNode body = RequestFields.ofBody(request);
    switch (Splitter.on('/').splitToList(route)) {
      case List<String> parts when parts.size() == 2 && parts.getFirst().equals(SESSION) ->
          Replies.send(sessions.answer(parts.getLast(), body, request, response), response);
      case List<String> parts when parts.size() == 2 ->
          tools.call(
              sessions.require(request),
              parts.getFirst(),
              parts.getLast(),
              body,
              request,
              response);
      default -> throw Replies.noSuchRoute();
    }
  }

  /// A form or a link cannot post JSON, and a script elsewhere must first ask, which the server's
  /// check of `Origin` refuses. That check admits `allowed_origins`, which `Sec-Fetch-Site` still
  /// tells from the console's own pages.
  private static void requireOwnPage(HttpServletRequest request) {
    boolean isOwn =
        request.getMethod().equals("POST")
            && Replies.JSON.equals(request.getContentType())
            && Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "same-origin")
                .equals("same-origin");
    if (!isOwn) {
      throw Refusal.of(CommonCode.FORBIDDEN, "Only the console's own pages may post here.")
          .next("Programs call the tools at /mcp.");
    }
  }
}
