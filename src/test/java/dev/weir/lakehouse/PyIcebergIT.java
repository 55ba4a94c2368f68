package dev.weir.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Real PyIceberg and Weir share one catalog, and each reads what the other wrote.
class PyIcebergIT {
  private static final String PYTHON =
      System.getenv().getOrDefault("WEIR_TEST_PYTHON", "/opt/weir-pyiceberg/bin/python");
  private static final String SCRIPT =
      """
      import decimal, sys
      import pyarrow as pa, pyarrow.parquet as pq
      from pyiceberg.catalog.sql import SqlCatalog

      database, state = sys.argv[1:]
      home = f"{state}/warehouse/{database}"
      catalog = SqlCatalog(database, uri=f"sqlite:///{state}/control.db", warehouse=f"file://{home}")
      ours = catalog.load_table("main.loaded").scan(row_filter="day >= '2024-02-01' and name = 'Zoë'")
      for row in ours.to_arrow().to_pylist():
          print(*row.values(), sep="|")

      rows = pa.table({
          "id": pa.array([1, 2, 3], pa.int32()),
          "city": ["Den Haag", "a/b", None],
          "sum": [decimal.Decimal("1.50")] * 3,
          "points": [[{"x": 1}], [], None]})
      theirs = catalog.create_table("main.written", rows.schema)
      theirs.update_spec().add_identity("city").commit()
      theirs.append(rows)
      theirs.delete("id = 2")
      theirs.update_schema().rename_column("id", "key").rename_column("points.x", "y").commit()
      print(theirs.scan(row_filter="key = 3").to_arrow()["points"].to_pylist())

      added = catalog.create_table("main.added", rows.schema)
      plain = added.location().removeprefix("file://") + "/plain.parquet"
      pq.write_table(rows, plain)
      added.add_files([plain])
      """;

  @Test
  void eachReadsTheOther(@TempDir Path folder) throws Exception {
    try (Lake lake = new Lake(folder)) {
      Path file =
          Files.writeString(
              folder.resolve("in.csv"),
"""
day,name,sum,at
2024-01-01,Al,1.5,
2024-02-01,Zoë,2.25,2024-02-01T10:00:00+01:00
""");
      assertThat(
              WeirProcess.runHere(
                      "load", "-w", folder, file, "--database", "lake", "--table", "main.loaded")
                  .err())
          .isEmpty();

      WeirProcess.Finished python =
          WeirProcess.finish(
              new ProcessBuilder(
                  PYTHON,
                  "-X",
                  "utf8",
                  "-c",
                  SCRIPT,
                  lake.id,
                  lake.weir.weir().workspace().state().toString()));

      assertThat(python.status()).as(python.err()).isZero();
      // PyIceberg writes a null list of structs as an empty one, as its own second line shows.
      assertThat(python.out().lines())
          .containsExactly("2024-02-01|Zoë|2.25|2024-02-01 09:00:00+00:00", "[[]]");
      assertThat(lake.rows("written"))
          .containsExactlyInAnyOrder("1|Den Haag|1.50|[{\"y\":1}]", "3|NULL|1.50|[]");
      assertThat(lake.rows("added"))
          .containsExactly("1|Den Haag|1.50|[{\"x\":1}]", "2|a/b|1.50|[]", "3|NULL|1.50|NULL");
    }
  }
}
