package dev.weir.catalog;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Real Spark, in a process of its own on the JDK that it needs, taking one statement at a time.
final class Spark implements AutoCloseable {
  private static final String HOME = "/opt/weir-spark";

  private static final String SHELL =
      """
      import org.apache.spark.sql.SparkSession;

      class Shell {
        public static void main(String[] arguments) throws Exception {
          java.util.Properties settings = new java.util.Properties();
          settings.load(new java.io.FileReader("spark-defaults.conf"));
          SparkSession.Builder builder = SparkSession.builder().master("local[2]");
          settings.forEach((key, value) -> builder.config((String) key, (String) value));
          SparkSession spark = builder.getOrCreate();
          spark.sparkContext().setLogLevel("WARN");
          for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); ) {
            for (org.apache.spark.sql.Row row : spark.sql(in.nextLine()).collectAsList()) {
              System.out.println("row " + row.mkString("|"));
            }
            System.out.println("done");
          }
        }
      }
      """;

  private static final String QUIET_AND_LOCAL =
      """
      spark.ui.enabled=false
      spark.driver.host=127.0.0.1
      spark.driver.bindAddress=127.0.0.1
      spark.sql.shuffle.partitions=2
      spark.sql.session.timeZone=UTC
      spark.sql.codegen.wholeStage=false
      """;

  private final Process process;
  private final Path log;

  /// `settings` are as in `spark-defaults.conf`, and `keys` the variables that they name.
  Spark(Path folder, String settings, Map<String, String> keys) throws IOException {
    Files.writeString(folder.resolve("spark-defaults.conf"), QUIET_AND_LOCAL + settings);
    List<String> command =
        new ArrayList<>(
            List.of(
                HOME + "/jdk/bin/java",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder));
    Stream.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.util",
            "sun.nio.ch",
            "sun.util.calendar")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of(
            "-cp",
            HOME + "/jars/*",
            Files.writeString(folder.resolve("Shell.java"), SHELL).toString()));
    log = folder.resolve("spark.log");
    ProcessBuilder spark =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
    spark.environment().putAll(keys);
    spark.environment().putAll(CatalogSite.NO_AWS_ACCOUNT);
    spark.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    process = spark.start();
  }

  /// The rows, with `|` between the cells.
  @CanIgnoreReturnValue
  List<String> run(String statement) throws IOException {
    process
        .outputWriter(StandardCharsets.UTF_8)
        .append(statement.replace('\n', ' '))
        .append('\n')
        .flush();
    List<String> rows = new ArrayList<>();
    for (String line = readLine(statement); !line.equals("done"); line = readLine(statement)) {
      if (line.startsWith("row ")) {
        rows.add(line.substring("row ".length()));
      }
    }
    return rows;
  }

  private String readLine(String statement) throws IOException {
    String line = process.inputReader(StandardCharsets.UTF_8).readLine();
    if (line == null) {
      throw new AssertionError(
          "Spark failed at "
              + statement
              + "\n"
              + Files.readString(log)
                  .lines()
                  .filter(each -> !each.startsWith("\t") && !each.contains(" INFO "))
                  .collect(Collectors.joining("\n")));
    }
    return line;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
