package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Two Weirs on one control database. All that they share here is small enough for its rows.
class SharedScratchTest {

  @TempDir private Path folder;

  @Test
  void aViewOverAFileKeepsItsRowsOnAnotherReplica() throws IOException {
    Files.writeString(
        folder.resolve("wells.geojson"),
        """
        {"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"name": "mill"},
          "geometry": {"type": "Point", "coordinates": [1, 2]}}]}
        """);
    Map<String, String> settings =
        Map.of(
            "shared_scratch",
            "s3://unused/scratch",
            "s3_endpoint",
            "http://127.0.0.1:1",
            "allow_path",
            folder.toString());
    try (TestWeir first = new TestWeir(folder, settings);
        TestWeir second = new TestWeir(folder, settings)) {
      Agent here = first.user("ana", Role.READER);
      Agent there = second.agent(here.call().caller(), Door.HTTP);

      here.ask(
          "run_sql",
          "{sql: %s}",
          "CREATE TEMP VIEW wells AS SELECT name FROM ST_Read('%s')"
              .formatted(folder.resolve("wells.geojson")));

      assertThat(there.ask("list_tables", "{}").findValuesAsString("table_name"))
          .containsExactly("wells");
      assertThat(there.ask("run_sql", "{sql: 'FROM wells'}").at("/rows/0/name").asString())
          .isEqualTo("mill");
    }
  }
}
