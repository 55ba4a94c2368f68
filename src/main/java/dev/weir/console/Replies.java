package dev.weir.console;

import dev.weir.access.AccountCode;
import dev.weir.http.RestErrors;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/// Writes answers and refusals for the console's pages.
final class Replies {
  static final String JSON = "application/json";

  private Replies() {}

  static void send(Object answer, HttpServletResponse response) throws IOException {
    response.setContentType(JSON);
    Json.send(answer, response.getOutputStream());
  }

  static void send(Outcome outcome, HttpServletResponse response) throws IOException {
    switch (outcome) {
      case Outcome.Answer(String json) ->
          send(new tools.jackson.databind.util.RawValue(json), response);
      case Outcome.Abridged(_, Object whole) -> send(whole, response);
      case Outcome.Refused refused -> refuse(refused, response);
    }
  }

  static void refuse(Outcome.Refused refused, HttpServletResponse response) throws IOException {
    RestErrors.send(status(refused.code()), refused.code().label(), refused.message(), response);
  }

  static Refusal noSuchRoute() {
    return Refusal.of(CommonCode.NOT_FOUND, "The console has no such route.")
        .next("Reload the page.");
  }

  private static int status(Code code) {
    return switch (code) {
      case AccountCode.INVALID_AUTHORIZATION_TOKEN, AccountCode.INCORRECT_USERNAME_OR_PASSWORD ->
          HttpStatus.UNAUTHORIZED_401;
      case CommonCode.FORBIDDEN -> HttpStatus.FORBIDDEN_403;
      case CommonCode.NOT_FOUND, CommonCode.UNKNOWN_TOOL -> HttpStatus.NOT_FOUND_404;
      case CommonCode.BUSY, AccountCode.TOO_MANY_ATTEMPTS -> HttpStatus.TOO_MANY_REQUESTS_429;
      case CommonCode.INTERNAL -> HttpStatus.INTERNAL_SERVER_ERROR_500;
      case AccountCode.ISSUER_UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE_503;
      case CommonCode.DISK_FULL -> HttpStatus.INSUFFICIENT_STORAGE_507;
      case CommonCode.TIMEOUT -> HttpStatus.GATEWAY_TIMEOUT_504;
      default -> HttpStatus.BAD_REQUEST_400;
    };
  }
}
