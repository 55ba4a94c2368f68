package dev.weir.lakehouse.load;

import dev.weir.tool.Progress;
import java.io.IOException;
import java.nio.file.Path;

/// Lets the fuzzer read a file as a load does, up to where DuckDB takes the rows.
public final class TableFileProbe {
  private TableFileProbe() {}

  public static void read(Path file, Workbench bench) throws IOException, InterruptedException {
    try (Source source = new Input.File(file).open(Reading.INFERRED, bench, Progress.IGNORED)) {
      source.columns();
      source.read((_, _) -> {});
      source.notes();
    }
  }
}
