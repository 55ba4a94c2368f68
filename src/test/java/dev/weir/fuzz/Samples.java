package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The inputs from which fuzzing starts, drawn from the other tests' resources in a fixed order.
final class Samples {
  static final Path RESOURCES = Path.of("src/test/resources").toAbsolutePath();

  static final int LARGEST = 40_000;

  private Samples() {}

  static Stream<byte[]> files(String glob) throws IOException {
    List<byte[]> contents = new ArrayList<>();
    for (Path file : matching(glob).stream().filter(Files::isRegularFile).toList()) {
      contents.add(Files.readAllBytes(file));
    }
    return contents.stream();
  }

  /// Each file or folder with the files beside it that share its stem, such as a `.dbf`.
  static Stream<byte[]> bundles(String glob) throws IOException {
    List<byte[]> bundles = new ArrayList<>();
    for (Path main : matching(glob)) {
      String name = main.getFileName().toString();
      String companions =
          name.endsWith(".shp")
              ? name.replace(".shp", "\\.(dbf|prj|cpg)")
              : name.endsWith(".json") ? "(part_.|unscaled|noted|moved)\\.tif" : name + "\\..*";
      try (Stream<Path> beside = Files.list(main.getParent())) {
        Stream<Path> others =
            beside.filter(each -> each.getFileName().toString().matches(companions)).sorted();
        bundles.add(Bundle.pack(Stream.concat(Stream.of(main), others).toList()));
      }
    }
    return bundles.stream();
  }

  /// What the first group of `pattern` matches in these files.
  static Stream<byte[]> texts(String glob, String pattern, int most) throws IOException {
    return spread(matches(glob, pattern).toList(), most);
  }

  /// The JSON strings that follow `prefix` in these files.
  static Stream<byte[]> strings(String glob, String prefix, int most) throws IOException {
    return spread(
        matches(glob, prefix + "(\"(?:[^\"\\\\]++|\\\\.)*+\")")
            .map(quoted -> Json.MAPPER.readTree(quoted).asString())
            .toList(),
        most);
  }

  private static Stream<String> matches(String glob, String pattern) throws IOException {
    return files(glob)
        .flatMap(file -> Pattern.compile(pattern).matcher(new String(file, UTF_8)).results())
        .map(found -> found.group(1))
        .distinct();
  }

  private static Stream<byte[]> spread(List<String> texts, int most) {
    int step = Math.max(1, Math.ceilDiv(texts.size(), most));
    return IntStream.iterate(0, index -> index < texts.size(), index -> index + step)
        .mapToObj(index -> texts.get(index).getBytes(UTF_8));
  }

  private static List<Path> matching(String glob) throws IOException {
    PathMatcher matcher = RESOURCES.getFileSystem().getPathMatcher("glob:" + glob);
    try (Stream<Path> all = Files.walk(RESOURCES)) {
      return all.filter(each -> matcher.matches(RESOURCES.relativize(each))).sorted().toList();
    }
  }
}
