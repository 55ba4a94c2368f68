package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.Session.Expected;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckInstanceTest {
  private static final int MANY = 5000;
  private static final long ROOM = 1 << 28;

  @TempDir Path folder;
  private DuckInstance instance;

  @BeforeEach
  void open() throws Exception {
    String spill = folder.resolve("spill").toString();
    instance =
        new DuckInstance(
            DuckInstance.connect(),
            new Request.Open(1, List.of(), List.of(), spill, ROOM, ROOM, 2));
  }

  @Test
  void whatIsNoQueryGivesNoRowsHoweverManyAreAllowed() throws Exception {
    for (String statement : List.of("CREATE TABLE t AS SELECT 1", "SET VARIABLE v = 1")) {
      assertThat(instance.run(Sql.of(statement), MANY, ROOM)).isEqualTo(DuckInstance.NO_ROWS);
    }
    instance.close();
  }

  @Test
  void aPlaceholderWithoutAValueIsNamed() throws Exception {
    assertThatThrownBy(() -> instance.run(Sql.of("SELECT $least::INT"), MANY, ROOM))
        .hasMessageContaining("least");
    instance.close();
  }

  @Test
  void aCancelStopsAQueryThatHasGivenItsFirstRows() throws Exception {
    // DuckDB gives the first rows once it has 10 MB of them.
    Sql thenNoMore =
        Sql.of(
            "SELECT range, repeat('x', 1000) FROM range(10000000000000) WHERE range < 50000 OR"
                + " hash(range) = 1");
    AtomicBoolean hasGivenRows = new AtomicBoolean();
    FutureTask<Result> query =
        new FutureTask<>(
            () ->
                instance.runWhole(
                    thenNoMore,
                    Expected.MANY_ROWS,
                    ROOM,
                    () -> {
                      hasGivenRows.set(true);
                      return false;
                    }));
    Thread.ofPlatform().daemon().start(query);

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              if (hasGivenRows.get()) {
                instance.cancel();
              }
              return query.isDone();
            });
    assertThatThrownBy(query::get).hasMessageContaining("INTERRUPT");
    instance.close();
  }
}
