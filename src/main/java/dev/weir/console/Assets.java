package dev.weir.console;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.weir.scratch.chart.ChartAssets;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The console's files, from inside Weir. They are the same for everyone.
final class Assets {
  /// Nothing inline, nothing from elsewhere, and no way to make markup or code of a string.
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Pattern FILE =
      Pattern.compile(Console.PATH + "((?:[a-z-]+/)*[a-z-]+\\.(?:js|css|svg))");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private Assets() {}

  static void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    if (!Set.of("GET", "HEAD").contains(request.getMethod())) {
      response.setHeader("Allow", "GET, HEAD");
      response.sendError(
          HttpServletResponse.SC_METHOD_NOT_ALLOWED,
          "This is the console. Weir serves MCP at /mcp.");
      return;
    }
    Optional<String> name = name(request.getRequestURI());
    Optional<byte[]> file = name.isPresent() ? read(name.get()) : Optional.empty();
    if (file.isEmpty()) {
      response.sendError(HttpServletResponse.SC_NOT_FOUND, "The console has no such file.");
      return;
    }
    byte[] content = file.get();
    String tag = "\"" + Hashing.murmur3_128().hashBytes(content) + "\"";
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cache-Control", "no-cache");
    response.setHeader("ETag", tag);
    if (tag.equals(request.getHeader("If-None-Match"))) {
      response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
    } else {
      response.setContentType(
          MEDIA_TYPES.get(com.google.common.io.Files.getFileExtension(name.orElseThrow()))
              + ";charset=utf-8");
      response.getOutputStream().write(content);
    }
  }

  private static Optional<String> name(String path) {
    return path.equals("/")
        ? Optional.of("index.html")
        : Optional.of(FILE.matcher(path)).filter(Matcher::matches).map(match -> match.group(1));
  }

  private static Optional<byte[]> read(String name) throws IOException {
    return switch (name) {
      case "charts.js" -> Optional.of(ChartAssets.script().getBytes(StandardCharsets.UTF_8));
      case "charts.css" -> Optional.of(ChartAssets.style().getBytes(StandardCharsets.UTF_8));
      default -> {
        URL file = Assets.class.getResource("web/" + name);
        yield file == null ? Optional.empty() : Optional.of(Resources.toByteArray(file));
      }
    };
  }
}
