package dev.weir.grids.vector;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.grids.io.FileCode;
import dev.weir.tool.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A reader's finding that its file breaks the format. [Vectors] adds the file's name.
final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1;

  @FormatMethod
  Malformed(String format, @Nullable Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }

  Refusal in(String source) {
    return Refusal.of(
            FileCode.CORRUPT_FILE, "Cannot read the features of %s: %s.", source, getMessage())
        .next("Correct it, or export it again.");
  }
}
