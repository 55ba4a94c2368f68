package dev.weir.http;

import dev.weir.mcp.HttpTransport;
import dev.weir.scratch.Exports;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/// Leads each request that passes the [SiteGuard] to what answers its path.
final class Routes extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String EXPORTS = "/exports/";

  private final transient SiteGuard guard;
  private final transient SignIn signIn;
  private final transient Map<String, HttpTransport> mcp = new HashMap<>();
  private final transient Exports exports;
  private final transient Optional<RestApi> rest;
  private final transient List<Endpoint> endpoints;

  Routes(
      SiteGuard guard,
      SignIn signIn,
      HttpDoor.Served served,
      Optional<RestApi> rest,
      List<Endpoint> endpoints) {
    this.guard = guard;
    this.signIn = signIn;
    this.exports = served.exports();
    this.rest = rest;
    this.endpoints = endpoints;
    served.services().forEach((path, service) -> mcp.put(path, new HttpTransport(service)));
    rest.ifPresent(
        api ->
            mcp.put(
                api.project().path() + HttpTransport.PATH,
                Objects.requireNonNull(mcp.get(HttpTransport.PATH))));
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    response.setHeader(
        Calls.REQUEST_ID, HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    Optional<String> objection = guard.objection(request);
    if (objection.isPresent()) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN, objection.orElseThrow());
    } else if (!SiteGuard.share(request, response)) {
      try {
        lead(request, response);
      } catch (Refusal refusal) {
        RestErrors.send(refusal, request, response);
      }
      if (response.isCommitted() && response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST) {
        HttpTransport.discardBody(request);
      }
    }
  }

  private void lead(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getRequestURI();
    boolean isRead = Set.of("GET", "HEAD").contains(request.getMethod());
    Optional<Endpoint> endpoint = endpoints.stream().filter(each -> each.serves(path)).findFirst();
    if (mcp.containsKey(path)) {
      serveMcp(mcp.get(path), request, response);
    } else if (endpoint.isPresent()) {
      endpoint.get().serve(request, response);
    } else if (rest.isPresent()
        && (path.startsWith(ServedProject.API) || path.startsWith("/project/"))) {
      rest.get().serve(request, response);
    } else if (isRead && path.startsWith(EXPORTS)) {
      download(path.substring(EXPORTS.length()), response);
    } else if (isRead && path.equals(SignIn.METADATA_PATH)) {
      signIn.describe(HttpTransport.PATH, response);
    } else if (isRead
        && path.startsWith(SignIn.METADATA_PATH)
        && mcp.containsKey(path.substring(SignIn.METADATA_PATH.length()))) {
      signIn.describe(path.substring(SignIn.METADATA_PATH.length()), response);
    } else {
      response.sendError(
          HttpServletResponse.SC_NOT_FOUND, "There is nothing here. Weir serves MCP at /mcp.");
    }
  }

  private void serveMcp(
      HttpTransport transport, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Optional<Caller> caller = signIn.admit(request, response, found -> isAdmitted(found, request));
    if (caller.isEmpty()) {
      return;
    }
    if (request.getMethod().equals("POST")) {
      transport.serve(
          Calls.of(caller.get(), request, response), request, response, HangUps.of(request));
    } else {
      response.setHeader("Allow", "POST");
      response.sendError(
          HttpServletResponse.SC_METHOD_NOT_ALLOWED,
          "Weir keeps no sessions or streams open. POST each message.");
    }
  }

  private boolean isAdmitted(Caller caller, HttpServletRequest request) {
    return !caller.equals(Caller.GUEST)
        || (!request.getRequestURI().equals(HttpDoor.ADMIN_PATH)
            && rest.filter(api -> api.project().admitsGuests()).isPresent());
  }

  /// The token is the credential, as a person opens the link in a browser.
  private void download(String token, HttpServletResponse response) throws IOException {
    Optional<Exports.Download> found = exports.redeem(token);
    if (found.isEmpty()) {
      response.sendError(
          HttpServletResponse.SC_NOT_FOUND,
          "This link is unknown, or has expired. Call export_table again.");
      return;
    }
    Exports.Download download = found.orElseThrow();
    try (InputStream content = download.content().open()) {
      response.setContentType(download.mediaType());
      response.setContentLengthLong(download.bytes());
      response.setHeader(
          "Content-Disposition",
          "attachment; filename=\"" + download.fileName().replaceAll("[^\\w.-]", "_") + "\"");
      content.transferTo(response.getOutputStream());
    }
  }
}
