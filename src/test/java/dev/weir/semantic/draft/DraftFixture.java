package dev.weir.semantic.draft;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/// An empty workspace, and the means to make up rows for it.
abstract class DraftFixture {
  @TempDir static Path folder;
  @AutoClose static Owner owner;

  final Random random = new Random(8);

  @BeforeAll
  static void open() {
    owner = new Owner(folder);
  }

  int upTo(int most) {
    return 1 + random.nextInt(most);
  }

  static String row(Object... cells) {
    return Stream.of(cells).map(Object::toString).collect(Collectors.joining(","));
  }
}
