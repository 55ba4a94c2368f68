package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.StreamConstraintsException;

/// Reads a JSON-RPC message, whichever transport brought it.
final class Messages {
  /// The bytes are no message.
  static final class Malformed extends Exception {
    private static final long serialVersionUID = 1;

    private final transient JSONRPCResponse reply;

    private Malformed(@Nullable Object requestId, int code, String message) {
      super(message, null, false, false);
      reply = error(requestId, code, message);
    }

    JSONRPCResponse reply() {
      return reply;
    }
  }

  private Messages() {}

  /// Bytes that are not UTF-8 are refused, since a filter with a replaced letter would match
  /// nothing, and say nothing of it.
  static JSONRPCMessage read(byte[] bytes) throws Malformed {
    try {
      return JsonRpc.deserializeMessage(
          McpService.MAPPER, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException _) {
      throw new Malformed(null, ErrorCodes.PARSE_ERROR, "Parse error: a message must be in UTF-8.");
    } catch (IOException e) {
      String reason =
          Throwables.getRootCause(e) instanceof StreamConstraintsException limit
              ? limit.getOriginalMessage().replaceFirst(", from `.*`", "")
              : "a message must be one JSON object";
      throw new Malformed(null, ErrorCodes.PARSE_ERROR, "Parse error: " + reason + ".");
    } catch (JsonRpc.InvalidMessageException e) {
      throw new Malformed(e.id(), ErrorCodes.INVALID_REQUEST, "Invalid JSON-RPC message");
    }
  }

  static JSONRPCResponse error(@Nullable Object requestId, int code, String message) {
    return JSONRPCResponse.error(requestId, new JSONRPCResponse.JSONRPCError(code, message));
  }
}
