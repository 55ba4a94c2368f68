package dev.weir.grids;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Gate;
import dev.weir.access.GateSettings;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadableTreeTest {
  private static final Path SAMPLE = GridCasesTest.CASES.resolve("grids/data/three_bands.tif");
  private static final List<String> HIDDEN =
      List.of(
          "outside.tif",
          "data/.git/a.tif",
          "data/.weir/a.tif",
          "data/.env.tif",
          "data/.weir-tmp-1/a.tif",
          "data/weir-tmp-1/a.tif");

  @TempDir Path folder;
  @AutoClose private TestWeir weir;

  @BeforeEach
  void start() throws IOException {
    for (String name : Stream.concat(Stream.of("data/maps/a.tif"), HIDDEN.stream()).toList()) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.copy(SAMPLE, folder.resolve(name));
    }
    Files.createSymbolicLink(folder.resolve("data/in.tif"), Path.of("maps/a.tif"));
    Files.createSymbolicLink(folder.resolve("data/out.tif"), Path.of("../outside.tif"));
    Files.createSymbolicLink(folder.resolve("data/secret.tif"), Path.of(".git/a.tif"));
    Files.createSymbolicLink(folder.resolve("data/up"), Path.of(".."));
    new CountingZarr(2, 2, 2, "EPSG:4326", 0, 2, 1).write(folder.resolve("data/grid.zarr"));
    weir = new TestWeir(folder, Map.of("allow_path", "data"));
  }

  @Test
  void theHomeFolderIsReadableOnceItIsNamed() throws IOException {
    Path home = Path.of(System.getProperty("user.home"));
    Settings defaults = Settings.read(GateSettings.ALL, Map.of(), Map.of(), new Workspace(folder));

    assertThat(new Gate(new Workspace(home), defaults, Gate.Audience.OWNER).tree().real())
        .isEqualTo(home.toRealPath());
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/maps/a.tif", "maps/a.tif", "maps/../in.tif"})
  void aPathIsTriedAgainstTheWorkspaceAndThenTheTree(String path) {
    assertThat(
            weir.owner()
                .ask("describe_dataset", "{uri: %s}", path)
                .at("/metadata/0/array_shape")
                .asString())
        .isEqualTo("[3, 36, 44]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.tif",
        "../absent.tif",
        "out.tif",
        "up/outside.tif",
        "absent/../../outside.tif",
        "secret.tif",
        ".git/a.tif",
        ".GIT/a.tif",
        ".weir/a.tif",
        ".env.tif",
        "weir-tmp-1/a.tif",
        ".weir-tmp-1/a.tif",
        "weir.yml"
      })
  void whatIsOutsideOrPrivateIsRefused(String path) {
    assertThat(weir.owner().refusal("describe_dataset", "{uri: %s}", path)).startsWith("forbidden");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../../outside.tif", "broken"})
  void aChunkThatLinksAwayIsRefusedAndNotMissing(String target) throws IOException {
    Files.delete(folder.resolve("data/grid.zarr/c.0.0"));
    Files.createSymbolicLink(folder.resolve("data/grid.zarr/c.0.0"), Path.of(target));

    assertThat(weir.owner().refusal("read_region", "{uri: 'grid.zarr'}")).startsWith("forbidden");
  }

  @Test
  void aTreeThatIsMissingIsBlamedOnItsSetting() {
    try (TestWeir astray = new TestWeir(folder, Map.of("allow_path", "absent"))) {
      assertThat(astray.owner().refusal("list_files", "{}"))
          .contains("--allow-path", "starts at the workspace");
    }
  }

  @Test
  void onlyWhatCanBeReadIsListed() {
    assertThat(weir.owner().ask("list_files", "{}").findValuesAsString("path"))
        .containsExactly("grid.zarr", "in.tif", "maps/a.tif");
    assertThat(weir.owner().ask("list_files", "{search: 'MAPS'}").findValuesAsString("path"))
        .containsExactly("maps/a.tif");
    assertThat(weir.owner().ask("list_files", "{limit: 1}").get("truncated").asBoolean()).isTrue();
  }

  @Test
  void overHttpTheFilesOfADatasetsProjectAreNotRead() throws IOException {
    Files.copy(SAMPLE, Files.createDirectory(folder.resolve("seeds")).resolve("a.tif"));
    try (TestWeir wide = new TestWeir(folder, Map.of("allow_path", "."))) {
      Agent user = wide.agent(Caller.OWNER, Door.HTTP);
      assertThat(user.ask("describe_dataset", "{uri: 'seeds/a.tif'}").get("metadata")).hasSize(1);

      Files.writeString(folder.resolve("squirrels.yml"), "");
      assertThat(user.refusal("describe_dataset", "{uri: 'seeds/a.tif'}")).startsWith("forbidden");
      assertThat(user.ask("describe_dataset", "{uri: 'outside.tif'}").get("metadata")).hasSize(1);
    }
  }

  @Test
  void overHttpNoFileIsReadUnlessATreeIsNamed() {
    try (TestWeir unnamed = new TestWeir(folder)) {
      assertThat(
              unnamed
                  .agent(Caller.OWNER, Door.HTTP)
                  .refusal("describe_dataset", "{uri: 'outside.tif'}"))
          .contains("reads no local files");
      assertThat(
              unnamed
                  .agent(Caller.OWNER, Door.STDIO)
                  .ask("describe_dataset", "{uri: 'outside.tif'}")
                  .get("metadata"))
          .hasSize(1);
    }
  }
}
