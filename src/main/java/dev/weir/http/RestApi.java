package dev.weir.http;

import dev.weir.access.AccountCode;
import dev.weir.access.Rights;
import dev.weir.access.audit.Attempt;
import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.http.Route.Audience;
import dev.weir.tool.Call;
import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.TimeLimit;
import dev.weir.tool.Toolset;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Squirrels' REST API: finds a request's route and its caller, runs it as a tool is run, and
/// writes the reply.
final class RestApi {
  /// A build takes as long as its data needs. It stops if its caller hangs up.
  private static final TimeLimit BUILD_LIMIT = new TimeLimit(Duration.ofDays(1));

  private final ServedProject project;
  private final SignIn signIn;
  private final SessionCookie cookie;
  private final CallThreads threads;
  private final DocsPage docs;
  private final List<Route> routes;

  RestApi(ServedProject project, SignIn signIn, SessionCookie cookie, CallThreads threads) {
    this.project = project;
    this.signIn = signIn;
    this.cookie = cookie;
    this.threads = threads;
    docs = new DocsPage(project.path());
    routes = routesOf(project);
  }

  static List<Route> routesOf(ServedProject project) {
    List<Route> routes = new ArrayList<>(new DatasetRoutes(project).routes());
    routes.addAll(new AccountRoutes(project).routes());
    routes.addAll(new UserRoutes(project).routes());
    routes.add(new OpenApi(project, List.copyOf(routes)).route());
    return routes;
  }

  ServedProject project() {
    return project;
  }

  void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getPathInfo().replaceFirst("/$", "");
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    if (method.equals("GET") && docs.serve(path, response)) {
      return;
    }
    List<Route> atPath = routes.stream().filter(route -> route.match(path).isPresent()).toList();
    Optional<Route> found =
        atPath.stream().filter(route -> route.methods().contains(method)).findFirst();
    if (found.isPresent()) {
      try {
        send(answer(found.get(), path, request, response), response);
      } catch (Refusal refusal) {
        RestErrors.send(refusal, request, response);
      }
    } else if (atPath.isEmpty()) {
      RestErrors.send(
          HttpServletResponse.SC_NOT_FOUND,
          CommonCode.NOT_FOUND.label(),
          "There is no such route. They are listed at " + project.path() + DocsPage.PATH + ".",
          response);
    } else {
      String allowed =
          String.join(", ", atPath.stream().flatMap(route -> route.methods().stream()).toList());
      response.setHeader("Allow", allowed);
      RestErrors.send(
          HttpServletResponse.SC_METHOD_NOT_ALLOWED,
          "method_not_allowed",
          "This route takes " + allowed + ".",
          response);
    }
  }

  private Reply answer(
      Route route, String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Attempt attempt = new Attempt("rest", request.getMethod() + " " + route.path());
    Optional<String> token = SignIn.token(request).or(() -> cookie.read(request));
    Caller caller =
        route.audience() == Audience.ANYONE ? Caller.GUEST : caller(token, request, response);
    String subject = route.match(path).orElseThrow();
    Call call = Calls.of(caller, request, response);
    Caller known = caller;
    try {
      Reply reply =
          attempt.run(() -> run(route, new RestCall(call, subject, Map.of(), token), request));
      known = reply instanceof Reply.LoggedIn loggedIn ? loggedIn.user() : caller;
      return reply;
    } finally {
      Map<String, String> objects =
          route.variable().map(name -> Map.of(name, subject)).orElse(Map.of());
      record(route, attempt.ended(known, objects, call.tally().rows()));
    }
  }

  /// A guest who reads what the project offers guests is a caller like any other.
  private void record(Route route, Audit.Ended ended) {
    if (ended.caller().equals(Caller.GUEST)
        && (route.audience() == Audience.ANYONE
            || !ended.outcome().equals(AuditRecord.OK)
            || !project.admitsGuests())) {
      project.audit().recordStranger(ended);
    } else {
      project.audit().record(ended);
    }
  }

  private Reply run(Route route, RestCall given, HttpServletRequest request) throws IOException {
    Call sent = given.call();
    Caller caller = sent.caller();

    admit(route.audience(), caller);

    ObjectNode fields = fields(route, request);
    Map<String, JsonNode> extras = takeExtras(route, fields);
    TimeLimit limit =
        route.path().endsWith(DatasetRoutes.BUILD)
            ? BUILD_LIMIT
            : new TimeLimit(project.timeLimit());
    return threads
        .prepare(caller, sent.headers(), HangUps.of(request))
        .run(
            call ->
                limit.run(
                    route.path(),
                    () ->
                        route
                            .handler()
                            .handle(
                                new RestCall(
                                    new Call(caller, call.progress(), call.headers(), sent.tally()),
                                    given.subject(),
                                    extras,
                                    given.token()),
                                fields)),
            _ -> {});
  }

  private Caller caller(
      Optional<String> token, HttpServletRequest request, HttpServletResponse response) {
    return signIn
        .caller(token)
        .orElseThrow(
            () -> {
              if (SignIn.token(request).isEmpty()) {
                cookie.clear(response);
              }
              return Refusal.of(
                      AccountCode.INVALID_AUTHORIZATION_TOKEN,
                      "This key or log-in is unknown, has expired or was ended.")
                  .next("Log in again, or send another API key.");
            });
  }

  private void admit(Audience audience, Caller caller) {
    Rights.requireLinked(caller);
    if (!Toolset.DATASETS.isOpenTo(caller)) {
      throw Refusal.of(CommonCode.FORBIDDEN, "The datasets are no part of your share.");
    }
    if (caller.equals(Caller.GUEST)
        && (audience == Audience.USERS || audience == Audience.PLATFORM_ADMINS)) {
      throw Refusal.of(
          AccountCode.INVALID_AUTHORIZATION_TOKEN,
          "This route is not for guests. Log in, or send an API key.");
    }
    if (audience == Audience.PLATFORM_ADMINS
        && !project.accounts().rights().isPlatformAdmin(caller)) {
      throw Refusal.of(CommonCode.FORBIDDEN, "Only a platform administrator may manage users.");
    }
  }

  /// Proxies log URLs, so a request that could hold a password may have no query.
  private static ObjectNode fields(Route route, HttpServletRequest request) throws IOException {
    if (route.path().startsWith(AccountRoutes.AUTH) && request.getQueryString() != null) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "This route takes no query. Send its fields in the body.");
    }
    return route.path().equals(AccountRoutes.LOG_IN)
        ? RequestFields.ofForm(request)
        : RequestFields.ofQueryAndBody(request);
  }

  private static Map<String, JsonNode> takeExtras(Route route, ObjectNode fields) {
    Map<String, JsonNode> extras = new LinkedHashMap<>();
    if (route.extras() != Route.Extras.NONE) {
      fields.forEachEntry(extras::put);
      extras.keySet().removeIf(route.schema().path("properties")::has);
      fields.remove(extras.keySet());
    }
    return extras;
  }

  private void send(Reply reply, HttpServletResponse response) throws IOException {
    switch (reply) {
      case Reply.NoContent _ -> response.setStatus(HttpServletResponse.SC_NO_CONTENT);
      case Reply.Body(Object json) -> {
        response.setContentType("application/json");
        Json.send(json, response.getOutputStream());
      }
      case Reply.LoggedIn(Caller.User user, Object json, String token, Duration lifetime) -> {
        response.setHeader(Calls.APPLIED_USERNAME, user.name());
        cookie.write(response, token, lifetime);
        send(new Reply.Body(json), response);
      }
      case Reply.LoggedOut _ -> {
        cookie.clear(response);
        send(Reply.DONE, response);
      }
    }
  }
}
