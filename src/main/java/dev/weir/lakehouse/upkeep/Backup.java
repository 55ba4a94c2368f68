package dev.weir.lakehouse.upkeep;

import dev.weir.config.Disk;
import dev.weir.config.Folders;
import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.StoredFile;
import dev.weir.store.SqliteCopy;
import dev.weir.store.Store;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.iceberg.TableMetadataParser;

/// Writes a workspace as it stands at one moment into one file, while others use it.
///
/// The control database is copied first. The files that it refers to never change, but a purge or
/// upkeep may delete some before they are read. The backup then starts again.
public record Backup(Workspace workspace, Lakehouse lakehouse, Store store, TempFolder temp) {
  private static final int MOST_ATTEMPTS = 5;

  /// `file` appears whole or not at all, and only its owner can read it.
  public PackingList write(Path file) throws IOException, InterruptedException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw Refusal.of(CommonCode.CONFLICT, "%s exists already.", file).next("Name a new file.");
    }
    if (!Files.isDirectory(folder)
        || folder.toRealPath().startsWith(workspace.state().toRealPath())) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "A backup cannot go into %s.", folder)
          .next("Name a file in a folder that exists, outside .weir.");
    }
    try (TempFolder beside = TempFolder.hiddenIn(folder)) {
      temp.clearLeftovers();
      Path partial = Files.createTempFile(beside.path(), "backup", ".partial");
      for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        Optional<PackingList> contents = attempt(partial);
        if (contents.isPresent()) {
          Disk.publish(partial, file);
          return contents.get();
        }
      }
    }
    throw Refusal.of(CommonCode.BUSY, "Files kept being deleted while they were backed up.")
        .next("Try again once 'weir maintain' has ended.");
  }

  private Optional<PackingList> attempt(Path file) throws IOException, InterruptedException {
    Workspace copy = new Workspace(Files.createTempDirectory(temp.path(), "backup-"));
    try (Archive archive = new Archive(file)) {
      String moment = Instant.now().toString();
      SqliteCopy.make(workspace, copy);
      List<String> notes = new ArrayList<>();
      try (Store frozen = new Store(copy)) {
        for (Custody database : Custody.all(lakehouse, frozen)) {
          if (!database.isLocal()) {
            notes.add(
                "The files of database '%s' are on S3, and not in the backup."
                    .formatted(database.name()));
          } else if (!addDatabase(archive, database, notes)) {
            return Optional.empty();
          }
        }
      }
      archive.add(copy, copy.controlDatabase());
      if (Files.exists(workspace.settingsFile())) {
        archive.add(workspace, workspace.settingsFile());
      }
      return Optional.of(archive.finish(moment, notes));
    } finally {
      Folders.delete(copy.root());
    }
  }

  /// False if a table has lost files since the control database was copied. One that lacked them
  /// before is saved as it is, with its whole folder: it must not keep the others from a backup.
  private boolean addDatabase(Archive archive, Custody database, List<String> notes)
      throws IOException, InterruptedException {
    Storage storage = database.storage();
    for (Custody.Entry entry : database.entries()) {
      Optional<References> references = references(storage, entry);
      boolean isWhole = references.isPresent();
      if (references.isPresent()) {
        for (Path path : references.get().all().sorted().toList()) {
          boolean isNeeded = references.get().needed().containsKey(path);
          if (isNeeded || !isDerived(storage, path)) {
            isWhole &= addIfThere(archive, storage, path) || !isNeeded;
          }
        }
      }
      if (!isWhole) {
        if (Custody.all(lakehouse, store).stream()
            .noneMatch(now -> now.id().equals(database.id()) && now.entries().contains(entry))) {
          return false;
        }
        notes.add(
            "'%s' in database '%s' is damaged, and was saved as it is."
                .formatted(entry.name().dotted(), database.name()));
        Path folder =
            storage.folder().relativize(storage.path(entry.metadataLocation())).getName(0);
        for (StoredFile file : storage.within(storage.location() + "/" + folder).list()) {
          boolean _ = addIfThere(archive, storage, storage.path(file.location()));
        }
      }
    }
    return true;
  }

  private static boolean isDerived(Storage storage, Path path) {
    return storage.folder().relativize(path).toString().startsWith(".");
  }

  private static Optional<References> references(Storage storage, Custody.Entry entry) {
    String location = entry.metadataLocation();
    try {
      return Optional.of(
          entry.isTable()
              ? References.of(storage, location, TableMetadataParser.read(storage.io(), location))
              : new References(Map.of(storage.path(location), location), Set.of()));
    } catch (IOException | RuntimeException _) {
      return Optional.empty();
    }
  }

  /// A link counts as missing, as it does to a scan.
  private boolean addIfThere(Archive archive, Storage storage, Path path)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!storage.contains(path.toString())) {
      return false;
    }
    try {
      archive.add(workspace, path);
      return true;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private static final class Archive implements AutoCloseable {
    private final ZipOutputStream zip;
    private final Map<String, PackingList.Item> items = new LinkedHashMap<>();

    Archive(Path file) throws IOException {
      zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
    }

    void add(Workspace within, Path file) throws IOException {
      String name = within.root().relativize(file).toString();
      if (!items.containsKey(name)) {
        try (InputStream content = Files.newInputStream(file)) {
          // Parquet is compressed already.
          zip.setLevel(name.endsWith(".parquet") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
          zip.putNextEntry(new ZipEntry(name));
          items.put(name, PackingList.Item.copy(name, content, zip));
          zip.closeEntry();
        }
      }
    }

    PackingList finish(String moment, List<String> notes) throws IOException {
      PackingList contents =
          new PackingList(PackingList.FORMAT, moment, List.copyOf(items.values()), notes);
      zip.putNextEntry(new ZipEntry(PackingList.NAME));
      zip.write(Json.MAPPER.writeValueAsBytes(contents));
      return contents;
    }

    @Override
    public void close() throws IOException {
      zip.close();
    }
  }
}
