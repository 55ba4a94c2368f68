package dev.weir.catalog;

import dev.weir.access.AccountCode;
import dev.weir.access.Accounts;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.http.Endpoint;
import dev.weir.http.SignIn;
import dev.weir.lakehouse.IcebergCatalog;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.semantic.ModelDocuments;
import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.TimeLimit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// Leads each request under `/iceberg` to its operation, as its caller, and records it.
public final class IcebergApi implements Endpoint {
  public static final String PATH = "/iceberg";

  /// Under [#PATH]. It takes a POST, from anyone.
  public static final String TOKENS = "/v1/oauth/tokens";

  private static final String DOOR = "iceberg";

  /// What stands behind the protocol.
  ///
  /// @param isReadOnly whether the server was told to change nothing
  public record Served(
      Lakehouse lakehouse,
      ModelDocuments models,
      Accounts accounts,
      Audit audit,
      TimeLimit timeLimit,
      boolean isReadOnly) {}

  private final Served served;
  private final SignIn signIn;
  private final CallThreads threads;

  public IcebergApi(Served served, Endpoint.Server server) {
    this.served = served;
    signIn = server.signIn();
    threads = server.threads();
  }

  @Override
  public boolean serves(String path) {
    return path.equals(PATH) || path.startsWith(PATH + "/");
  }

  @Override
  public void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getRequestURI().substring(PATH.length());
    if (path.equals(TOKENS) && request.getMethod().equals("POST")) {
      serveToken(new CatalogRequest(request, Map.of()), response);
      return;
    }
    List<String> segments = CatalogRoute.segments(path);
    List<String> methods = new ArrayList<>(path.equals(TOKENS) ? List.of("POST") : List.of());
    for (CatalogRoute route : CatalogRoutes.ALL) {
      Optional<Map<String, String>> variables = route.match(segments);
      if (variables.isPresent() && route.method().equals(request.getMethod())) {
        serve(route, variables.get(), request, response);
        return;
      }
      variables.ifPresent(_ -> methods.add(route.method()));
    }
    if (methods.isEmpty()) {
      refuse(
          new CatalogError(
              404,
              "NotFoundException",
              "This catalog has no such operation. Its clients start at "
                  + PATH
                  + "/v1/config?warehouse=DATABASE_ID."),
          response);
    } else {
      response.setHeader("Allow", String.join(", ", methods));
      refuse(
          new CatalogError(
              405,
              "UnsupportedOperationException",
              "This path takes " + String.join(", ", methods) + "."),
          response);
    }
  }

  private void serve(
      CatalogRoute route,
      Map<String, String> variables,
      HttpServletRequest http,
      HttpServletResponse response)
      throws IOException {
    CatalogRequest request = new CatalogRequest(http, variables);
    long start = System.nanoTime();
    Caller known = Caller.GUEST;
    Optional<String> json;
    try {
      Caller caller = signIn.holder(http).orElseThrow(IcebergApi::notSignedIn);
      known = caller;
      json = run(caller, route.endpoint(), () -> route.handle(admit(route, request, caller)));
    } catch (Refusal refusal) {
      record(known, route.endpoint(), request, refusal.code().label(), start);
      CatalogError error = CatalogError.of(refusal);
      if (error.status() == HttpServletResponse.SC_UNAUTHORIZED) {
        response.setHeader("WWW-Authenticate", SignIn.challenge(http));
      }
      refuse(error, response);
      return;
    }
    record(known, route.endpoint(), request, AuditRecord.OK, start);
    if (json.isPresent()) {
      send(HttpServletResponse.SC_OK, json.get(), response);
    } else {
      response.setStatus(HttpServletResponse.SC_NO_CONTENT);
    }
  }

  private CatalogCall admit(CatalogRoute route, CatalogRequest request, Caller caller) {
    String database = request.database();
    request.notePath();
    Rights.requireLinked(caller);
    boolean writes = route.need() == CatalogRoute.Need.WRITE;
    IcebergCatalog catalog =
        IcebergCatalog.open(served.lakehouse, caller, database, writes ? Role.WRITER : Role.READER);
    if (writes && served.isReadOnly) {
      throw Refusal.of(CommonCode.FORBIDDEN, "This server is read-only.")
          .next("Its operator can start it without --read-only.");
    }
    if (route.need() == CatalogRoute.Need.LIST && caller instanceof Caller.Outsider) {
      throw Refusal.of(CommonCode.FORBIDDEN, "The outside party of a share can list nothing.")
          .next("Load the shared objects by their names.");
    }
    return new CatalogCall(request, catalog, served);
  }

  private void serveToken(CatalogRequest request, HttpServletResponse response) throws IOException {
    long start = System.nanoTime();
    String action = "POST " + TOKENS;
    try {
      // Read on this thread, so that a slow sender holds none of those that all strangers share.
      TokenRoute route = new TokenRoute(served.accounts);
      Fields form = TokenRoute.form(request);
      TokenRoute.Granted granted =
          run(Caller.GUEST, action, () -> route.grant(form, request.header("Authorization")));
      record(granted.holder(), action, request, AuditRecord.OK, start);
      response.setHeader("Pragma", "no-cache");
      send(HttpServletResponse.SC_OK, granted.json(), response);
    } catch (Refusal refusal) {
      record(Caller.GUEST, action, request, refusal.code().label(), start);
      Code code =
          refusal.code() instanceof TokenRoute.Failure failure
              ? failure
              : TokenRoute.Failure.INVALID_REQUEST;
      int status =
          switch (refusal.code()) {
            case TokenRoute.Failure.INVALID_CLIENT -> HttpServletResponse.SC_UNAUTHORIZED;
            case TokenRoute.Failure _ -> HttpServletResponse.SC_BAD_REQUEST;
            default -> CatalogError.of(refusal).status();
          };
      if (status == HttpServletResponse.SC_UNAUTHORIZED) {
        response.setHeader("WWW-Authenticate", "Basic realm=\"Weir\"");
      }
      send(
          status,
          Json.object()
              .put("error", code.label())
              .put("error_description", refusal.getMessage())
              .toString(),
          response);
    }
  }

  /// Work goes on when its client hangs up, so that no purge is left half done.
  private <T> T run(Caller caller, String action, TimeLimit.Work<T> work) {
    return threads
        .prepare(caller, Map.of(), () -> false)
        .run(_ -> served.timeLimit.run(action, work), _ -> {});
  }

  private void record(
      Caller caller, String action, CatalogRequest request, String outcome, long start) {
    Audit.Ended ended =
        new Audit.Ended(
            caller,
            DOOR,
            action,
            request.objects(),
            outcome,
            OptionalLong.empty(),
            Duration.ofNanos(System.nanoTime() - start));
    if (caller.equals(Caller.GUEST)) {
      served.audit.recordStranger(ended);
    } else {
      served.audit.record(ended);
    }
  }

  private static Refusal notSignedIn() {
    return Refusal.of(
            AccountCode.INVALID_AUTHORIZATION_TOKEN,
            "No token was sent, or it is unknown or has ended.")
        .next(
            "Send a key or a token as 'Authorization: Bearer', or get one at %s%s.", PATH, TOKENS);
  }

  private static void refuse(CatalogError error, HttpServletResponse response) throws IOException {
    send(error.status(), error.json(), response);
  }

  private static void send(int status, String json, HttpServletResponse response)
      throws IOException {
    byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
    response.setStatus(status);
    // Jetty drops a connection whose request was not read to its end. Unless told, a client would
    // send its next request on it.
    if (status >= HttpServletResponse.SC_BAD_REQUEST) {
      response.setHeader("Connection", "close");
    }
    response.setContentType("application/json");
    response.setContentLength(bytes.length);
    response.getOutputStream().write(bytes);
  }
}
