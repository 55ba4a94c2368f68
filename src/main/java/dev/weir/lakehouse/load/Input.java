package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.weir.engine.ServerAddress;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipException;

/// Where the rows of one table come from.
public sealed interface Input {
  /// The stamp of what is not there.
  String MISSING = "missing";

  Source open(Reading reading, Workbench bench, Progress progress)
      throws IOException, InterruptedException;

  /// Differs once the input has been written to. A server has none, as asking costs a connection.
  Optional<String> stamp();

  /// For a person at the command line. It holds paths, and no password.
  String label();

  /// A data file, or a sheet of a workbook. A workbook with one sheet of data need not name it.
  record File(Path file, Optional<String> sheet) implements Input {
    public File(Path file) {
      this(file, Optional.empty());
    }

    @Override
    public Source open(Reading reading, Workbench bench, Progress progress)
        throws IOException, InterruptedException {
      requirePlain(file);
      InputBytes bytes = new InputBytes(file);
      Path folder = bench.folder();
      try {
        return switch (Format.of(file)) {
          case PARQUET -> new ParquetSource(bytes.plainCopyIn(folder), reading, bench, progress);
          case JSON ->
              new TextSource(
                  watcher -> new JsonRecords(bytes, watcher), () -> {}, reading, folder, progress);
          case DELIMITED, UNKNOWN ->
              new TextSource(
                  Tabulation.ofText(bytes, reading), () -> {}, reading, folder, progress);
          case WORKBOOK -> {
            Workbook workbook = Workbook.open(file);
            yield TextSource.owning(
                workbook,
                () -> Tabulation.ofSheet(workbook.lines(sheet, reading), reading),
                reading,
                folder,
                progress);
          }
          case SQLITE ->
              throw Refusal.of(UNSUPPORTED, "%s is a database, of several tables.", file)
                  .next("Load it by itself.");
          case FOREIGN ->
              throw Refusal.of(UNSUPPORTED, "Weir does not load .%s files.", bytes.ending())
                  .next("Save or unpack it as .xlsx, CSV, TSV, Parquet or JSON.");
        };
      } catch (CharacterCodingException _) {
        throw Refusal.of(INVALID_ARGUMENT, "%s is not %s text.", file, reading.encoding())
            .next("Name its encoding, such as --encoding windows-1252 or --encoding utf-16.");
      } catch (ZipException | EOFException _) {
        throw Refusal.of(INVALID_ARGUMENT, "%s is not gzip, or is cut short.", file)
            .next("Copy or compress it again.");
      }
    }

    @Override
    public Optional<String> stamp() {
      return Optional.of(stampOf(file));
    }

    @Override
    public String label() {
      return file + sheet.map(name -> ", sheet '" + name + "'").orElse("");
    }
  }

  /// The rows of every file that is selected at the time, one file after another.
  record Union(List<Selection> selections, Optional<String> sheet) implements Input {
    @Override
    public Source open(Reading reading, Workbench bench, Progress progress)
        throws IOException, InterruptedException {
      List<File> parts = files().stream().map(file -> new File(file, sheet)).toList();
      if (parts.isEmpty()) {
        throw Refusal.of(NOT_FOUND, "There is no data file at %s.", label());
      }
      return UnionSource.open(parts, reading, bench, progress);
    }

    @Override
    public Optional<String> stamp() {
      try {
        String all =
            files().stream().map(file -> file.getFileName() + stampOf(file)).collect(joining("\n"));
        return Optional.of(
            all.isEmpty() ? MISSING : Hashing.sha256().hashString(all, UTF_8).toString());
      } catch (IOException | Refusal _) {
        return Optional.of(MISSING);
      }
    }

    @Override
    public String label() {
      return selections.stream().map(Selection::toString).collect(joining(", "));
    }

    private Set<Path> files() throws IOException {
      Set<Path> files = new LinkedHashSet<>();
      for (Selection selection : selections) {
        selection.files().forEach(file -> files.add(file.toAbsolutePath().normalize()));
      }
      return files;
    }
  }

  record SqliteTable(Path file, String table) implements Input {
    @Override
    public Source open(Reading reading, Workbench bench, Progress progress)
        throws IOException, InterruptedException {
      OutsideDatabase database = OutsideDatabase.sqlite(file);
      return TextSource.owning(
          database, () -> database.rows("", table), reading, bench.folder(), progress);
    }

    /// Commits wait in the log, of which a mere reader makes an empty one.
    @Override
    public Optional<String> stamp() {
      String log = stampOf(Path.of(file + "-wal"));
      return Optional.of(stampOf(file) + (log.equals(MISSING) || log.startsWith("0 ") ? "" : log));
    }

    @Override
    public String label() {
      return file + ", table '" + table + "'";
    }
  }

  /// A table or view of PostgreSQL, MySQL or MariaDB. Only the first has a `schema`.
  record ServerTable(ServerAddress server, String schema, String table) implements Input {
    @Override
    public Source open(Reading reading, Workbench bench, Progress progress)
        throws IOException, InterruptedException {
      OutsideDatabase database = OutsideDatabase.server(server);
      return TextSource.owning(
          database, () -> database.rows(schema, table), reading, bench.folder(), progress);
    }

    @Override
    public Optional<String> stamp() {
      return Optional.empty();
    }

    @Override
    public String label() {
      return server + ", table '" + (schema.isEmpty() ? "" : schema + ".") + table + "'";
    }
  }

  static void requirePlain(Path file) {
    if (!Files.isRegularFile(file)) {
      throw Refusal.of(
              NOT_FOUND,
              Files.exists(file) ? "%s is not a plain file." : "There is no file %s.",
              file)
          .next("Give the path of a file or a folder, or a pattern such as 'exports/*.csv'.");
    }
  }

  private static String stampOf(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return found.size() + " " + found.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    } catch (IOException _) {
      return MISSING;
    }
  }
}
