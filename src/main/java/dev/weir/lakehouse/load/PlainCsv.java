package dev.weir.lakehouse.load;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.DuckTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// A file that a whole pass has shown to be regular: UTF-8, one row a line, one kind of line end,
/// the header first, and quotes only around whole fields. No two parsers differ on such a file, so
/// DuckDB may read it itself if its values are in standard spelling too, which saves a second pass.
///
/// @param quotedEmptyIsNull whether `""` is no value
record PlainCsv(InputBytes bytes, char delimiter, int width, long rows, boolean quotedEmptyIsNull) {
  /// It becomes one data file, which should stay of a size to fetch and cache.
  static final long MOST_BYTES = 2L << 30;

  /// Well within DuckDB's own limit of 2 million bytes.
  static final int LONGEST_ROW = 1 << 18;

  Sql select(List<TextColumn> columns, Path folder) throws IOException {
    List<Sql> types = new ArrayList<>(Collections.nCopies(width, Sql.of("VARCHAR")));
    columns.forEach(column -> types.set(column.position(), DuckTypes.of(column.type())));
    return Sql.of(
        """
        SELECT %s FROM read_csv(%s, auto_detect = false, hive_partitioning = false, header = true,
          delim = %s, quote = '"', escape = '"', allow_quoted_nulls = %s, columns = {%s})\
        """,
        Sql.list(
            columns,
            column -> Sql.of("c%s AS %s", Sql.number(column.position()), Sql.name(column.name()))),
        Sql.literal(bytes.plainCopyIn(folder).toString()),
        Sql.literal(String.valueOf(delimiter)),
        Sql.of(Boolean.toString(quotedEmptyIsNull)),
        Sql.list(
            IntStream.range(0, width).boxed().toList(),
            index -> Sql.of("c%s: %s", Sql.number(index), Sql.literal(types.get(index).text()))));
  }
}
