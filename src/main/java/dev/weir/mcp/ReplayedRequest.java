package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/// A request whose body has been read already, with some headers supplied.
final class ReplayedRequest extends HttpServletRequestWrapper {
  private final ByteArrayInputStream body;
  private final Map<String, String> supplied;

  ReplayedRequest(HttpServletRequest request, byte[] body, Map<String, String> supplied) {
    super(request);
    this.body = new ByteArrayInputStream(body);
    this.supplied = supplied;
  }

  /// JSON is always UTF-8, whatever the request claims.
  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public Enumeration<String> getHeaders(String name) {
    String value = supplied.get(name);
    return value == null ? super.getHeaders(name) : Collections.enumeration(List.of(value));
  }

  @Override
  public ServletInputStream getInputStream() {
    return new ServletInputStream() {
      @Override
      public int read() {
        return body.read();
      }

      @Override
      public int read(byte[] buffer, int offset, int length) {
        return body.read(buffer, offset, length);
      }

      @Override
      public boolean isFinished() {
        return body.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The request is not asynchronous");
      }
    };
  }
}
