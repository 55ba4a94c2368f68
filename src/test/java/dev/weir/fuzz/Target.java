package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.api.Jazzer;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.weir.tool.Deadline;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/// What Jazzer calls, in a process of its own. An input's first byte is its parser's place in
/// [Parser#ALL]. Whatever escapes from here is a finding.
public final class Target {
  /// An input may ask for much work, but that must stop when the call is cancelled. If it does not,
  /// Jazzer reports a hang.
  private static final Duration CALL = Duration.ofSeconds(10);

  private static final String CHOSEN = System.getProperty("fuzz.parser", ".*");
  private static final int SAMPLES = Integer.getInteger("fuzz.samples");
  private static final Multiset<Parser> TRIED = EnumMultiset.create(Parser.class);
  private static final Multiset<Parser> ANSWERED = EnumMultiset.create(Parser.class);
  private static final Checksum INPUTS = new CRC32();

  private static Readers readers;

  private Target() {}

  public static void fuzzerInitialize() throws IOException, InterruptedException {
    readers = new Readers(Path.of(System.getProperty("fuzz.folder")));
    // Starting Weir and its worker must not count as a hang.
    for (Parser parser : Parser.ALL) {
      try {
        if (parser.label().matches(CHOSEN)) {
          readers.read(parser, "1 + 1".getBytes(UTF_8));
        }
      } catch (Refusal _) {
        // It has started all the same.
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException, InterruptedException {
    if (input.length == 0 || input[0] < 0 || input[0] >= Parser.ALL.size()) {
      return;
    }
    Parser parser = Parser.ALL.get(input[0]);
    if (!parser.label().matches(CHOSEN)) {
      return;
    }
    // Jazzer mutates only those samples that have shown it something new.
    if (TRIED.size() < SAMPLES) {
      Jazzer.exploreState((byte) (TRIED.size() % 32), TRIED.size() / 32);
    }
    TRIED.add(parser);
    INPUTS.update(input);
    try (Deadline deadline = new Deadline(CALL)) {
      try {
        readers.read(parser, Arrays.copyOfRange(input, 1, input.length));
        ANSWERED.add(parser);
      } catch (Refusal _) {
        // As good as a result.
      } catch (IOException | InterruptedException | RuntimeException e) {
        if (!deadline.hasPassed()) {
          throw e;
        }
      }
    }
  }

  public static void fuzzerTearDown() throws IOException {
    for (Parser parser : TRIED.elementSet()) {
      System.err.printf(
          "Fuzzed %s: %d inputs, %d not refused%n",
          parser.label(), TRIED.count(parser), ANSWERED.count(parser));
    }
    System.err.printf("Fuzzed %d inputs, whose checksum is %x%n", TRIED.size(), INPUTS.getValue());
    readers.close();
  }
}
