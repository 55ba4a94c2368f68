package dev.weir.http;

import dev.weir.datasets.Headers;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Progress;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/// Makes a request into a [Call].
final class Calls {
  static final String REQUEST_ID = "X-Request-ID";
  static final String APPLIED_USERNAME = "Applied-Username";

  private Calls() {}

  /// Also tells the client as whom it is served. Refuses headers that contradict each other.
  static Call of(Caller caller, HttpServletRequest request, HttpServletResponse response) {
    response.setHeader(APPLIED_USERNAME, caller.name());
    Map<String, String> headers = new HashMap<>();
    for (String sent : Collections.list(request.getHeaderNames())) {
      String name = sent.toLowerCase(Locale.ROOT);
      if (name.equals("x-feature-flags") || name.startsWith("x-config-")) {
        headers.put(name, String.join(",", Collections.list(request.getHeaders(name))));
      }
    }
    Map<String, String> _ = new Headers(headers).configurables();
    return new Call(caller, Progress.IGNORED, headers);
  }
}
