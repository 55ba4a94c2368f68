package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Fuzzes our parsers with Jazzer, in a small heap. Any input must give a result or a refusal.
///
/// By default the samples are mutated from a fixed seed, with no regard to coverage, which threads
/// make vary. So every run tries the same inputs. With `-Dfuzz.seconds=N`, coverage guides a search
/// of that length for each parser, from a new seed. `-Dfuzz.only=zarr,tiff` chooses parsers.
///
/// An input that fails is left in `target/fuzz`. Once its fault is mended it belongs, less its
/// first byte, in its parser's folder among this package's resources.
class FuzzIT {
  private static final int QUICK_RUNS = Integer.getInteger("fuzz.runs", 4000);
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 0);
  private static final int HANG_SECONDS = 120;
  private static final List<String> OBSERVED =
      List.of(
          "dev.weir.grids.**",
          "dev.weir.datasets.template.**",
          "dev.weir.datasets.models.dialect.**",
          "dev.weir.datasets.polars.**",
          "dev.weir.semantic.expression.**",
          "dev.weir.lakehouse.load.**",
          "dev.weir.lakehouse.scan.**",
          "dev.weir.scratch.Tokens*",
          "dev.weir.scratch.Statement*");

  @TempDir Path temp;

  @TestFactory
  Stream<DynamicTest> anyInputGivesAResultOrARefusal() {
    String only = System.getProperty("fuzz.only", ".*").replace(',', '|');
    List<Parser> parsers =
        Parser.ALL.stream().filter(parser -> parser.label().matches(only)).toList();
    if (SECONDS == 0) {
      return Stream.of(
          run(
              "seeded",
              parsers,
              "--instrumentation_excludes=**",
              "-use_value_profile=1",
              "-seed=1",
              "-runs=" + QUICK_RUNS));
    }
    return parsers.stream()
        .map(
            parser ->
                run(
                    parser.label(),
                    List.of(parser),
                    "--instrumentation_includes=" + String.join(File.pathSeparator, OBSERVED),
                    "--keep_going=20",
                    "-max_total_time=" + SECONDS));
  }

  private DynamicTest run(String name, List<Parser> parsers, String... options) {
    return DynamicTest.dynamicTest(
        name,
        () -> {
          Path findings = Files.createDirectories(Path.of("target/fuzz", name));
          Path log = findings.resolve("jazzer.log");
          List<String> command = jazzer(parsers, Files.createDirectory(temp.resolve(name)));
          command.add("-artifact_prefix=" + findings + "/");
          command.addAll(List.of(options));
          Process process =
              new ProcessBuilder(command)
                  .redirectErrorStream(true)
                  .redirectOutput(log.toFile())
                  .start();
          try {
            check(parsers, process.waitFor(), log);
          } finally {
            process.destroyForcibly();
          }
        });
  }

  private static void check(List<Parser> parsers, int status, Path log) throws IOException {
    List<String> lines = Files.readAllLines(log, ISO_8859_1);
    List<String> counts = lines.stream().filter(line -> line.startsWith("Fuzzed ")).toList();
    counts.forEach(System.out::println);
    assertThat(lines.stream().filter(line -> line.matches("==.*(Java Exception|ERROR).*")))
        .as("findings, whose stacks are in %s", log)
        .isEmpty();
    assertThat(status).as("the status of Jazzer; see %s", log).isZero();
    assertThat(counts)
        .as("each parser was reached, and did not refuse every input")
        .filteredOn(line -> line.matches(".*, [1-9]\\d* not refused"))
        .hasSameSizeAs(parsers);
  }

  private static List<String> jazzer(List<Parser> parsers, Path folder) throws IOException {
    List<String> samples = new ArrayList<>();
    for (Parser parser : parsers) {
      for (byte[] sample : parser.samples()) {
        byte[] input = Bytes.concat(new byte[] {(byte) Parser.ALL.indexOf(parser)}, sample);
        samples.add(Files.write(folder.resolve("sample-" + samples.size()), input).toString());
      }
    }
    // Listed, since the order of a folder's files differs between machines.
    Path list = Files.writeString(folder.resolve("samples"), String.join(",", samples));
    return new ArrayList<>(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx768m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+EnableDynamicAgentLoading",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Djava.io.tmpdir=" + folder,
            "-Dfuzz.folder=" + Files.createDirectory(folder.resolve("workspace")),
            "-Dfuzz.parser=" + String.join("|", parsers.stream().map(Parser::label).toList()),
            "-Dfuzz.samples=" + samples.size(),
            "-cp",
            System.getProperty("java.class.path"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + Target.class.getName(),
            "--custom_hook_excludes=**",
            "--reproducer_path=" + folder,
            "-seed_inputs=@" + list,
            "-max_len=" + (Samples.LARGEST + 1),
            "-timeout=" + HANG_SECONDS));
  }
}
