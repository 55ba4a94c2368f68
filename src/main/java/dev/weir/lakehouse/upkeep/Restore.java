package dev.weir.lakehouse.upkeep;

import com.google.common.io.ByteStreams;
import dev.weir.config.Disk;
import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.storage.Locations;
import dev.weir.store.Store;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/// Makes a workspace from a [Backup]. All is unpacked and checked aside, and one rename then puts
/// the state in its place.
public record Restore(Workspace workspace, Lakehouse lakehouse) {
  private static final Pattern RESTORABLE =
      Pattern.compile("weir\\.yml|\\.weir/control\\.db|\\.weir/warehouse/.+", Pattern.DOTALL);

  /// More handles than a caller can have made since the backup. Their numbers are never used twice.
  private static final long SKIPPED_HANDLES = 100_000_000;

  /// While this file exists, upkeep stays away from a database on S3. To a restored catalog, all
  /// that the original has written there since looks like orphans.
  static Path hold(Workspace workspace, String databaseId) {
    return workspace.state().resolve("restored-" + databaseId);
  }

  public PackingList from(Path file) throws IOException, InterruptedException {
    requireNoState();
    if (!Files.isRegularFile(file)) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no file %s.", file)
          .next("Name a file that 'weir backup' wrote.");
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      PackingList contents = contents(zip);
      try (TempFolder beside = TempFolder.hiddenIn(workspace.root())) {
        Workspace aside = new Workspace(beside.path().resolve("workspace"));
        aside.createState();
        for (PackingList.Item item : contents.files()) {
          unpack(zip, item, aside);
        }
        prepare(aside);
        place(aside);
        return contents;
      }
    } catch (ZipException | EOFException | JacksonException _) {
      throw damaged("it is cut short, corrupt or another kind of file");
    }
  }

  private void requireNoState() throws IOException {
    if (Files.exists(workspace.state(), LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> inside = Files.list(workspace.state())) {
        if (inside.findAny().isPresent()) {
          throw Refusal.of(
                  CommonCode.CONFLICT,
                  "The workspace %s has state, which a restore never overwrites.",
                  workspace.root())
              .next("Name another folder with -w, or stop Weir and move .weir away.");
        }
      }
    }
  }

  private static PackingList contents(ZipFile zip) throws IOException {
    JsonNode tree;
    try (InputStream content = open(zip, PackingList.NAME)) {
      tree = Json.MAPPER.readTree(content);
    }
    if (tree.path("format").asInt(0) > PackingList.FORMAT) {
      throw Refusal.of(CommonCode.UNSUPPORTED, "A later Weir made this backup.")
          .next("Upgrade Weir.");
    }
    PackingList contents =
        Json.MAPPER
            .readerFor(PackingList.class)
            .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .readValue(tree);
    Set<String> names = new HashSet<>(Set.of(PackingList.NAME));
    for (PackingList.Item item : contents.files()) {
      if (!RESTORABLE.matcher(item.path()).matches()
          || !Locations.isPlain(item.path())
          || !names.add(item.path())) {
        throw damaged("'%s' has no place in a workspace".formatted(item.path()));
      }
    }
    if (!names.contains(".weir/control.db")
        || !zip.stream().map(ZipEntry::getName).allMatch(names::contains)) {
      throw damaged("its list of files is incomplete");
    }
    return contents;
  }

  private static void unpack(ZipFile zip, PackingList.Item item, Workspace aside)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Path file = aside.root().resolve(item.path());
    Files.createDirectories(file.getParent());
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (InputStream content =
            ByteStreams.limit(open(zip, item.path()), Math.max(0, item.bytes() + 1));
        OutputStream out = Files.newOutputStream(file)) {
      if (!PackingList.Item.copy(item.path(), content, out).equals(item)) {
        throw damaged("'%s' does not match its checksum".formatted(item.path()));
      }
    }
  }

  /// Opening the control database also refuses one of a later format.
  private void prepare(Workspace aside) throws IOException {
    try (Store store = new Store(aside)) {
      store.write(
          control ->
              control.update(
                  "UPDATE handle_numbers SET next_number = next_number + ?", SKIPPED_HANDLES));
      for (Custody database : Custody.all(lakehouse, store)) {
        if (!database.isLocal()) {
          Files.createFile(hold(aside, database.id()));
        }
      }
    }
    try (Stream<Path> paths = Files.walk(aside.root())) {
      for (Path path : paths.toList()) {
        Disk.sync(path);
      }
    }
  }

  /// The settings go first, so that the state never stands without them.
  private void place(Workspace aside) throws IOException {
    boolean bringsSettings = Files.exists(aside.settingsFile());
    if (bringsSettings && Files.exists(workspace.settingsFile())) {
      if (Files.mismatch(aside.settingsFile(), workspace.settingsFile()) >= 0) {
        throw Refusal.of(
                CommonCode.CONFLICT, "%s differs from the backup's.", workspace.settingsFile())
            .next("Nothing was restored. Move it away first.");
      }
      bringsSettings = false;
    }
    if (bringsSettings) {
      Disk.publish(aside.settingsFile(), workspace.settingsFile());
    }
    try {
      // This fails if a Weir has stored anything there meanwhile.
      Files.move(aside.state(), workspace.state(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (bringsSettings) {
        Files.delete(workspace.settingsFile());
      }
      requireNoState();
      throw e;
    }
    Disk.syncName(workspace.state());
  }

  private static InputStream open(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw damaged("it lacks '%s'".formatted(name));
    }
    return zip.getInputStream(entry);
  }

  private static Refusal damaged(String cause) {
    return Refusal.of(CommonCode.INVALID_ARGUMENT, "This is no sound backup: %s.", cause)
        .next("Nothing was restored. Use another copy.");
  }
}
