package dev.weir.lakehouse.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.testing.Agent;
import dev.weir.testing.Servers;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  @TempDir Path folder;

  private Storage s3() throws IOException {
    Workspace workspace = new Workspace(folder);
    Settings settings =
        Settings.read(
            Weir.declaredSettings(),
            Map.of("s3_endpoint", "http://127.0.0.1:" + Servers.freePorts(1).getFirst()),
            Map.of(),
            workspace);
    return new Storages(workspace, settings).open("db-1", Optional.of("s3://lake/weir/db-1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/t", "/../db-2/t", "/t/../../db-2", "/./t", "//t"})
  void aLocationThatOnlyLooksInsideIsNot(String rest) throws IOException {
    Storage s3 = s3();

    assertThat(List.of(s3, new LocalStorage(folder.resolve("db-1"))))
        .allSatisfy(
            storage -> {
              assertThat(storage.contains(storage.location() + "/t/data")).isTrue();
              assertThat(storage.contains(storage.location())).isFalse();
              assertThat(storage.contains(storage.location() + rest)).isFalse();
            });
    assertThatThrownBy(() -> s3.io().newInputFile(s3.location() + rest))
        .hasMessageContaining("lies outside");
  }

  @Test
  void aLinkToAnotherTableIsNotFollowed() throws IOException {
    Storage database = new LocalStorage(folder);
    Files.writeString(Files.createDirectory(folder.resolve("other")).resolve("file"), "theirs");
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("mine")).resolve("data"), folder.resolve("other"));
    Storage table = database.within(database.location() + "/mine");
    String linked = table.location() + "/data/file";

    assertThat(table.contains(linked)).isFalse();
    assertThatThrownBy(() -> table.io().newInputFile(linked)).hasMessageContaining("lies outside");
    assertThatThrownBy(() -> table.deleteUnder(linked)).hasMessageContaining("lies outside");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "a?", "${aws:userid}", "[a-z]", "a\\"})
  void noPolicyIsMadeForALocationThatCouldWidenIt(String name) {
    assertThatThrownBy(
            () ->
                SessionPolicy.of(
                    "arn:aws:iam::1:role/r",
                    new S3Location("lake", "db/" + name),
                    Storage.Access.READ))
        .hasMessageContaining("wildcard");
  }

  /// The pattern and the length are those of `sessionPolicyDocumentType` in the model of STS.
  @Test
  void aPolicyHasOnlyTheCharactersAndTheLengthThatStsTakes() {
    Function<String, String> policy =
        key ->
            SessionPolicy.of(
                "arn:aws:iam::1:role/r", new S3Location("lake", key), Storage.Access.WRITE);

    assertThat(policy.apply("db/заказы-😀")).matches("[\\x20-\\xFF]{1,2048}");
    assertThat(
            Json.MAPPER
                .readTree(policy.apply("db/заказы-😀"))
                .at("/Statement/0/Resource/0")
                .asString())
        .isEqualTo("arn:aws:s3:::lake/db/заказы-😀/*");
    assertThatThrownBy(() -> policy.apply("я".repeat(200))).hasMessageContaining("too long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lake/weir", "s3://Lake", "s3://lake/a*", "s3://lake/../x", "gs://lake"})
  void aStorageSettingThatCannotWorkStopsTheStart(String setting) {
    assertThatThrownBy(() -> new TestWeir(folder, Map.of("storage", setting)))
        .hasMessageContaining("must be s3://BUCKET");
  }

  @Test
  void aLocalDatabaseLoadsNothingOfAws() throws Exception {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "id\n1\n");
    WeirProcess.runHere("load", rows, "-w", folder, "--database", "local", "--table", "main.t");
    String id =
        Json.MAPPER
            .readTree(WeirProcess.runHere("call", "list_databases", "--json", "-w", folder).out())
            .at("/databases/0/id")
            .asString();
    List<String> command =
        new ArrayList<>(
            WeirProcess.command(
                "call",
                "preview_rows",
                Agent.json("{database: %s, namespace: ['main'], table: 't'}", id),
                "-w",
                folder));
    command.add(1, "-verbose:class");

    WeirProcess.Finished preview = WeirProcess.finish(new ProcessBuilder(command));

    assertThat(preview.status()).isZero();
    assertThat(preview.out().lines())
        .anyMatch(line -> line.contains("ParquetFooter"))
        .noneMatch(line -> line.contains("software.amazon"));
  }
}
