package dev.weir.datasets.project;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Reads a project's text files.
public final class TextFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private TextFile() {}

  /// `file` is relative to `root`, and is how a refusal names it.
  public static String read(Path root, String file) throws IOException {
    try {
      String text = Files.readString(root.resolve(file));
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException _) {
      throw Refusal.of(DatasetCode.INVALID_PROJECT, "%s is not UTF-8. Save it as UTF-8.", file);
    }
  }
}
