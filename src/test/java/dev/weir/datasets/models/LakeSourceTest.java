package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.MEMBER;
import static dev.weir.datasets.models.TestProject.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.Role;
import dev.weir.table.Table;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeSourceTest {
  @TempDir Path folder;

  @Test
  void aDatasetReadsTheLakehouseForAnyoneAndAQueryOverModelsOnlyWithAGrant() throws Exception {
    try (TestProject project = new TestProject(folder)) {
      project.reset().write("pay.csv", "id,pay\n1,10\n2,20\n");
      load();
      project
          .write(
              "models/sources.yml",
              "sources: [{name: pay, lakehouse: staff, table: hr.pay}, {name: copy, lakehouse:"
                  + " staff, table: hr.pay, load_to_vdl: true}]")
          .write("seeds/open.csv", "id\n1\n")
          .write("models/builds/total.sql", "SELECT sum(pay) FROM {{ ref('pay') }}")
          .write(
              "models/federates/both.sql",
              "FROM {{ ref('total') }}, (SELECT count(*) FROM {{ ref('copy') }})")
          .write("models/federates/spelt.sql", "FROM vdl.copy")
          .build();
      Models models = project.load();
      Plan.Key before = models.plan("both", Map.of(), new Placeholders()).key();
      load("--append");

      assertThat(models.plan("both", Map.of(), new Placeholders()).key()).isNotEqualTo(before);
      assertThat(lines(project.run(MEMBER, "both", Map.of()))).containsExactly("60|2");
      assertThat(lines(query(models, MEMBER, "open"))).containsExactly("1");
      assertThat(lines(query(models, project.weir().user("rita", Role.READER).call(), "both")))
          .containsExactly("60|2");
      for (String model : List.of("pay", "copy", "total", "both", "spelt")) {
        assertThatThrownBy(() -> query(models, MEMBER, model)).hasMessageContaining("may not read");
      }
      assertThatThrownBy(() -> models.compile(MEMBER, "both", Map.of(), new Placeholders()))
          .hasMessageContaining("may not read");

      Models edited =
          project
              .write("models/sources.yml", "")
              .write("models/builds/total.sql", "SELECT 1")
              .write("models/builds/copy.sql", "SELECT 1")
              .load();
      assertThatThrownBy(() -> query(edited, MEMBER, "copy")).hasMessageContaining("may not read");
    }
  }

  private static Table query(Models models, Call call, String model)
      throws IOException, InterruptedException {
    return models.queryModels(call, "FROM \"" + model + "\"", Map.of(), new Placeholders());
  }

  private void load(String... flags) {

    Stream<String> command =
        Stream.of(
            "load",
            folder.resolve("pay.csv").toString(),
            "--database",
            "staff",
            "--table",
            "hr.pay",
            "-w",
            folder.toString());
    assertThat(WeirProcess.runHere(Stream.concat(command, Stream.of(flags)).toArray()).status())
        .isZero();
  }
}
