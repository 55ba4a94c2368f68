package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Partitioned tables as other engines leave them.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PartitionTest {
  private static final Schema ID_AND_PART =
      new Schema(
          optional(1, "id", Types.IntegerType.get()), optional(2, "part", Types.IntegerType.get()));
  private static final String IDS = "id: 1, part: 2";

  @AutoClose private Lake lake;

  @BeforeAll
  void open(@TempDir Path folder) throws SQLException {
    lake = new Lake(folder);
  }

  /// The specification hashes 34 to 2017239379, as an int and as a long.
  @Test
  void aBucketIsFoundAfterItsColumnWasWidened() throws Exception {
    Table table = lake.create("buckets", 2, ID_AND_PART, spec -> spec.bucket("part", 16));
    lake.append(table, "SELECT 1 AS id, 34 AS part", IDS, 2017239379 % 16);
    lake.append(table, "SELECT 2 AS id, NULL::INT AS part", IDS, (Object) null);
    table.updateSchema().updateColumn("part", Types.LongType.get()).commit();

    assertThat(ids("buckets", Expressions.in("part", 34L, 35L))).containsExactly("1");
    assertThat(ids("buckets", Expressions.greaterThan("part", 33L))).contains("1");
    assertThat(ids("buckets", Expressions.isNull("part"))).containsExactly("2");
  }

  @Test
  void hoursArePrunedOnBothSidesOfTheEpoch() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "part", Types.TimestampType.withZone()));
    Table table = lake.create("hours", 2, schema, spec -> spec.hour("part"));
    lake.append(table, "SELECT 1 AS id, TIMESTAMPTZ '1969-12-31 23:59:59Z' AS part", IDS, -1);
    lake.append(table, "SELECT 2 AS id, TIMESTAMPTZ '1970-01-01 05:00:00Z' AS part", IDS, 5);

    assertThat(ids("hours", Expressions.lessThan("part", "1970-01-01T05:00:00+00:00")))
        .containsExactly("1");
    assertThat(ids("hours", Expressions.equal("part", "1969-12-31T23:59:59+00:00")))
        .containsExactly("1");
    assertThat(ids("hours", Expressions.greaterThanOrEqual("part", "1970-01-01T07:00:00+02:00")))
        .containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void filesOutliveTheColumnTheyWerePartitionedBy(int version) throws Exception {
    String name = "version" + version;
    Table table = lake.create(name, version, ID_AND_PART, spec -> spec.identity("part"));
    lake.append(table, "SELECT 1 AS id, 7 AS part", IDS, 7);
    table.updateSpec().removeField("part").commit();
    lake.append(table, "SELECT 2 AS id, 8 AS part", IDS);
    assertThat(lake.rows(name)).containsExactlyInAnyOrder("1|7", "2|8");
    assertThat(ids(name, Expressions.equal("part", 8))).containsExactly("2");

    // Version 1 keeps a void field in the spec, which holds on to the column.
    if (version > 1) {
      table.updateSchema().deleteColumn("part").commit();
    }
    assertThat(ids(name, Expressions.lessThan("id", 5))).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void anUnpartitionedEqualityDeleteReachesEveryPartition() throws Exception {
    Table table = lake.create("global", 1, ID_AND_PART, spec -> spec.identity("part"));
    lake.append(table, "FROM (VALUES (1, 7), (2, 7)) AS t(id, part)", IDS, 7);
    table.updateProperties().set("format-version", "2").commit();
    lake.append(table, "FROM (VALUES (1, 8), (3, 8)) AS t(id, part)", IDS, 8);
    table.updateSpec().removeField("part").commit();
    table
        .newRowDelta()
        .addDeletes(lake.deletes(table, "SELECT 1 AS id", "id: 1").ofEqualityDeletes(1).build())
        .addRows(lake.data(table, "SELECT 1 AS id, 9 AS part", IDS))
        .commit();

    assertThat(lake.rows("global")).containsExactlyInAnyOrder("2|7", "3|8", "1|9");
  }

  private List<String> ids(String table, Expression pruning)
      throws IOException, InterruptedException {
    return lake.scan(table, Set.of("id"), pruning, "%s");
  }
}
