package dev.weir.http;

import dev.weir.mcp.HttpTransport;
import dev.weir.scratch.Exports;
import dev.weir.tool.Caller;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.Set;

/// Leads each request that passes the [SiteGuard] to what answers its path.
final class Routes extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String EXPORTS = "/exports/";

  private final transient SiteGuard guard;
  private final transient SignIn signIn;
  private final transient HttpTransport mcp;
  private final transient Exports exports;

  Routes(SiteGuard guard, SignIn signIn, HttpTransport mcp, Exports exports) {
    this.guard = guard;
    this.signIn = signIn;
    this.mcp = mcp;
    this.exports = exports;
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    Optional<String> objection = guard.objection(request);
    String path = request.getRequestURI();
    boolean isRead = Set.of("GET", "HEAD").contains(request.getMethod());
    if (objection.isPresent()) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN, objection.orElseThrow());
    } else if (path.equals(HttpTransport.PATH)) {
      serveMcp(request, response);
    } else if (isRead && path.startsWith(EXPORTS)) {
      download(path.substring(EXPORTS.length()), response);
    } else if (isRead
        && Set.of(SignIn.METADATA_PATH, SignIn.METADATA_PATH + HttpTransport.PATH).contains(path)) {
      signIn.describe(response);
    } else {
      response.sendError(
          HttpServletResponse.SC_NOT_FOUND, "There is nothing here. Weir serves MCP at /mcp.");
    }
  }

  private void serveMcp(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Optional<Caller> caller = signIn.caller(request);
    if (caller.isEmpty()) {
      signIn.challenge(request, response);
    } else if (request.getMethod().equals("POST")) {
      mcp.serve(caller.orElseThrow(), request, response, HangUps.of(request));
    } else {
      response.setHeader("Allow", "POST");
      response.sendError(
          HttpServletResponse.SC_METHOD_NOT_ALLOWED,
          "Weir keeps no sessions or streams open. POST each message.");
    }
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
    try (FileChannel file = FileChannel.open(download.path())) {
      response.setContentType(download.mediaType());
      response.setContentLengthLong(file.size());
      response.setHeader(
          "Content-Disposition",
          "attachment; filename=\"" + download.fileName().replaceAll("[^\\w.-]", "_") + "\"");
      Channels.newInputStream(file).transferTo(response.getOutputStream());
    }
  }
}
