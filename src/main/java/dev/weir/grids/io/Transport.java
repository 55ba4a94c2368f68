package dev.weir.grids.io;

import dev.weir.access.Location;
import dev.weir.tool.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One way of asking a server for bytes, once.
interface Transport {
  int OK = 200;
  int PARTIAL = 206;
  int NOT_MODIFIED = 304;
  int NOT_FOUND = 404;
  int OUT_OF_RANGE = 416;

  /// What to ask for.
  ///
  /// @param unlessTag the ETag of a copy that we hold
  /// @param json a body to post
  record Request(
      Location.Remote location, Extent extent, Optional<String> unlessTag, Optional<String> json) {
    Optional<String> rangeHeader() {
      return switch (extent.part()) {
        case WHOLE -> Optional.empty();
        case RANGE -> Optional.of("bytes=" + extent.offset() + "-" + (extent.end() - 1));
        case TAIL -> Optional.of("bytes=-" + extent.length());
      };
    }
  }

  /// What the server said.
  ///
  /// @param size of the whole file
  @SuppressWarnings("ArrayRecordComponent") // A reply is read once, and never compared.
  record Reply(
      int status, Optional<String> tag, long size, byte[] body, Optional<String> redirect) {
    private static final Pattern CONTENT_RANGE =
        Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    static Reply empty(int status, Optional<String> redirect) {
      return new Reply(status, Optional.empty(), 0, new byte[0], redirect);
    }

    /// Reads a successful answer, and checks that it holds what was asked for.
    static Reply read(Extent extent, Function<String, Optional<String>> header, InputStream body)
        throws IOException {
      Optional<String> tag = header.apply("ETag");
      long declared = header.apply("Content-Length").map(Long::parseLong).orElse(-1L);
      if (extent.part() == Extent.Part.WHOLE) {
        byte[] bytes = declared > extent.length() ? new byte[0] : body.readNBytes(extent.length());
        if (declared > extent.length() || body.read() >= 0) {
          throw extent.file().tooLarge(extent.length());
        }
        if (bytes.length < declared) {
          throw new EOFException("the answer broke off");
        }
        return new Reply(OK, tag, bytes.length, bytes, Optional.empty());
      }
      Matcher range = CONTENT_RANGE.matcher(header.apply("Content-Range").orElse(""));
      boolean isRange = range.matches();
      // A server may answer with the whole file when that is what the range covers.
      if (!isRange && (declared < 0 || declared > extent.length())) {
        throw Refusal.of(
                FileCode.READ_FAILED,
                "The server of %s does not serve byte ranges.",
                extent.file().name())
            .next("Use a server that does, or a local copy.");
      }
      long size = isRange ? Long.parseLong(range.group(2)) : declared;
      long start = extent.part() == Extent.Part.TAIL ? size - extent.length() : extent.offset();
      if (size < extent.end() || start != (isRange ? Long.parseLong(range.group(1)) : 0)) {
        throw extent.truncated();
      }
      byte[] bytes = body.readNBytes(extent.length());
      // Reading to the end lets the connection be used again.
      if (bytes.length < extent.length() || body.read() >= 0) {
        throw new EOFException("the answer had the wrong length");
      }
      return new Reply(OK, tag, size, bytes, Optional.empty());
    }
  }

  Reply send(Request request) throws IOException, InterruptedException;
}
