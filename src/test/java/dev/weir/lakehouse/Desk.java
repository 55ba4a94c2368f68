package dev.weir.lakehouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/// Someone who saves files, loads them by the command and looks at them by the tools.
final class Desk implements AutoCloseable {
  final Lake lake;
  final Path folder;
  private int saves;

  Desk(Path folder) throws SQLException {
    this.folder = folder;
    lake = new Lake(folder);
  }

  /// Each save gets a time of its own, however coarse the file system's clock.
  @CanIgnoreReturnValue
  Path save(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(
        Files.write(file, content), FileTime.fromMillis(1000L * ++saves));
  }

  /// `~` stands for a line break.
  @CanIgnoreReturnValue
  Path save(String name, String text) throws IOException {
    return save(name, text.replace('~', '\n').getBytes(StandardCharsets.UTF_8));
  }

  WeirProcess.Finished run(String command, Object... arguments) {
    return WeirProcess.runHere(
        Stream.concat(Stream.<Object>of(command, "-w", folder), Stream.of(arguments)).toArray());
  }

  /// What a command that must succeed prints.
  @CanIgnoreReturnValue
  String output(String command, Object... arguments) {
    WeirProcess.Finished finished = run(command, arguments);
    assertThat(finished.err()).isEmpty();
    assertThat(finished.status()).isZero();
    return finished.out();
  }

  /// What a command that must fail complains of.
  String complaint(String command, Object... arguments) {
    WeirProcess.Finished finished = run(command, arguments);
    assertThat(finished.status()).as(finished.out()).isEqualTo(1);
    assertThat(finished.err()).doesNotContain("no fault of yours");
    return finished.err();
  }

  /// The columns and their types, and then the rows.
  List<String> table(String name) {
    String header =
        lake.ask("describe_table", name)
            .path("columns")
            .valueStream()
            .map(column -> column.path("name").asString() + ":" + column.path("type").asString())
            .collect(joining("|"));
    return Stream.concat(Stream.of(header), lake.rows(name).stream()).toList();
  }

  int snapshots(String name) {
    return lake.ask("describe_table", name).path("snapshots").size();
  }

  @Override
  public void close() throws SQLException {
    lake.close();
  }
}
