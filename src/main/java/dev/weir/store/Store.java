package dev.weir.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Setting;
import dev.weir.config.Workspace;
import dev.weir.engine.ServerAddress;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The workspace's control database: SQLite, or PostgreSQL where `control_database` names one.
///
/// Nothing is put on disk before the first write. Until then, reads see a new database in memory.
public final class Store implements AutoCloseable {
  public static final Setting<Optional<ServerAddress>> SERVER =
      Setting.optional(
          "control_database",
          "A PostgreSQL database for users, teams, shares, models and the catalog, as"
              + " postgresql://USER:PASSWORD@HOST/DATABASE. Default: SQLite, in the workspace.",
          Store::server);

  private static final Logger LOG = LoggerFactory.getLogger(Store.class);

  /// PostgreSQL takes 100 by default, from all replicas together.
  private static final int MOST_CONNECTIONS = 16;

  private static final ScopedValue<Store> WITHIN = ScopedValue.newInstance();

  private final Sqlite local;
  private final Backend backend;
  private final Semaphore connections;
  private final Deque<Transaction> idle = new ConcurrentLinkedDeque<>();
  private @Nullable Transaction blank;
  private volatile boolean isChecked;

  /// Always the one in the workspace.
  public Store(Workspace workspace) {
    this(workspace, Optional.empty());
  }

  public Store(Workspace workspace, Optional<ServerAddress> server) {
    local = new Sqlite(workspace);
    backend = server.<Backend>map(Postgres::new).orElse(local);
    connections = new Semaphore(server.isPresent() ? MOST_CONNECTIONS : Integer.MAX_VALUE);
    isChecked = server.isEmpty();
  }

  /// Whether anything has been stored yet, by any process.
  public boolean exists() {
    return backend.exists();
  }

  /// Of the SQLite file, for Iceberg's own catalog, which can read the same tables.
  public String jdbcUrl() {
    return local.url();
  }

  /// Runs `work` on one consistent state.
  public <T> T read(Function<Transaction, T> work) {
    return exists() ? inTurn(Backend.Mode.READ, work) : readBlank(work);
  }

  /// Runs `work` alone among writers. If it throws, nothing is stored, unless the refusal is
  /// [StoreCode#OUTCOME_UNKNOWN].
  @CanIgnoreReturnValue
  public <T> T write(Function<Transaction, T> work) {
    return inTurn(Backend.Mode.WRITE, work);
  }

  /// As [#write], but other writers may run meanwhile. It is for rows that each statement leaves
  /// right by itself.
  @CanIgnoreReturnValue
  public <T> T writeAside(Function<Transaction, T> work) {
    return inTurn(Backend.Mode.WRITE_ASIDE, work);
  }

  /// A transaction inside another does not wait, or all might wait for each other.
  private <T> T inTurn(Backend.Mode mode, Function<Transaction, T> work) {
    if (WITHIN.isBound()) {
      return pooled(mode, work);
    }
    connections.acquireUninterruptibly();
    try {
      return ScopedValue.where(WITHIN, this).call(() -> pooled(mode, work));
    } catch (StoreException e) {
      if (backend.isUnreachable(e.reason())) {
        LOG.warn("{}", e.getMessage());
        throw Refusal.of(CommonCode.BUSY, "Weir cannot reach its control database.")
            .next("Try again shortly. A change may or may not have been made.");
      }
      throw backend instanceof Sqlite ? local.explain(e) : e;
    } finally {
      connections.release();
    }
  }

  /// A connection that was idle while its server restarted fails on its next use, before anything
  /// is committed. The others have then been lost too.
  private <T> T pooled(Backend.Mode mode, Function<Transaction, T> work) {
    Transaction reused = idle.poll();
    Transaction database = reused == null ? open() : reused;
    boolean hasBegun = false;
    try {
      backend.begin(database, mode);
      hasBegun = mode != Backend.Mode.READ;
      T result = work.apply(database);
      commit(database, mode);
      idle.push(database);
      return result;
    } catch (RuntimeException | Error e) {
      // Closing rolls back, whatever state the failure left.
      database.close();
      if (reused == null
          || hasBegun
          || !(e instanceof StoreException failure && backend.isUnreachable(failure.reason()))) {
        throw e;
      }
      closeIdle();
      return pooled(mode, work);
    }
  }

  /// A server can commit, and its reply be lost. A disk can store what it fails to sync.
  private void commit(Transaction database, Backend.Mode mode) {
    try {
      backend.commit(database);
    } catch (StoreException e) {
      if (mode != Backend.Mode.WRITE || !backend.mayHaveCommitted(e.reason())) {
        throw e;
      }
      LOG.warn("{}", e.getMessage());
      throw Refusal.of(
              StoreCode.OUTCOME_UNKNOWN,
              "The control database did not say whether it stored the change.")
          .next("Look whether it is there before you repeat it.");
    }
  }

  private synchronized <T> T readBlank(Function<Transaction, T> work) {
    if (blank == null) {
      blank = Migrations.open(local, () -> Sqlite.open("jdbc:sqlite::memory:"));
    }
    return work.apply(blank);
  }

  private Transaction open() {
    if (!isChecked) {
      Move.requireNoneDue(local);
      isChecked = true;
    }
    return Migrations.open(backend, backend::connect);
  }

  private static ServerAddress server(String uri) {
    String[] parts = uri.split("://", 2);
    Function<String, Refusal> fault =
        wrong -> Refusal.of(CommonCode.INVALID_SETTING, "control_database %s", wrong);
    return ServerAddress.parse(parts[0], parts[parts.length - 1], Path.of(""), fault)
        .filter(ServerAddress::isPostgres)
        .orElseThrow(() -> fault.apply("must start with postgresql://."));
  }

  private void closeIdle() {
    Stream.generate(idle::poll).takeWhile(Objects::nonNull).forEach(Transaction::close);
  }

  @Override
  public synchronized void close() {
    closeIdle();
    if (blank != null) {
      blank.close();
      blank = null;
    }
  }
}
