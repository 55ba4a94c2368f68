package dev.weir.faults;

import dev.weir.catalog.IcebergApi;
import dev.weir.catalog.PlainFiles;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/// Writes to a table as Spark or PyIceberg would: its own files first, without syncing any.
final class OutsideEngine {
  private static final String COMMIT =
      """
      {requirements: [{type: 'assert-ref-snapshot-id', ref: 'main', 'snapshot-id': %s}],
       updates: [{action: 'add-snapshot', snapshot: %s},
         {action: 'set-snapshot-ref', 'ref-name': 'main', type: 'branch', 'snapshot-id': %s}]}
      """;

  private OutsideEngine() {}

  static String pathOf(Site site, String table) {
    return "/v1/" + site.idOf("shop") + "/namespaces/main/tables/" + table;
  }

  /// Writes a row for `orders` that has `number` twice, and returns the commit that adds it.
  static Request append(Site site, int number) throws IOException, SQLException {
    String uri = site.server().resolve(IcebergApi.PATH).toString();
    try (RESTCatalog catalog = new RESTCatalog()) {
      catalog.initialize(
          "weir",
          Map.of(
              "uri",
              uri,
              "warehouse",
              site.idOf("shop"),
              "io-impl",
              PlainFiles.class.getName(),
              "header.Authorization",
              "Bearer " + site.key));
      Table table = catalog.loadTable(TableIdentifier.of("main", "orders"));
      String location = table.location() + "/data/engine/" + number + ".parquet";
      Snapshot snapshot =
          table
              .newFastAppend()
              .appendFile(
                  DataFiles.builder(table.spec())
                      .withPath(location)
                      .withFileSizeInBytes(writeRow(Path.of(URI.create(location)), number))
                      .withRecordCount(1)
                      .build())
              .apply();
      return new Request.CatalogCall(
          "POST",
          pathOf(site, "orders"),
          Agent.json(
                  COMMIT,
                  snapshot.parentId(),
                  Json.MAPPER.readTree(SnapshotParser.toJson(snapshot)),
                  snapshot.snapshotId())
              .toString());
    }
  }

  private static long writeRow(Path file, int number) throws IOException, SQLException {
    Files.createDirectories(file.getParent());
    try (Connection duck = DuckDb.open(Map.of())) {
      DuckDb.execute(
          duck,
          Sql.of(
              "COPY (SELECT %s::BIGINT AS id, id AS amount) TO %s (FIELD_IDS {id: 1, amount: 2})",
              Sql.literal(Integer.toString(number)), Sql.literal(file.toString())));
    }
    return Files.size(file);
  }
}
