package dev.weir.scratch;

import dev.weir.engine.TableFile;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// One caller's entries on the [Shelf].
record SharedEntries(Shelf shelf, Caller caller, Duration life) {
  /// All about an entry but its rows. Without `stored` and `view`, those are a [TableFile].
  record Description(
      String spelling,
      String tool,
      List<Grant.Written> grants,
      Set<String> notAdditive,
      Map<String, String> units,
      Optional<Layout> stored,
      Optional<Content.View> view) {}

  /// Of a DuckDB file.
  record Layout(List<Column> columns, long rowCount, boolean hasCollation) {}

  /// A table's or view's name, with what it rests on.
  record Named(Entry.Name name, Set<Grant> grants) {}

  /// `spare` is a file that may be written.
  boolean put(Entry entry, Statement.IfTaken ifTaken, Path spare) throws IOException {
    Optional<Layout> layout = Optional.empty();
    Optional<Content.View> view = Optional.empty();
    Path content = spare;
    try {
      switch (entry.content()) {
        case Content.Held(Table table) -> TableFile.write(table, Files.newOutputStream(spare));
        case Content.Stored stored -> {
          layout =
              Optional.of(new Layout(stored.columns(), stored.rowCount(), stored.hasCollation()));
          content = stored.file();
        }
        case Content.View defined -> {
          view = Optional.of(defined);
          Files.createFile(spare);
        }
        case Content.Planned _ ->
            throw new IllegalStateException("A plan is run before it is shared");
      }
      Origin origin = entry.origin();
      Description description =
          new Description(
              entry.name().spelling(),
              origin.tool(),
              Shelf.written(origin.grants()),
              origin.notAdditive(),
              origin.units(),
              layout,
              view);
      return shelf.put(
          new Shelf.Item(
              key(entry.name()), entry.version(), Json.MAPPER.writeValueAsString(description)),
          content,
          life,
          ifTaken);
    } finally {
      Files.deleteIfExists(spare);
    }
  }

  /// What has the name now, which counts as used.
  Optional<Shelf.Item> use(Entry.Name name) {
    return shelf.use(key(name), life);
  }

  /// A copy of the item, in `file` if it needs one. Empty if it has just been replaced or removed.
  Optional<Entry> fetch(Shelf.Item item, Path file) throws IOException {
    try {
      return copy(item, file);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(file);
      // Its file is deleted with it, perhaps while that is being read.
      if (shelf.use(item.key(), life).equals(Optional.of(item))) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Optional<Entry> copy(Shelf.Item item, Path file) throws IOException {
    Optional<InputStream> opened = shelf.open(item);
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    Description description = description(item);
    try (InputStream bytes = opened.get()) {
      Content content;
      if (description.stored().isPresent()) {
        Layout layout = description.stored().get();
        content =
            new Content.Stored(
                file,
                layout.columns(),
                layout.rowCount(),
                Files.copy(bytes, file),
                layout.hasCollation());
      } else {
        content =
            description.view().isPresent()
                ? description.view().get()
                : new Content.Held(TableFile.read(bytes));
      }
      return Optional.of(
          Entry.copy(
              item.version(),
              new Entry.Name(description.spelling(), item.key().kind() == Shelf.Kind.VARIABLE),
              content,
              new Origin(
                  description.tool(),
                  shelf.inherited(description.grants(), caller),
                  description.notAdditive(),
                  description.units())));
    }
  }

  List<Named> tables() {
    return shelf.tablesOf(caller.id()).stream()
        .map(SharedEntries::description)
        .map(
            description ->
                new Named(
                    Entry.Name.table(description.spelling()),
                    shelf.inherited(description.grants(), caller)))
        .toList();
  }

  void remove(Entry entry) {
    shelf.remove(key(entry.name()), entry.version());
  }

  private Shelf.Key key(Entry.Name name) {
    return new Shelf.Key(
        name.isVariable() ? Shelf.Kind.VARIABLE : Shelf.Kind.TABLE,
        name.folded().spelling(),
        caller.id());
  }

  private static Description description(Shelf.Item item) {
    return Json.MAPPER.readValue(item.description(), Description.class);
  }
}
