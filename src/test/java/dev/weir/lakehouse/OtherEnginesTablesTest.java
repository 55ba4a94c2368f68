package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What Iceberg's specification allows a table, and no load of Weir's makes.
class OtherEnginesTablesTest {
  private static final Type INT = Types.IntegerType.get();

  @AutoClose private static Desk desk;

  @BeforeAll
  static void open(@TempDir Path folder) throws SQLException {
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed[4]", "unknown", "variant"})
  void nothingIsAppendedInATypeThatWouldBeWrittenOtherwise(String type) throws SQLException {
    String name = type.replaceAll("\\W", "");
    desk.lake.create(name, 3, optional(1, "v", Types.fromTypeName(type)));

    assertThat(append(name, "'ab'").err()).contains("does not write the type " + type);
  }

  @Test
  void aRequiredMemberIsRequiredAtAnyDepthWhereItsParentIsThere() throws SQLException {
    Type item = Types.StructType.of(required(5, "x", INT));
    desk.lake.create(
        "nested",
        2,
        optional(
            1,
            "v",
            Types.MapType.ofOptional(
                2, 3, Types.StringType.get(), Types.ListType.ofOptional(4, item))));

    assertThat(append("nested", "MAP {'k': [{x: 1}, {x: NULL}]}").err())
        .contains("requires a value in a part of 'v'");
    assertThat(append("nested", "MAP {'k': [{x: 1}, NULL], 'none': NULL}").status()).isZero();
  }

  /// The limits on a scan, and the choice of its engine, go by this count.
  @Test
  void rowsAreCountedWhereTheSnapshotHasNoTotal() throws Exception {
    Table table = desk.lake.create("untotalled", 2, optional(1, "v", INT));
    desk.lake.append(table, "SELECT range::INT AS v FROM range(7)", "v: 1");
    Path metadata =
        Path.of(((HasTableOperations) table).operations().current().metadataFileLocation());
    Files.writeString(metadata, Files.readString(metadata).replace("total-records", "other"));

    assertThat(
            desk.lake
                .weir
                .weir()
                .lakehouse()
                .named(Caller.OWNER, "lake")
                .requireTable(TableName.parse("main.untotalled"))
                .rowCount())
        .isEqualTo(7);
  }

  private static WeirProcess.Finished append(String table, String value) throws SQLException {
    Path file = desk.folder.resolve(table + ".parquet");
    desk.lake.write(file, "SELECT " + value + " AS v", "");
    return desk.run("load", file, "--database=lake", "--table=main." + table, "--append");
  }
}
