package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Tables as other engines leave them.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScanTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Type TEXT = Types.StringType.get();

  @AutoClose private Lake lake;

  @BeforeAll
  void open(@TempDir Path folder) throws SQLException {
    lake = new Lake(folder);
  }

  @Test
  void columnsFollowTheirIdsThroughEveryChange() throws Exception {
    Table table =
        lake.create(
            "evolved",
            3,
            optional(1, "a", INT),
            optional(2, "b", TEXT),
            optional(3, "c", TEXT),
            optional(4, "d", DecimalType.of(4, 2)));
    lake.append(
        table,
        "SELECT 1 AS a, 'bee' AS b, 'old' AS c, 1.25::DECIMAL(4,2) AS d",
        "a: 1, b: 2, c: 3, d: 4");
    long first = table.currentSnapshot().snapshotId();
    table.updateSchema().renameColumn("a", "b").renameColumn("b", "a").deleteColumn("c").commit();
    table
        .updateSchema()
        .updateColumn("b", Types.LongType.get())
        .updateColumn("d", DecimalType.of(20, 2))
        .addColumn("c", TEXT)
        .addColumn("e", TEXT, Literal.of("it's"))
        .commit();
    lake.append(
        table, "SELECT 5000000000 AS b, 'new' AS c, NULL::VARCHAR AS e", "b: 1, c: 5, e: 6");

    assertThat(lake.rows("evolved"))
        .containsExactly("1|bee|1.25|NULL|it's", "5000000000|NULL|NULL|new|NULL");
    JsonNode then =
        lake.weir
            .owner()
            .ask(
                "preview_rows",
                "{database: %s, namespace: ['main'], table: 'evolved', snapshot_id: %s}",
                lake.id,
                "" + first);
    assertThat(then.path("columns")).isEqualTo(Agent.json("['a', 'b', 'c', 'd']"));
    assertThat(Lake.lines(then)).containsExactly("1|bee|old|1.25");
  }

  @Test
  void nestedMembersFollowTheirIdsToo() throws Exception {
    Table table =
        lake.create(
            "nested",
            2,
            optional(1, "s", StructType.of(optional(4, "x", INT), optional(5, "y", TEXT))),
            optional(2, "l", ListType.ofOptional(6, StructType.of(optional(7, "p", INT)))),
            optional(
                3, "m", MapType.ofOptional(8, 9, TEXT, StructType.of(optional(10, "v", INT)))));
    lake.append(
        table,
        "FROM (VALUES ({x: 1, y: 'old'}, [{p: 2}, NULL], MAP {'k': {v: 3}}), (NULL, NULL, NULL),"
            + " ({x: NULL, y: NULL}, [], MAP {})) t(s, l, m)",
        """
        s: {__duckdb_field_id: 1, x: 4, y: 5}, l: {__duckdb_field_id: 2, element: {__duckdb_field_id: 6, p: 7}},
        m: {__duckdb_field_id: 3, key: 8, value: {__duckdb_field_id: 9, v: 10}}\
        """);
    table
        .updateSchema()
        .renameColumn("s.x", "z")
        .deleteColumn("s.y")
        .renameColumn("l.element.p", "q")
        .addColumn("m.value", "w", INT)
        .commit();
    table.updateSchema().addColumn("s", "y", TEXT).commit();

    assertThat(lake.rows("nested").stream().map(row -> row.replace("\"", "")))
        .containsExactly(
            "{z:1,y:null}|[{q:2},null]|{k:{v:3,w:null}}",
            "NULL|NULL|NULL",
            "{z:null,y:null}|[]|{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          boolean; true; true
          long; 9007199254740993; 9007199254740993
          float; 1.5::FLOAT; 1.5
          double; 0.1::DOUBLE; 0.1
          decimal(38,2); 123456789012345678901234.50::DECIMAL(38,2); 123456789012345678901234.50
          date; DATE '1969-12-31'; 1969-12-31
          time; TIME '10:11:12.000013'; 10:11:12.000013
          timestamp; TIMESTAMP '2024-01-02 03:04:05'; 2024-01-02T03:04:05
          timestamptz; TIMESTAMPTZ '2024-01-02 03:04:05+01'; 2024-01-02T02:04:05Z
          timestamp_ns; '2024-01-02 03:04:05.000000001'::TIMESTAMP_NS; 2024-01-02T03:04:05.000000001
          timestamptz_ns; '2024-01-02 03:04:05.000000001+01'::TIMESTAMPTZ_NS; 2024-01-02T02:04:05.000000001Z
          timestamptz_ns; 'infinity'::TIMESTAMPTZ_NS; infinity
          string; encode('é'); é
          uuid; '00000000-0000-4000-8000-0000000000ab'::UUID; 00000000-0000-4000-8000-0000000000ab
          fixed[2]; 'ab'::BLOB; 0x6162
          binary; 'ab'::BLOB; 0x6162
          geometry; 'POINT (1 2)'::GEOMETRY; POINT (1 2)
          geography; st_aswkb('POINT (1 2)'::GEOMETRY); POINT (1 2)
          variant; 42::VARIANT; 42
          unknown; 1; NULL
          """)
  void everyTypeIsRead(String type, String value, String expected) throws Exception {
    String name = "of_" + (type + expected).replaceAll("\\W", "");
    lake.append(
        lake.create(name, 3, optional(1, "v", Types.fromTypeName(type))),
        "SELECT " + value + " AS v",
        "v: 1");

    assertThat(lake.rows(name)).containsExactly(expected);
  }

  @Test
  void instantsKeepTheirNanoseconds() throws Exception {
    Table table = lake.create("nanos", 3, optional(1, "v", Types.TimestampNanoType.withZone()));
    lake.append(table, "SELECT '1970-01-01 01:00:00.000000007+01'::TIMESTAMPTZ_NS AS v", "v: 1");

    assertThat(
            lake.scan(
                "nanos", Set.of("v"), Expressions.alwaysTrue(), "SELECT epoch_ns(v) FROM (%s)"))
        .containsExactly("7");
  }

  @Test
  void importedFilesNeedANameMappingAndTakeIdentityValuesFromTheirPartition() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "id", INT),
            optional(2, "day", Types.DateType.get()),
            optional(3, "tags", ListType.ofOptional(4, TEXT)));
    Table table = lake.create("imported", 2, schema, spec -> spec.identity("day"));
    lake.append(table, "SELECT ['x'] AS tags, 1 AS id", "", -1);
    lake.append(table, "SELECT ['y'] AS tags, 2 AS id", "", (Object) null);
    assertThat(lake.refusal("imported")).contains("no field ids", "schema.name-mapping.default");

    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    table.updateSchema().renameColumn("id", "key").commit();

    assertThat(lake.rows("imported")).containsExactly("1|1969-12-31|[\"x\"]", "2|NULL|[\"y\"]");
  }

  @Test
  void eachFileIsPrunedByTheSpecItWasWrittenWith() throws Exception {
    Table table =
        lake.create(
            "pruned",
            2,
            new Schema(optional(1, "day", Types.DateType.get()), optional(2, "code", TEXT)),
            spec -> spec.year("day"));
    lake.append(table, "SELECT DATE '1970-06-01' AS day, 'aa' AS code", "day: 1, code: 2", 0);
    lake.append(table, "SELECT DATE '1971-06-01' AS day, 'ab' AS code", "day: 1, code: 2", 1);
    table.updateSpec().removeField("day_year").addField(Expressions.truncate("code", 1)).commit();
    lake.append(table, "SELECT DATE '1970-06-01' AS day, 'bb' AS code", "day: 1, code: 2", "b");

    assertThat(
            lake.scan("pruned", Set.of("code"), Expressions.greaterThan("day", "1971-01-01"), "%s"))
        .containsExactly("ab", "bb");
    assertThat(lake.scan("pruned", Set.of("code"), Expressions.equal("code", "aa"), "%s"))
        .containsExactly("aa", "ab");
    assertThat(lake.scan("pruned", Set.of(), Expressions.alwaysTrue(), "SELECT count(*) FROM (%s)"))
        .containsExactly("3");
    assertThat(lake.scan("pruned", Set.of("code"), Expressions.alwaysFalse(), "%s")).isEmpty();
  }

  @Test
  void anEqualityDeleteOutlivesItsColumn() throws Exception {
    Table table =
        lake.create(
            "dropped",
            2,
            optional(1, "id", INT),
            optional(2, "s", StructType.of(optional(3, "key", INT))));
    String ids = "s: {__duckdb_field_id: 2, key: 3}";
    lake.append(
        table, "SELECT range::INT AS id, {key: range::INT} AS s FROM range(3)", "id: 1, " + ids);
    table
        .newRowDelta()
        .addDeletes(lake.deletes(table, "SELECT {key: 1} AS s", ids).ofEqualityDeletes(3).build())
        .commit();
    table.updateSchema().deleteColumn("s").commit();

    assertThat(lake.rows("dropped")).containsExactlyInAnyOrder("0", "2");
  }

  @Test
  void columnsMayBeNamedLikeTheEnginesOwn() throws Exception {
    Table table =
        lake.create(
            "namesakes", 2, optional(1, "file_index", INT), optional(2, "file_row_number", INT));
    DataFile file =
        lake.append(
            table,
            "FROM (VALUES (5, 1), (6, 0)) AS t(file_index, file_row_number)",
            "file_index: 1, file_row_number: 2");
    table.newRowDelta().addDeletes(lake.positions(table, file, 0)).commit();

    assertThat(lake.rows("namesakes")).containsExactly("6|0");
  }

  @Test
  void aLargeDeletionVectorIsApplied() throws Exception {
    Table table = lake.create("large", 3, optional(1, "id", Types.LongType.get()));
    DataFile file = lake.append(table, "SELECT range AS id FROM range(900000)", "id: 1");
    table
        .newRowDelta()
        .addDeletes(
            lake.vector(table, file, LongStream.range(0, 900_000).filter(row -> row % 3 != 1)))
        .commit();

    assertThat(
            lake.scan(
                "large",
                Set.of("id"),
                Expressions.alwaysTrue(),
                "SELECT count(*), min(id % 3), max(id % 3) FROM (%s)"))
        .containsExactly("300000|1|1");
  }

  private record Row(int id, int part, @Nullable Integer key, DataFile file, long position) {}

  /// The oracle is a list of the rows that live, to which each commit is applied as it happens.
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void anyHistoryOfDeletesGivesTheRowsThatAreLeft(int seed) throws Exception {
    Random random = new Random(seed);
    String name = "history" + seed;
    Table table =
        lake.create(
            name,
            2 + seed % 2,
            new Schema(optional(1, "id", INT), optional(2, "part", INT), optional(3, "k", INT)),
            spec -> spec.identity("part"));
    List<Row> live = new ArrayList<>();
    Set<DataFile> withVector = new HashSet<>();
    Supplier<@Nullable Integer> anyKey = () -> random.nextInt(4) == 0 ? null : random.nextInt(3);
    for (int step = 0; step < 10; step++) {
      int part = random.nextInt(2);
      RowDelta commit = table.newRowDelta();
      if (random.nextInt(3) == 0) {
        Integer key = anyKey.get();
        commit.addDeletes(
            lake.deletes(table, "SELECT %s::INT AS k".formatted(key), "k: 3", part)
                .ofEqualityDeletes(3)
                .build());
        live.removeIf(row -> row.part == part && Objects.equals(row.key, key));
      }
      int first = step * 10;
      List<@Nullable Integer> keys =
          Arrays.asList(anyKey.get(), anyKey.get(), anyKey.get(), anyKey.get());
      DataFile file =
          lake.data(
              table,
              "SELECT (%d + range)::INT AS id, %d AS part, %s[range + 1]::INT AS k FROM range(4)"
                  .formatted(first, part, keys),
              "id: 1, part: 2, k: 3",
              part);
      commit.addRows(file);
      IntStream.range(0, 4)
          .forEach(
              position ->
                  live.add(new Row(first + position, part, keys.get(position), file, position)));
      Row victim = live.get(random.nextInt(live.size()));
      if (seed % 2 == 0 || withVector.add(victim.file)) {
        commit.addDeletes(
            seed % 2 == 0
                ? lake.positions(table, victim.file, victim.position, victim.part)
                : lake.vector(table, victim.file, LongStream.of(victim.position)));
        live.remove(victim);
      }
      commit.commit();
    }

    assertThat(lake.rows(name))
        .containsExactlyInAnyOrderElementsOf(
            live.stream()
                .map(row -> row.id + "|" + row.part + "|" + (row.key == null ? "NULL" : row.key))
                .toList());
    assertThat(lake.scan(name, Set.of(), Expressions.equal("part", 1), "SELECT count(*) FROM (%s)"))
        .containsExactly("" + live.stream().filter(row -> row.part == 1).count());
  }

  @Test
  void whatCannotBeReadRightIsRefusedByName() throws Exception {
    assertThat(refusalOf("orc", file -> file.withFormat(FileFormat.ORC))).contains("ORC");
    assertThat(refusalOf("avro", file -> file.withFormat(FileFormat.AVRO))).contains("AVRO");
    assertThat(refusalOf("sealed", file -> file.withEncryptionKeyMetadata(ByteBuffer.allocate(4))))
        .contains("encrypted");
    assertThat(
            refusalOf(
                "astray",
                file -> file.withPath(lake.weir.weir().workspace().root() + "/other.parquet")))
        .contains("outside its table's location");

    Table table = lake.create("misfit", 2, optional(1, "id", INT));
    DataFile file = lake.append(table, "SELECT 1.5::DOUBLE AS id", "id: 1");
    assertThat(lake.refusal("misfit")).contains("'id' as DOUBLE");

    table.newDelete().deleteFile(file).commit();
    Files.writeString(Path.of(lake.append(table, "SELECT 1 AS id", "id: 1").location()), "PAR1");
    assertThat(lake.refusal("misfit")).contains("cut short");

    Path metadata =
        Path.of(
            ((BaseTable) lake.create("future", 2, optional(1, "id", INT)))
                .operations()
                .current()
                .metadataFileLocation());
    Files.writeString(metadata, Files.readString(metadata).replace("\"int\"", "\"quaternion\""));
    assertThat(lake.refusal("future")).contains("quaternion");
  }

  private String refusalOf(String name, UnaryOperator<DataFiles.Builder> change) throws Exception {
    Table table = lake.create(name, 2, optional(1, "id", INT));
    DataFile plain = lake.data(table, "SELECT 1 AS id", "id: 1");
    table
        .newAppend()
        .appendFile(change.apply(DataFiles.builder(table.spec()).copy(plain)).build())
        .commit();
    return lake.refusal(name);
  }
}
