package dev.weir.http;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// One use of a REST route.
///
/// @param subject what stood in the path for the route's `{variable}`, if it has one
/// @param extras the fields that the route's record does not declare
/// @param token the credential that came with the request
record RestCall(Call call, String subject, Map<String, JsonNode> extras, Optional<String> token) {
  /// For routes that are closed to guests.
  Caller.User user() {
    return (Caller.User) call.caller();
  }
}
