package dev.weir.http;

import dev.weir.tool.CallThreads;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;

/// A further door on the HTTP server. Its requests have passed the checks of host and origin.
public interface Endpoint {
  /// What an endpoint knows of the server that it is on.
  ///
  /// @param base how clients reach it, without a path
  /// @param threads on which calls run, and which are stopped with the server
  record Server(URI base, SignIn signIn, CallThreads threads) {}

  boolean serves(String path);

  void serve(HttpServletRequest request, HttpServletResponse response) throws IOException;
}
