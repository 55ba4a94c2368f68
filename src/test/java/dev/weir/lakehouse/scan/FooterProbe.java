package dev.weir.lakehouse.scan;

import java.io.IOException;
import org.apache.iceberg.inmemory.InMemoryInputFile;

/// Lets the fuzzer reach [ParquetFooter].
public final class FooterProbe {
  private FooterProbe() {}

  public static void read(byte[] file) throws IOException {
    try {
      ParquetFooter.layout(new InMemoryInputFile(file));
    } catch (ParquetFooter.Malformed _) {
      // The scan makes a refusal of it.
    }
  }
}
