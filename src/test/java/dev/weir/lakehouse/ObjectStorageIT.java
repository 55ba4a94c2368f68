package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static dev.weir.lakehouse.Loader.Mode.REPLACE;
import static dev.weir.testing.SeaweedFs.BUCKET;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.config.Folders;
import dev.weir.lakehouse.load.Input;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.lakehouse.storage.Vended;
import dev.weir.testing.Relay;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Bucket;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Databases on a real S3 server.
class ObjectStorageIT {
  private final String prefix = UUID.randomUUID().toString();
  private final SeaweedFs s3 = SeaweedFs.shared();
  @AutoClose private final Relay relay = new Relay(s3.endpoint());
  @AutoClose private TestWeir weir;
  @TempDir Path folder;

  ObjectStorageIT() throws IOException {}

  /// Starts Weir anew, with these names and values of further settings.
  @CanIgnoreReturnValue
  private Sales start(String... more) {
    Map<String, String> settings = new HashMap<>(s3.settings(prefix));
    settings.put("s3_endpoint", relay.address().toString());
    for (int index = 0; index < more.length; index += 2) {
      settings.put(more[index], more[index + 1]);
    }
    if (weir != null) {
      weir.close();
    }
    weir = new TestWeir(folder, settings);
    return new Sales(weir, folder, "sales");
  }

  @Test
  void aDatabaseIsLoadedAskedAndDeletedOnS3() throws Exception {
    Sales sales = start();
    String id = sales.load("t", CREATE, 7, 9);
    sales.load("t", REPLACE, 1, 3);
    sales.load("t", APPEND, 3, 4);
    sales.publish(Caller.OWNER, "t");
    new Sales(weir, folder, "neighbour").load("t", CREATE, 1, 2);

    assertThat(sales.preview(weir.owner(), "t")).containsExactly("1|2", "2|4", "3|6");
    assertThat(weir.weir().workspace().warehouse()).isEmptyDirectory();
    assertThat(
            weir.owner()
                .ask("rename_database", "{database: %s, name: 'sales'}", id)
                .path("storageLocation")
                .asString())
        .isEqualTo("s3://lake/" + prefix + "/" + id);

    relay.set(Relay.Line.CUT);
    assertThat(sales.total(weir.owner(), "t")).as("from the cache").isEqualTo(12);
    assertThat(weir.owner().refusal("delete_database", "{database: %s, confirm_name: 'sales'}", id))
        .startsWith("storage_unavailable");
    assertThat(weir.owner().ask("list_databases", "{}").at("/databases/1/status").asString())
        .isEqualTo("deleting");

    relay.set(Relay.Line.OPEN);
    weir.owner().ask("delete_database", "{database: %s, confirm_name: 'sales'}", id);
    assertThat(s3.keys(prefix)).hasSize(4).noneMatch(key -> key.contains(id));
    assertThat(sales.copies()).isEmpty();
  }

  @Test
  void aRefreshWritesToS3OnlyIfTheRowsHaveChanged() throws Exception {
    Sales sales = start();
    sales.load("t", CREATE, 1, 3);
    Refresher refresher = new Refresher(weir.weir().lakehouse());
    Loader loader = new Loader(weir.weir().lakehouse(), weir.weir().temp());
    Refresher.Tracked table = refresher.tables(Caller.OWNER, Optional.empty()).getFirst();
    Path file = ((Input.File) table.input()).file();

    Files.writeString(file, "id,amount\r\n1,2\r\n2,4\r\n");
    assertThat(refresher.refresh(Call.by(Caller.OWNER), loader, table)).isEmpty();
    assertThat(s3.keys(prefix)).hasSize(4);

    Files.writeString(file, "id,amount\n5,6\n");
    assertThat(refresher.refresh(Call.by(Caller.OWNER), loader, table)).isPresent();
    assertThat(sales.preview(weir.owner(), "t")).containsExactly("5|6");
    assertThat(weir.weir().workspace().warehouse()).isEmptyDirectory();
  }

  @Test
  void aDatabaseCanHaveABucketOfItsOwn() throws Exception {
    Sales sales = start("storage", "s3://");
    String id =
        weir.owner()
            .ask("create_database", "{team: %s, name: 'sales'}", Membership.DEFAULT_TEAM)
            .path("bucket")
            .asString();
    sales.load("t", CREATE, 1, 2);

    assertThat(sales.preview(weir.owner(), "t")).containsExactly("1|2");
    assertThat(s3.admin().listBuckets().buckets()).map(Bucket::name).contains(id);
    weir.owner().ask("delete_database", "{database: %s, confirm_name: 'sales'}", id);
    assertThat(s3.admin().listBuckets().buckets()).map(Bucket::name).doesNotContain(id);
  }

  @Test
  void changingTheSettingMovesNothing() throws Exception {
    ProcessBuilder load =
        new ProcessBuilder(
            WeirProcess.command(
                "load",
                Files.writeString(folder.resolve("t.csv"), "id,amount\n1,2\n"),
                "-w",
                folder,
                "--database",
                "sales",
                "--table",
                "shop.t",
                "--storage",
                "s3://lake/" + prefix,
                "--s3-endpoint",
                s3.endpoint()));
    load.environment().putAll(SeaweedFs.ENVIRONMENT);
    assertThat(WeirProcess.finish(load).err()).isEmpty();
    Sales sales = start("storage", "");
    sales.load("t", APPEND, 2, 3);

    assertThat(sales.preview(weir.owner(), "t")).containsExactly("1|2", "2|4");
    assertThat(weir.weir().workspace().warehouse()).isEmptyDirectory();
  }

  @Test
  void concurrentLoadsLoseNothingAndLeaveNothing() throws Exception {
    Sales sales = start();
    Transfers.each(List.of("t", "u", "v"), 3, table -> sales.load(table, CREATE, 1, 2));
    Transfers.each(List.of(2, 3, 4), 3, id -> sales.load("t", APPEND, id, id + 1));

    assertThat(sales.preview(weir.owner(), "t"))
        .containsExactlyInAnyOrder("1|2", "2|4", "3|6", "4|8");
    assertThat(s3.keys(prefix)).as("data, manifest, list and metadata of each").hasSize(6 * 4);
  }

  @Test
  void deletesOfEveryKindAreApplied() throws Exception {
    try (Lake lake = new Lake(folder, s3.settings(prefix))) {
      weir = lake.weir;
      Table old = lake.create("old", 2, optional(1, "id", Types.LongType.get()));
      DataFile file = lake.append(old, "SELECT range AS id FROM range(4)", "id: 1");
      old.newRowDelta()
          .addDeletes(lake.positions(old, file, 1))
          .addDeletes(
              lake.deletes(old, "SELECT 2::BIGINT AS id", "id: 1").ofEqualityDeletes(1).build())
          .commit();
      Table large =
          lake.create(
              "large",
              3,
              optional(1, "id", Types.LongType.get()),
              optional(2, "noise", Types.LongType.get()));
      DataFile parts =
          lake.append(
              large,
              "SELECT range AS id, (hash(range) >> 1)::BIGINT AS noise FROM range(3000000)",
              "id: 1, noise: 2");
      large
          .newRowDelta()
          .addDeletes(
              lake.vector(large, parts, LongStream.range(0, 3_000_000).filter(row -> row % 3 != 1)))
          .commit();

      assertThat(lake.rows("old")).containsExactly("0", "3");
      assertThat(parts.fileSizeInBytes()).as("fetched in parts").isGreaterThan(32 << 20);
      assertThat(
              lake.scan(
                  "large",
                  Set.of("id", "noise"),
                  Expressions.alwaysTrue(),
                  "SELECT count(*), bool_and(id % 3 = 1 AND noise = hash(id) >> 1) FROM (%s)"))
          .containsExactly("1000000|true");
    }
  }

  @Test
  void aHandleFetchesAgainWhatWasEvictedSinceItsQuestion() throws Exception {
    Sales sales = start("storage_cache", "120KB");
    sales.load("t", CREATE, 0, 10_000);
    sales.load("other", CREATE, 0, 10_000);
    sales.publish(Caller.OWNER, "t");
    String handle =
        weir.owner()
            .ask(
                "query_semantic_model",
                sales.in("model: 't', metrics: ['total'], dimensions: [{field: 'sales.id'}]"))
            .path("table_handle")
            .asString();
    List<Path> before = sales.copies();
    sales.load("t", REPLACE, 0, 1);
    assertThat(sales.preview(weir.owner(), "other")).hasSize(20);
    assertThat(sales.copies()).hasSize(1).doesNotContainAnyElementsOf(before);

    assertThat(
            weir.owner().ask("run_sql", "{sql: %s}", "SELECT sum(total) FROM " + handle).toString())
        .contains("99990000");
  }

  @Test
  void aScanTooLargeForTheCacheIsRefusedUnlessAFilterNarrowsIt() throws Exception {
    Sales sales = start("storage_cache", "120KB");
    sales.load("t", CREATE, 0, 10_000);
    sales.load("t", APPEND, 10_000, 20_000);
    sales.publish(Caller.OWNER, "t");
    relay.set(Relay.Line.OPEN);

    assertThat(
            weir.owner()
                .refusal("query_semantic_model", sales.in("model: 't', metrics: ['total']")))
        .containsPattern("too_large.* read 1\\d\\d.\\d KB .* holds 120.0 KB")
        .contains("Add a filter", "storage_cache");
    assertThat(relay.sent()).doesNotContain(".parquet");
    assertThat(
            weir.owner()
                .ask(
                    "query_semantic_model",
                    sales.in(
                        "model: 't', metrics: ['total'], filters: [{field: 'sales.id', op: '=',"
                            + " value: 21}]"))
                .at("/rows/0/0")
                .asLong())
        .isEqualTo(42);
  }

  @Test
  void aDatasetsViewOfATableSurvivesItsEviction() throws Exception {
    Files.writeString(
        folder.resolve("squirrels.yml"),
        "project_variables: {name: shop, major_version: 1}\ndatasets: [{name: total}]\n");
    Files.createDirectories(folder.resolve("models/federates"));
    Files.writeString(
        folder.resolve("models/sources.yml"),
        "sources: [{name: sold, lakehouse: sales, table: shop.t}]");
    Files.writeString(
        folder.resolve("models/federates/total.sql"),
        "SELECT sum(amount) AS total FROM {{ ref('sold') }}");
    Sales sales = start();
    sales.load("t", CREATE, 0, 1000);
    assertThat(
            weir.owner()
                .ask("get_dataset_results_from_shop", "{dataset: 'total', parameters: '{}'}")
                .toString())
        .contains("999000");

    Folders.delete(sales.copies().getFirst());
    Files.writeString(
        folder.resolve("models/federates/total.sql"),
        "SELECT sum(amount) + 1 AS total FROM {{ ref('sold') }}");

    await()
        .untilAsserted(
            () ->
                assertThat(
                        weir.owner()
                            .ask(
                                "get_dataset_results_from_shop",
                                "{dataset: 'total', parameters: '{}'}")
                            .toString())
                    .contains("999001"));
  }

  @Test
  void anS3ThatIsDownOrSilentIsSaidToBe() throws Exception {
    start().load("t", CREATE, 1, 2);
    Sales sales = start("storage_timeout_seconds", "1");
    for (Relay.Line line : List.of(Relay.Line.CUT, Relay.Line.SILENT)) {
      relay.set(line);
      assertThat(weir.owner().refusal("preview_rows", sales.in("table: 't'")))
          .startsWith("storage_unavailable")
          .doesNotContain("127.0.0.1", "Exception");
    }
    relay.set(Relay.Line.CUT);
    assertThatThrownBy(() -> new Sales(weir, folder, "fresh").load("t", CREATE, 1, 2))
        .hasMessageContaining("not answering");
    assertThat(weir.owner().ask("list_databases", "{}").path("databases")).hasSize(1);
  }

  @Test
  void aSilentS3FailsEachOfManyCallsAndHoldsNothingAfterwards() throws Exception {
    start().load("t", CREATE, 1, 2);
    Sales sales = start("storage_timeout_seconds", "1", "query_wait_seconds", "1");
    awaitPreview(sales);
    Folders.delete(sales.copies().getFirst());
    relay.set(Relay.Line.SILENT);

    List<CompletableFuture<String>> calls =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> weir.owner().refusal("preview_rows", sales.in("table: 't'")),
                        Thread::startVirtualThread))
            .limit(16)
            .toList();

    assertThat(calls)
        .map(call -> call.join().split(":", 2)[0])
        .isSubsetOf("storage_unavailable", "busy")
        .contains("storage_unavailable");
    assertThat(weir.weir().engine().slots().busy()).isZero();
    relay.set(Relay.Line.OPEN);
    awaitPreview(sales);
  }

  /// On a busy machine, even a sound S3 may miss a short time-out.
  private void awaitPreview(Sales sales) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(sales.preview(weir.owner(), "t")).containsExactly("1|2"));
  }

  @Test
  void aCancelStopsAFetchThatWouldWaitForAnHour() throws Exception {
    Sales sales = start("storage_timeout_seconds", "3600", "call_timeout_seconds", "3600");
    sales.load("t", CREATE, 1, 2);
    assertThat(sales.preview(weir.owner(), "t")).hasSize(1);
    Folders.delete(sales.copies().getFirst());
    relay.set(Relay.Line.SILENT);
    FutureTask<String> call =
        new FutureTask<>(() -> weir.owner().refusal("preview_rows", sales.in("table: 't'")));
    Thread caller = Thread.ofPlatform().daemon().start(call);
    await().atMost(Duration.ofMinutes(1)).until(() -> relay.sent().contains(".parquet"));

    caller.interrupt();

    assertThat(call.get(1, TimeUnit.MINUTES)).startsWith("cancelled");
    assertThat(sales.copies()).isEmpty();
  }

  @Test
  void aFileThatWasChangedOrLostIsNamed() throws Exception {
    Sales sales = start();
    sales.load("t", CREATE, 1, 2);
    String key =
        s3.keys(prefix).stream()
            .filter(name -> name.endsWith(".parquet"))
            .findFirst()
            .orElseThrow();

    s3.admin().putObject(put -> put.bucket(BUCKET).key(key), RequestBody.fromString("other"));
    assertThat(weir.owner().refusal("preview_rows", sales.in("table: 't'")))
        .contains(".parquet' is not of the size");
    s3.admin().deleteObject(delete -> delete.bucket(BUCKET).key(key));
    assertThat(weir.owner().refusal("preview_rows", sales.in("table: 't'")))
        .contains(".parquet' is missing");
  }

  @Test
  void vendedCredentialsReachOneTableAndNoMore() throws Exception {
    Sales sales = start();
    String root = prefix + "/" + sales.load("t", CREATE, 1, 2);
    Storage storage = sales.open().storage();
    for (String table : List.of("orders", "orders2")) {
      s3.admin()
          .putObject(
              put -> put.bucket(BUCKET).key(root + "/" + table + "/data/a"),
              RequestBody.fromString(table));
    }
    Vended reading =
        storage.vend(storage.location() + "/orders", Storage.Access.READ, Caller.OWNER.id());
    S3Client reader = s3.client(reading.credentials());
    S3Client writer =
        s3.client(
            storage
                .vend(storage.location() + "/orders", Storage.Access.WRITE, Caller.OWNER.id())
                .credentials());

    assertThat(reading.credentials().values())
        .noneMatch(value -> value.contains(SeaweedFs.KEY) || value.contains(SeaweedFs.SECRET));
    assertThat(
            Instant.ofEpochMilli(
                Long.parseLong(reading.credentials().get("s3.session-token-expires-at-ms"))))
        .isBefore(Instant.now().plusSeconds(901));
    assertThat(
            reader
                .getObjectAsBytes(get -> get.bucket(BUCKET).key(root + "/orders/data/a"))
                .asUtf8String())
        .isEqualTo("orders");
    assertDenied(
        () ->
            reader.putObject(
                put -> put.bucket(BUCKET).key(root + "/orders/data/b"),
                RequestBody.fromString("x")));
    assertDenied(
        () -> reader.deleteObject(delete -> delete.bucket(BUCKET).key(root + "/orders/data/a")));
    assertDenied(() -> uploadInParts(reader, root + "/orders/data/b"));
    assertDenied(() -> uploadInParts(writer, root + "/orders2/data/b"));
    uploadInParts(writer, root + "/orders/data/b");
    for (S3Client client : List.of(reader, writer)) {
      assertThat(
              client
                  .listObjectsV2(list -> list.bucket(BUCKET).prefix(root + "/orders/"))
                  .contents())
          .hasSize(2);
      assertDenied(
          () -> client.getObjectAsBytes(get -> get.bucket(BUCKET).key(root + "/orders2/data/a")));
      assertDenied(
          () ->
              client.putObject(
                  put -> put.bucket(BUCKET).key(root + "/orders2/data/b"),
                  RequestBody.fromString("x")));
      assertDenied(() -> client.listObjectsV2(list -> list.bucket(BUCKET).prefix(root + "/")));
      assertDenied(() -> client.listObjectsV2(list -> list.bucket(BUCKET)));
      assertDenied(
          () -> client.listObjectsV2(list -> list.bucket(BUCKET).prefix(root + "/orders")));
    }
    for (String wider : List.of("", "/*", "/orders?", "/${x}")) {
      assertThatThrownBy(
              () ->
                  storage.vend(storage.location() + wider, Storage.Access.READ, Caller.OWNER.id()))
          .isInstanceOf(Refusal.class);
    }
  }

  @Test
  void withoutARoleClientsGetNoKeysAtAll() throws Exception {
    Sales sales = start("s3_client_role", "", "s3_client_endpoint", s3.endpoint().toString());
    sales.load("t", CREATE, 1, 2);
    Storage storage = sales.open().storage();

    Vended vended =
        storage.vend(storage.location() + "/orders", Storage.Access.WRITE, Caller.OWNER.id());

    assertThat(vended.credentials()).isEmpty();
    assertThat(vended.config()).containsEntry("s3.endpoint", s3.endpoint().toString());
  }

  /// As PyArrow writes every file.
  private static void uploadInParts(S3Client client, String key) {
    String upload =
        client.createMultipartUpload(create -> create.bucket(BUCKET).key(key)).uploadId();
    String tag =
        client
            .uploadPart(
                part -> part.bucket(BUCKET).key(key).uploadId(upload).partNumber(1),
                RequestBody.fromString("x"))
            .eTag();
    client.completeMultipartUpload(
        complete ->
            complete
                .bucket(BUCKET)
                .key(key)
                .uploadId(upload)
                .multipartUpload(parts -> parts.parts(part -> part.partNumber(1).eTag(tag))));
  }

  private static void assertDenied(ThrowingCallable request) {
    assertThatThrownBy(request)
        .isInstanceOfSatisfying(
            S3Exception.class, refusal -> assertThat(refusal.statusCode()).isEqualTo(403));
  }
}
