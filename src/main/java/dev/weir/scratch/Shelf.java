package dev.weir.scratch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Settings;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What replicas share of their callers' scratch tables and exports. An item is a row of the
/// control database, which holds its content too unless that is large.
///
/// It is the one truth about a name. What a replica keeps in its own memory and folder is a copy.
public final class Shelf {
  private static final Logger LOG = LoggerFactory.getLogger(Shelf.class);
  private static final int LARGEST_IN_ROW = 256 << 10;
  private static final int PUTS_PER_SWEEP = 16;
  private static final String NAMED = " WHERE kind = ? AND name = ? AND caller_id = ?";

  enum Kind {
    TABLE,
    VARIABLE,
    EXPORT;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Key(Kind kind, String name, String caller) {}

  record Item(Key key, String version, String description) {}

  /// What has a name.
  private record Holder(String version, boolean hasFile, long expiresAt) {}

  private record Placing(boolean isPlaced, Optional<String> unusedFile) {}

  /// A grant that another replica has written.
  private record Inherited(Grant.Written grant, Caller caller, Optional<Grant.Judge> judge)
      implements Grant {
    @Override
    public boolean holds() {
      return judge.filter(found -> found.holds(caller, grant.terms())).isPresent();
    }

    @Override
    public Optional<Grant.Written> written() {
      return Optional.of(grant);
    }
  }

  private final Store store;
  private final SharedFiles files;
  private final Map<String, Grant.Judge> judges;
  private final Quota quota;
  private final InstantSource clock;
  private final AtomicLong puts = new AtomicLong();

  /// `judges` go by the kinds of grant.
  public Shelf(
      Store store,
      SharedFiles files,
      Map<String, Grant.Judge> judges,
      Settings settings,
      InstantSource clock) {
    this.store = store;
    this.files = files;
    this.judges = judges;
    this.quota = Quota.of(settings);
    this.clock = clock;
  }

  static List<Grant.Written> written(Set<Grant> grants) {
    return grants.stream()
        .map(grant -> grant.written().orElse(new Grant.Written("", Json.object())))
        .distinct()
        .toList();
  }

  Set<Grant> inherited(List<Grant.Written> grants, Caller caller) {
    return grants.stream()
        .map(grant -> new Inherited(grant, caller, Optional.ofNullable(judges.get(grant.kind()))))
        .collect(Collectors.toUnmodifiableSet());
  }

  /// Returns once every replica can find the item. False if its name is taken, and is not to be
  /// replaced.
  @CanIgnoreReturnValue
  boolean put(Item item, Path content, Duration life, Statement.IfTaken ifTaken)
      throws IOException {
    long bytes = Files.size(content);
    byte @Nullable [] inRow = bytes > LARGEST_IN_ROW ? null : Files.readAllBytes(content);
    if (inRow == null) {
      files.put(item.version(), content);
    }
    Placing placing =
        store.writeAside(control -> place(control, item, inRow, bytes, life, ifTaken));
    tidy(placing.unusedFile().stream().toList(), item.key().caller(), inRow == null);
    return placing.isPlaced();
  }

  /// The row is changed where it stands. Were it deleted and made anew, a call that waited for it
  /// would find the name free.
  private Placing place(
      Transaction control,
      Item item,
      byte @Nullable [] inRow,
      long bytes,
      Duration life,
      Statement.IfTaken ifTaken) {
    Key key = item.key();
    @Nullable Object[] cells = {
      key.caller(),
      key.kind().label(),
      key.name(),
      item.version(),
      item.description(),
      inRow,
      bytes,
      clock.instant().plus(life).toEpochMilli()
    };
    Holder holder =
        control
            .first(
                row -> new Holder(row.getString(1), row.getBoolean(2), row.getLong(3)),
                """
                INSERT INTO scratch_items VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (kind, name, caller_id) DO UPDATE SET version = scratch_items.version
                RETURNING version, content IS NULL, expires_at
                """,
                cells)
            .orElseThrow();
    if (holder.version().equals(item.version())) {
      return new Placing(true, Optional.empty());
    }
    if (ifTaken != Statement.IfTaken.REPLACE && holder.expiresAt() > clock.millis()) {
      return new Placing(false, Optional.of(item.version()).filter(_ -> inRow == null));
    }
    control.update(
        """
        UPDATE scratch_items SET version = ?4, description = ?5, content = ?6, bytes = ?7, expires_at = ?8
        WHERE caller_id = ?1 AND kind = ?2 AND name = ?3
        """,
        cells);
    return new Placing(true, Optional.of(holder.version()).filter(_ -> holder.hasFile()));
  }

  /// The item, which lasts for `life` from now on.
  Optional<Item> use(Key key, Duration life) {
    return store.writeAside(
        control ->
            control.first(
                Shelf::item,
                "UPDATE scratch_items SET expires_at = ?"
                    + NAMED
                    + " AND expires_at > ? RETURNING kind, name, caller_id, version, description",
                clock.instant().plus(life).toEpochMilli(),
                key.kind().label(),
                key.name(),
                key.caller(),
                clock.millis()));
  }

  List<Item> tablesOf(String caller) {
    return where("kind = 'table' AND caller_id = ?", caller);
  }

  Optional<Item> export(String name) {
    return where("kind = 'export' AND name = ?", name).stream().findFirst();
  }

  /// Empty if the item has just been replaced or removed.
  Optional<InputStream> open(Item item) throws IOException {
    Key key = item.key();
    Optional<Optional<byte[]>> content =
        store.read(
            control ->
                control.first(
                    row -> Optional.ofNullable(row.getBytes(1)),
                    "SELECT content FROM scratch_items" + NAMED + " AND version = ?",
                    key.kind().label(),
                    key.name(),
                    key.caller(),
                    item.version()));
    if (content.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        content.get().isPresent()
            ? new ByteArrayInputStream(content.get().get())
            : files.open(item.version()));
  }

  void remove(Key key, String version) {
    store
        .writeAside(
            control ->
                delete(
                    control,
                    NAMED + " AND version = ?",
                    key.kind().label(),
                    key.name(),
                    key.caller(),
                    version))
        .forEach(files::delete);
  }

  /// The item is in place by now, so a failure here must not fail its call.
  private void tidy(List<String> unusedFiles, String caller, boolean hasGrownMuch) {
    try {
      unusedFiles.forEach(files::delete);
      if (hasGrownMuch || puts.incrementAndGet() % PUTS_PER_SWEEP == 0) {
        store.write(control -> sweep(control, caller)).forEach(files::delete);
      }
    } catch (StoreException | Refusal e) {
      LOG.warn("Could not clear shared scratch tables: {}", e.getMessage());
    }
  }

  /// Everybody's expired items, and the caller's least recently used beyond the quota.
  private List<String> sweep(Transaction control, String caller) {
    List<String> unused =
        new ArrayList<>(delete(control, " WHERE expires_at <= ?", clock.millis()));
    unused.addAll(
        delete(
            control,
            """
             WHERE caller_id = ?1 AND version IN (
              SELECT version FROM (
                SELECT version, row_number() OVER newest AS place, sum(bytes) OVER newest AS total
                FROM scratch_items WHERE caller_id = ?1
                WINDOW newest AS (PARTITION BY kind = 'export' ORDER BY expires_at DESC, version DESC)) AS ranked
              WHERE place > ?2 OR (place > 1 AND total > ?3))
            """,
            caller,
            quota.tables(),
            quota.disk()));
    return unused;
  }

  /// Returns the files that are no longer needed.
  private static List<String> delete(Transaction control, String where, Object... parameters) {
    return control
        .list(
            row -> Optional.ofNullable(row.getString(1)),
            "DELETE FROM scratch_items"
                + where
                + " RETURNING CASE WHEN content IS NULL THEN version END",
            parameters)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private List<Item> where(String condition, String value) {
    return store.read(
        control ->
            control.list(
                Shelf::item,
                "SELECT kind, name, caller_id, version, description FROM scratch_items WHERE "
                    + condition
                    + " AND expires_at > ?",
                value,
                clock.millis()));
  }

  private static Item item(ResultSet row) throws SQLException {
    return new Item(
        new Key(
            Kind.valueOf(row.getString(1).toUpperCase(Locale.ROOT)),
            row.getString(2),
            row.getString(3)),
        row.getString(4),
        row.getString(5));
  }
}
