package dev.weir.admin;

import com.google.common.base.Suppliers;
import dev.weir.access.Teams;
import dev.weir.engine.Engine;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.store.Store;
import dev.weir.tool.Refusal;
import dev.weir.tool.TimeLimit;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Whether this Weir can do its work. It asks the parts at most once a second, whoever asks it.
public final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);

  /// Each is `ok` or `failing`.
  public record Report(String status, String controlDatabase, String engine) {
    public boolean passes() {
      return status.equals("ok");
    }
  }

  private final Store store;
  private final Engine engine;
  private final Supplier<Report> recent =
      Suppliers.memoizeWithExpiration(this::examine, Duration.ofSeconds(1));

  public Health(Store store, Engine engine) {
    this.store = store;
    this.engine = engine;
  }

  public Report report() {
    return recent.get();
  }

  private Report examine() {
    boolean canRead = works("control database", () -> new Teams(store).list());
    boolean canQuery =
        works(
            "engine",
            () -> {
              try (Session session = engine.openForParsing()) {
                return session.query(Sql.of("SELECT 1"), 1);
              }
            });
    return new Report(label(canRead && canQuery), label(canRead), label(canQuery));
  }

  private static boolean works(String part, TimeLimit.Work<?> probe) {
    try {
      Object _ = new TimeLimit(Duration.ofSeconds(10)).run("the probe of the " + part, probe);
      return true;
    } catch (Refusal refusal) {
      LOG.warn("The {} is failing: {}", part, refusal.getMessage());
      return false;
    }
  }

  private static String label(boolean isOk) {
    return isOk ? "ok" : "failing";
  }
}
