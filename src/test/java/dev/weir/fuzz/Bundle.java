package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/// Several files as one input, since a fuzzer has only one. Each follows a line `@@@ its/name`.
final class Bundle {
  /// No name leads out of its folder.
  private static final Pattern HEADING =
      Pattern.compile("\n@@@ (?:\\.?\\w[\\w.-]{0,40}/){0,8}\\.?[\\w\\[][\\w.\\]-]{0,40}\n");

  private Bundle() {}

  /// These files and folders, under their own names.
  static byte[] pack(List<Path> entries) throws IOException {
    StringBuilder bundle = new StringBuilder();
    for (Path entry : entries) {
      try (Stream<Path> below = Files.walk(entry)) {
        for (Path file : below.filter(Files::isRegularFile).sorted().toList()) {
          bundle.append("\n@@@ ").append(entry.getParent().relativize(file)).append('\n');
          bundle.append(Files.readString(file, ISO_8859_1));
        }
      }
    }
    return bundle.toString().getBytes(ISO_8859_1);
  }

  /// Writes the files, and gives their names.
  static List<String> unpack(byte[] bundle, Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, byte[]> file : files(bundle).entrySet()) {
      try {
        Files.createDirectories(folder.resolve(file.getKey()).getParent());
        Files.write(folder.resolve(file.getKey()), file.getValue());
        names.add(file.getKey());
      } catch (FileSystemException _) {
        // The fuzzer gave a file the name of a folder.
      }
    }
    return names;
  }

  static byte[] zipped(byte[] bundle) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      for (Map.Entry<String, byte[]> file : files(bundle).entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return archive.toByteArray();
  }

  private static Map<String, byte[]> files(byte[] bundle) {
    String[] parts = HEADING.splitWithDelimiters(new String(bundle, ISO_8859_1), -1);
    Map<String, byte[]> files = new LinkedHashMap<>();
    for (int heading = 1; heading < parts.length; heading += 2) {
      files.put(
          parts[heading].substring("\n@@@ ".length()).strip(),
          parts[heading + 1].getBytes(ISO_8859_1));
    }
    return files;
  }
}
