package dev.weir.lakehouse;

import static dev.weir.testing.Garbage.awaitCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each state of a table lists all its snapshots, so keeping every state that was asked about would
/// take memory by the square of the commits.
class BusyTableTest {
  @Test
  void aStateThatHasBeenSupersededIsForgotten(@TempDir Path folder) throws Exception {
    try (TestWeir weir = new TestWeir(folder)) {
      Sales sales = new Sales(weir, folder, "sales");
      sales.load("t", Loader.Mode.CREATE, 1, 3);
      sales.publish(Caller.OWNER, "t");
      weir.owner()
          .ask(
              "query_semantic_model",
              sales.in("model: 't', metrics: ['total'], dimensions: [{field: 'sales.id'}]"));
      WeakReference<Object> first =
          new WeakReference<>(
              sales.open().table(TableName.parse("shop.t")).orElseThrow().metadata());

      sales.load("t", Loader.Mode.APPEND, 3, 4);
      assertThat(sales.total(weir.owner(), "t")).isEqualTo(12);

      awaitCollection(first);
    }
  }
}
