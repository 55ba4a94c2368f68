package dev.weir.http;

import dev.weir.access.AccountCode;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/// Writes a refusal as Squirrels' clients expect one.
public final class RestErrors {
  private RestErrors() {}

  static void send(Refusal refusal, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Code code =
        refusal.code() == CommonCode.INVALID_ARGUMENT
            ? DatasetCode.VALIDATION_ERROR
            : refusal.code();
    int status = status(code);
    switch (status) {
      case HttpStatus.UNAUTHORIZED_401 ->
          response.setHeader(
              "WWW-Authenticate",
              code == AccountCode.INVALID_AUTHORIZATION_TOKEN
                  ? SignIn.challenge(request)
                  : SignIn.CHALLENGE);
      case HttpStatus.TOO_MANY_REQUESTS_429 -> response.setHeader("Retry-After", "60");
      case HttpStatus.SERVICE_UNAVAILABLE_503 -> response.setHeader("Retry-After", "5");
      default -> {}
    }
    send(status, code.label(), refusal.getMessage(), response);
  }

  public static void send(
      int status, String error, String description, HttpServletResponse response)
      throws IOException {
    response.setStatus(status);
    // Jetty drops a connection whose request was not read to its end. Unless told, a client would
    // send its next request on it.
    response.setHeader("Connection", "close");
    response.setContentType("application/json");
    Json.send(
        Json.object().put("error", error).put("error_description", description),
        response.getOutputStream());
  }

  /// What the caller cannot mend, such as a model that fails, is a 500.
  private static int status(Code code) {
    return switch (code) {
      case DatasetCode dataset -> dataset.status();
      case AccountCode.INVALID_AUTHORIZATION_TOKEN, AccountCode.INCORRECT_USERNAME_OR_PASSWORD ->
          HttpStatus.UNAUTHORIZED_401;
      case AccountCode.TOO_MANY_ATTEMPTS -> HttpStatus.TOO_MANY_REQUESTS_429;
      case AccountCode.USERNAME_ALREADY_EXISTS, CommonCode.UNSUPPORTED ->
          HttpStatus.BAD_REQUEST_400;
      case CommonCode.FORBIDDEN -> HttpStatus.FORBIDDEN_403;
      case CommonCode.NOT_FOUND -> HttpStatus.NOT_FOUND_404;
      case CommonCode.CONFLICT -> HttpStatus.CONFLICT_409;
      case CommonCode.TOO_LARGE -> HttpStatus.PAYLOAD_TOO_LARGE_413;
      case AccountCode.ISSUER_UNAVAILABLE, CommonCode.BUSY, CommonCode.CANCELLED ->
          HttpStatus.SERVICE_UNAVAILABLE_503;
      case CommonCode.DISK_FULL -> HttpStatus.INSUFFICIENT_STORAGE_507;
      case CommonCode.TIMEOUT -> HttpStatus.GATEWAY_TIMEOUT_504;
      default -> HttpStatus.INTERNAL_SERVER_ERROR_500;
    };
  }
}
