package bench;

import dev.weir.access.AccessLevel;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.Database;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// A workspace with some of everything, which all grows with `scale`. 10 is a usual size.
record Estate(int scale) {
  private static final int ROWS_PER_FILE = 200;
  private static final Schema EVENTS =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "day", Types.DateType.get()),
          Types.NestedField.optional(3, "shop", Types.LongType.get()),
          Types.NestedField.optional(4, "amount", Types.LongType.get()));

  private static final String MODEL =
      """
      {"description": "Events.", "ai_context": "Time, grain, missing values, owner, refresh, classification.",
       "datasets": [
        {"name": "EVENT", "source": "l.main.events", "description": "d",
         "fields": [{"name": "id", "expression": "id"}, {"name": "day", "expression": "day"}]},
        {"name": "SHOP", "source": "l.main.shops", "description": "d", "primary_key": ["id"],
         "fields": [{"name": "name", "expression": "name"}, {"name": "region", "expression": "region"}]}],
       "relationships": [{"name": "at_shop", "from": "EVENT", "to": "SHOP", "from_columns": ["shop"], "to_columns": ["id"]}]}
      """;

  private static final String PROJECT =
      """
      project_variables: {name: wide, major_version: 1}
      parameters:
        - type: SingleSelectParameter
          factory: CreateFromSource
          arguments:
            name: region
            label: Region
            data_source: {source: seeds, table_or_query: shops, id_col: region, options_col: region}
        - type: MultiSelectParameter
          factory: CreateFromSource
          arguments:
            name: shops
            label: Shops
            data_source: {source: seeds, table_or_query: shops, id_col: id, options_col: name}
        - type: MultiSelectParameter
          factory: CreateFromSource
          arguments:
            name: nearby
            label: Shops in the region
            parent_name: region
            data_source: {source: seeds, table_or_query: shops, id_col: id, options_col: name, parent_id_col: region}
      datasets: [{name: picked}]
      """;

  int files() {
    return 50 * scale;
  }

  int metrics() {
    return Math.ceilDiv(5 * scale, 2);
  }

  int options() {
    return 500 * scale;
  }

  int users() {
    return 10 * scale;
  }

  int rows() {
    return 10_000 * scale;
  }

  @Override
  public String toString() {
    return "%,d files, %d metrics, %,d options, %,d users, %,d rows in a handle and cells in a grid"
        .formatted(files(), metrics(), options(), users(), rows());
  }

  /// Returns the tour's variables for each round.
  List<Map<String, String>> fill(Site site, int rounds) throws Exception {
    Path folder = site.folder();
    site.weir("load", writeProject(folder), "--database", "wide", "--table", "main.shops");
    Workspace workspace = new Workspace(folder);
    List<Map<String, String>> variables = new ArrayList<>();
    try (Weir weir =
        new Weir(
            workspace, Settings.read(Weir.declaredSettings(), Map.of(), Map.of(), workspace))) {
      Database database = weir.lakehouse().named(Caller.OWNER, "wide");
      writeEvents(weir, database);
      Users users = new Users(weir.store());
      List<Caller.User> people =
          IntStream.range(0, users()).mapToObj(index -> users.add(reader("user" + index))).toList();
      Map<String, String> fixed = variables(database.id(), writeGrid(folder));
      for (int round = 0; round < rounds; round++) {
        Map<String, String> own = new HashMap<>(fixed);
        own.put("round", Integer.toString(round));
        own.put("person", people.get(round).id());
        own.put("service", users.addService(reader("service" + round)).id());
        own.put("model", model("copy" + round));
        variables.add(own);
      }
    }
    Path model = Files.writeString(folder.resolve("model.yaml"), model("events"));
    site.weir("publish", model, "--database", "wide", "--namespace", "main");
    return variables;
  }

  private Map<String, String> variables(String database, Path grid) {
    return Map.of(
        "database",
        database,
        "place",
        "\"database\": \"%s\", \"namespace\": [\"main\"]".formatted(database),
        "team",
        Membership.DEFAULT_TEAM,
        "rows",
        Integer.toString(rows()),
        "grid",
        grid.toString(),
        "schema",
        SchemaParser.toJson(EVENTS),
        "project",
        "/api/squirrels/v0/project/wide/v1",
        "auth",
        "/api/squirrels/v0/auth",
        "catalog",
        "/iceberg/v1/" + database);
  }

  private static Users.NewUser reader(String name) {
    return new Users.NewUser(name, Role.READER, AccessLevel.MEMBER, false);
  }

  private String model(String name) {
    ObjectNode model = ((ObjectNode) Json.MAPPER.readTree(MODEL)).put("name", name);
    ArrayNode metrics = model.putArray("metrics");
    for (int index = 0; index < metrics(); index++) {
      metrics
          .addObject()
          .put("name", "m" + index)
          .put("description", "The amounts over %d. Unit: euro.".formatted(index))
          .put(
              "expression",
              "SUM(CASE WHEN EVENT.amount > %d THEN EVENT.amount END)".formatted(index));
    }
    return model.toString();
  }

  /// Returns the seed of shops.
  private Path writeProject(Path folder) throws IOException {
    Files.writeString(folder.resolve("squirrels.yml"), PROJECT);
    Files.writeString(
        Files.createDirectories(folder.resolve("models/federates")).resolve("picked.sql"),
        "FROM {{ ref('shops') }} WHERE id IN ({{ prms.shops.get_selected_ids_joined() }})");
    return Files.writeString(
        Files.createDirectories(folder.resolve("seeds")).resolve("shops.csv"),
        IntStream.range(0, options())
            .mapToObj(id -> "%d,Shop %d,r%d\n".formatted(id, id, id % 25))
            .collect(Collectors.joining("", "id,name,region\n", "")));
  }

  private Path writeGrid(Path folder) throws IOException {
    int side = (int) Math.sqrt(rows());
    Path array = Files.createDirectories(folder.resolve("grids/noise.zarr"));
    byte[] cells = new byte[side * side * Short.BYTES];
    new Random(1).nextBytes(cells);
    Files.write(array.resolve("0.0"), cells);
    Files.writeString(
        array.resolve(".zarray"),
        Site.json(
                """
                {"zarr_format": 2, "shape": [%1$d, %1$d], "chunks": [%1$d, %1$d], "dtype": "<i2",
                 "order": "C", "compressor": null, "filters": null, "fill_value": -1}
                """,
                side)
            .toString());
    Files.writeString(
        array.resolve(".zattrs"),
        Site.json(
                """
                {"_ARRAY_DIMENSIONS": ["lat", "lon"], "proj:code": "EPSG:4326",
                 "spatial:transform": [%1$f, 0, 0, 0, -%1$f, 10]}
                """,
                10.0 / side)
            .toString());
    return array;
  }

  /// A file a day, as another engine would have written them: through Iceberg's own library.
  private void writeEvents(Weir weir, Database database) throws IOException, SQLException {
    try (JdbcCatalog catalog = new JdbcCatalog(_ -> database.storage().io(), null, false);
        Connection duckdb = DuckDb.open(Map.of())) {
      catalog.initialize(
          database.id(),
          Map.of(
              "uri", weir.store().jdbcUrl(),
              "warehouse", database.storage().location().replace("file://", ""),
              "jdbc.schema-version", "V1"));
      Table table =
          catalog.createTable(
              TableIdentifier.of("main", "events"),
              EVENTS,
              PartitionSpec.builderFor(EVENTS).identity("day").build());
      Path data = Files.createDirectories(Path.of(table.location(), "data"));
      AppendFiles append = table.newAppend();
      for (int index = 0; index < files(); index++) {
        LocalDate day = LocalDate.of(2010, 1, 1).plusDays(index);
        Path file = data.resolve(day + ".parquet");
        DuckDb.execute(
            duckdb,
            new Sql(
                """
                COPY (SELECT range AS id, DATE '%s' AS day, range %% %d AS shop, range * 7919 %% 1000 AS amount
                  FROM range(%d, %d)) TO '%s' (FIELD_IDS {id: 1, day: 2, shop: 3, amount: 4})
                """
                    .formatted(
                        day, options(), index * ROWS_PER_FILE, (index + 1) * ROWS_PER_FILE, file),
                List.of()));
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(ROWS_PER_FILE)
                .withPartitionPath("day=" + day)
                .build());
      }
      append.commit();
    }
  }
}
