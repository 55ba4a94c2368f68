package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.config.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private static final String ADD_TEAM = "INSERT INTO teams VALUES (?, ?, '', 0)";

  @TempDir Path folder;

  @Test
  void nothingIsOnDiskBeforeTheFirstWriteWhichAnotherStoreThenSees() throws IOException {
    Workspace workspace = new Workspace(folder);
    try (Store reader = new Store(workspace);
        Store writer = new Store(workspace)) {
      assertThat(teams(reader)).containsExactly("default");
      assertThat(folder).isEmptyDirectory();

      writer.write(database -> database.update(ADD_TEAM, "t", "sales"));

      assertThat(teams(reader)).containsExactly("default", "sales");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(workspace.state())))
          .isEqualTo("rwx------");
    }
  }

  @Test
  void aWriteThatFailsStoresNothing() {
    try (Store store = new Store(new Workspace(folder))) {
      assertThatThrownBy(
              () ->
                  store.write(
                      database ->
                          database.update(ADD_TEAM, "t", "sales")
                              + database.update(ADD_TEAM, "u", "sales")))
          .isInstanceOf(StoreException.class);

      assertThat(teams(store)).containsExactly("default");
    }
  }

  @Test
  void manyWritersCanMakeTheSameWorkspaceAtOnce() throws Exception {
    for (int round = 0; round < 10; round++) {
      Workspace workspace = new Workspace(folder.resolve("round " + round + " é?#%"));
      List<Callable<Integer>> writers =
          IntStream.range(0, 8)
              .<Callable<Integer>>mapToObj(
                  number ->
                      () -> {
                        try (Store store = new Store(workspace)) {
                          return store.write(
                              database -> database.update(ADD_TEAM, "t" + number, "team" + number));
                        }
                      })
              .toList();
      try (ExecutorService threads = Executors.newCachedThreadPool();
          Store store = new Store(workspace)) {
        for (Future<Integer> written : threads.invokeAll(writers)) {
          assertThat(written.get()).isOne();
        }
        assertThat(teams(store)).hasSize(9);
        assertThat(workspace.controlDatabase()).exists();
      }
    }
  }

  @Test
  void aWorkspaceOfALaterFormatIsLeftAlone() {
    try (Store store = new Store(new Workspace(folder))) {
      store.write(database -> database.update("PRAGMA user_version = 99"));
    }
    try (Store store = new Store(new Workspace(folder))) {
      assertThatThrownBy(() -> teams(store))
          .hasMessageContainingAll("format version 99", "Upgrade Weir");
    }
  }

  private static List<String> teams(Store store) {
    return store.read(
        database -> database.list(row -> row.getString(1), "SELECT name FROM teams ORDER BY name"));
  }
}
