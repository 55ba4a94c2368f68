package dev.weir.http;

import com.google.common.html.HtmlEscapers;
import com.google.common.io.Resources;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Properties;

/// Swagger UI, from files inside Weir. The page is the same for everyone: what it shows comes from
/// [OpenApi].
record DocsPage(String projectPath) {
  static final String PATH = "/docs";

  /// Where Squirrels has a second viewer.
  static final String REDOC_PATH = "/redoc";

  /// A project's descriptions are Markdown, and may name images elsewhere. The browser fetches
  /// none.
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors"
          + " 'none'; base-uri 'none'; form-action 'self'";

  private static final String OWN = "dev/weir/http/";

  /// False if the path is none of the page's.
  boolean serve(String path, HttpServletResponse response) throws IOException {
    switch (path.startsWith(projectPath) ? path.substring(projectPath.length()) : "") {
      case PATH, REDOC_PATH -> {
        response.setHeader("Content-Security-Policy", POLICY);
        response.setContentType("text/html;charset=utf-8");
        String page =
            Resources.toString(Resources.getResource(OWN + "docs.html"), StandardCharsets.UTF_8);
        response
            .getWriter()
            .write(page.replace("{project}", HtmlEscapers.htmlEscaper().escape(projectPath)));
      }
      case PATH + "/start.js" -> send(OWN + "start.js", "text/javascript", response);
      case PATH + "/swagger-ui-bundle.js" ->
          send(swagger("swagger-ui-bundle.js"), "text/javascript", response);
      case PATH + "/swagger-ui.css" -> send(swagger("swagger-ui.css"), "text/css", response);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void send(String resource, String mediaType, HttpServletResponse response)
      throws IOException {
    response.setContentType(mediaType + ";charset=utf-8");
    Resources.copy(Resources.getResource(resource), response.getOutputStream());
  }

  private static String swagger(String file) throws IOException {
    Properties webJar = new Properties();
    try (InputStream in =
        Resources.getResource("META-INF/maven/org.webjars/swagger-ui/pom.properties")
            .openStream()) {
      webJar.load(in);
    }
    return "META-INF/resources/webjars/swagger-ui/" + webJar.getProperty("version") + "/" + file;
  }
}
