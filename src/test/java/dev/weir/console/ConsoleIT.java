package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.testing.Agent;
import dev.weir.testing.Company;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The console in a real Chromium.
@Timeout(300)
class ConsoleIT {
  private static final String HOSTILE = "<img src=x onerror=alert(1)>";

  @TempDir Path folder;

  @Test
  void theFirstAdministratorFollowsTheLinkAndLaterSeesWhatWasLoaded() throws Exception {
    Process server =
        new ProcessBuilder(WeirProcess.command("serve", "--port", 0, "-w", folder)).start();
    try {
      BufferedReader err = server.errorReader(StandardCharsets.UTF_8);
      URI link =
          URI.create(
              err.lines()
                  .filter(line -> line.contains("invitation="))
                  .findFirst()
                  .orElseThrow()
                  .strip());
      URI base = URI.create("http://" + link.getAuthority());
      Chromium.play("first-start", base, "{link: %s}", link.toString());

      Path file = Files.writeString(folder.resolve("sales.csv"), "town,amount\nAssen,10\n");
      assertThat(
              WeirProcess.runHere(
                      "load", file, "--database", "shop", "--table", "retail.sales", "-w", folder)
                  .status())
          .isZero();
      Chromium.play("keyboard", base, "{}");
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  @Test
  void aReaderBrowsesAsksRunsADatasetAndMapsAGridAndAllNamesStayText() throws Exception {
    writeProject();
    writeGrid();
    try (Company company =
        new Company(folder, Map.of("allow_path", folder.resolve("grids").toString()))) {
      company.load(
          "shop",
          "retail.stores",
          "store_id,town,region,%1$s\n1,%1$s,north,9007199254740993\n2,Breda,south,\n3,Emmen,north,1\n"
              .formatted(HOSTILE));
      ObjectNode model = Company.model().put("description", HOSTILE);
      company
          .owner()
          .ask(
              "publish_semantic_model",
              company.in("name: 'trade', entity_version: 1, model: %s"),
              model);
      company.weir().datasets().orElseThrow().build(Call.by(Caller.OWNER));
      Company.Person reader = company.member(Company.OWNERS, Role.READER);
      assertThat(reader.refusal("preview_rows", company.in("table: %s"), HOSTILE))
          .startsWith("not_found");

      Chromium.play(
          "explore",
          company.weir().address(),
          "{key: %s, hostile: %s}",
          reader.credential(),
          HOSTILE);
    }
  }

  @Test
  void anAdministratorManagesTeamsSharesAndKeys() throws Exception {
    try (Company company = new Company(folder)) {
      Company.Person administrator =
          company.user(List.of(new Teams.Seat(Company.OWNERS, Role.ADMIN)), true);

      Chromium.play(
          "manage",
          company.weir().address(),
          "{key: %s, hostile: %s}",
          administrator.credential(),
          HOSTILE);

      assertThat(administrator.isSignedIn()).isFalse();
    }
  }

  private void writeProject() throws IOException {
    write(
        "squirrels.yml",
        """
        project_variables: {name: bakery, major_version: 1}
        parameters:
          - type: SingleSelectParameter
            factory: CreateWithOptions
            arguments: {name: kind, label: Kind, all_options: [{id: bread, label: Bread}, {id: cake, label: Cake}]}
          - type: MultiSelectParameter
            factory: CreateWithOptions
            arguments:
              name: wares
              label: Items
              parent_name: kind
              all_options:
                - {id: rye, label: Rye, parent_option_ids: bread}
                - {id: tart, label: Tart, parent_option_ids: cake}
                - {id: odd, label: '%s', parent_option_ids: cake}
          - type: NumberParameter
            factory: CreateSimple
            arguments: {name: how_many, label: How many, min_value: 0, max_value: 500, default_value: 2}
        datasets:
          - {name: orders, label: Orders}
        """
            .formatted(HOSTILE));
    write(
        "models/federates/orders.sql",
        """
        SELECT concat_ws('+', {{ prms.wares.get_selected_labels_quoted_joined() }}) AS item, range + 1 AS loaves
        FROM range({{ prms.how_many.get_selected_value() | int }}) ORDER BY loaves
        """);
  }

  /// Two by two cells of a degree, and a plot over each row.
  private void writeGrid() throws IOException {
    write(
        "grids/depth.zarr/.zarray",
        Agent.json(
                "{zarr_format: 2, shape: [2, 2], chunks: [2, 2], dtype: '|u1', order: 'C',"
                    + " compressor: null, filters: null, fill_value: 0}")
            .toString());
    write(
        "grids/depth.zarr/.zattrs",
        Agent.json(
                "{_ARRAY_DIMENSIONS: ['lat', 'lon'], units: 'cm', 'proj:code': 'EPSG:4326',"
                    + " 'spatial:transform': [1, 0, 0, 0, -1, 2]}")
            .toString());
    Files.write(folder.resolve("grids/depth.zarr/0.0"), new byte[] {10, 20, 30, 50});
    write(
        "grids/plots.geojson",
        Agent.json(
                "{type: 'FeatureCollection', features: [%s, %s]}",
                plot(HOSTILE, 1), plot("south", 0))
            .toString());
  }

  private static JsonNode plot(String name, int south) {
    return Agent.json(
        "{type: 'Feature', properties: {name: %s}, geometry: {type: 'Polygon', coordinates: [[[0,"
            + " %s], [2, %s], [2, %s], [0, %s], [0, %s]]]}}",
        name, south, south, south + 1, south + 1, south);
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }
}
