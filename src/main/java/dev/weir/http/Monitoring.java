package dev.weir.http;

import dev.weir.access.Rights;
import dev.weir.access.audit.Audit;
import dev.weir.admin.Health;
import dev.weir.engine.Slots;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The routes by which an orchestrator and Prometheus watch the server.
public record Monitoring(Health health, Audit audit, Slots slots, Rights rights, SignIn signIn)
    implements Endpoint {
  public static final String ALIVE = "/health";
  public static final String READY = "/ready";
  public static final String METRICS = "/metrics";
  public static final List<String> PATHS = List.of(ALIVE, READY, METRICS);

  @Override
  public boolean serves(String path) {
    return PATHS.contains(path);
  }

  @Override
  public void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    if (!Set.of("GET", "HEAD").contains(request.getMethod())) {
      response.setHeader("Allow", "GET, HEAD");
      response.sendError(HttpServletResponse.SC_METHOD_NOT_ALLOWED, "This route takes GET.");
      return;
    }
    switch (request.getRequestURI()) {
      case ALIVE -> send(Map.of("status", "ok"), response);
      case READY -> {
        Health.Report report = health.report();
        response.setStatus(
            report.passes()
                ? HttpServletResponse.SC_OK
                : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        send(report, response);
      }
      default -> sendMetrics(request, response);
    }
  }

  private void sendMetrics(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Optional<Caller> caller = signIn.holder(request);
    if (caller.isEmpty()) {
      response.setHeader("WWW-Authenticate", SignIn.challenge(request));
      response.sendError(
          HttpServletResponse.SC_UNAUTHORIZED, "Send a key, as 'Authorization: Bearer KEY'.");
    } else if (rights.mayMonitor(caller.get())) {
      response.setContentType(MetricsPage.MEDIA_TYPE);
      response.getWriter().write(MetricsPage.of(audit, slots));
    } else {
      response.sendError(
          HttpServletResponse.SC_FORBIDDEN,
          "Metrics take the key of a service account or of a platform administrator.");
    }
  }

  private static void send(Object answer, HttpServletResponse response) throws IOException {
    response.setContentType("application/json");
    Json.send(answer, response.getOutputStream());
  }
}
