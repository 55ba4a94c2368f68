package dev.weir.lakehouse.load;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.weir.engine.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types.NestedField;

/// Writes batches of rows as Parquet files with Iceberg's field ids, in the order they come.
public final class DataFileWriter implements Source.Batches {
  /// A finished file that is still in the workbench's folder.
  public record Written(
      Path path, long bytes, Metrics metrics, PartitionSpec spec, Optional<StructLike> partition) {}

  private final Workbench bench;
  private final Schema schema;
  private final PartitionSpec spec;
  private final Optional<Partitions> partitions;
  private final String prefix = UUID.randomUUID().toString();
  private final List<Written> files = new ArrayList<>();

  /// Each batch must have the schema's columns, by name.
  public DataFileWriter(Workbench bench, Schema schema, PartitionSpec spec) {
    SchemaRules.requireWritable(schema);
    partitions =
        spec.fields().isEmpty()
            ? Optional.empty()
            : Optional.of(new Partitions(bench, schema, spec));
    this.bench = bench;
    this.spec = spec;
    this.schema = schema;
  }

  @Override
  public void accept(Sql select, long rows) throws IOException, InterruptedException {
    SchemaRules.requireParts(bench, schema, select);
    if (partitions.isPresent()) {
      partitions.get().split(select, (part, count, key) -> write(part, count, Optional.of(key)));
    } else {
      write(select, rows, Optional.empty());
    }
  }

  private void write(Sql select, long rows, Optional<StructLike> partition)
      throws IOException, InterruptedException {
    Path path =
        bench.folder().resolve(String.format(Locale.ROOT, "%05d-%s.parquet", files.size(), prefix));
    Sql copy =
        Sql.of(
            "COPY (SELECT %s FROM (%s)) TO %s (FORMAT parquet, COMPRESSION snappy, FIELD_IDS {%s},"
                + " RETURN_STATS)",
            Sql.list(
                schema.columns(),
                column -> Sql.of("%s AS %s", Sql.name(column.name()), Sql.name(column.name()))),
            select,
            Sql.literal(path.toString()),
            fieldIds(schema.columns()));
    Metrics metrics =
        bench
            .query(
                copy,
                row ->
                    FileMetrics.of(
                        schema, row.getLong("count"), row.getObject("column_statistics")))
            .getFirst();
    if (metrics.recordCount() != rows) {
      throw new IllegalStateException("Wrote " + metrics.recordCount() + " of " + rows + " rows");
    }
    files.add(new Written(path, Files.size(path), metrics, spec, partition));
  }

  /// Of the files' bytes. Equal rows in the same order nearly always give the same one.
  public String digest() throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Written file : files) {
      Files.copy(file.path(), Funnels.asOutputStream(hasher));
    }
    return hasher.hash().toString();
  }

  public List<Written> files() {
    return List.copyOf(files);
  }

  private static Sql fieldIds(List<NestedField> fields) {
    return Sql.list(
        fields,
        field -> {
          Sql id = Sql.number(field.fieldId());
          return Sql.of(
              "%s: %s",
              Sql.name(field.name()),
              field.type().isNestedType()
                  ? Sql.of(
                      "{__duckdb_field_id: %s, %s}",
                      id, fieldIds(field.type().asNestedType().fields()))
                  : id);
        });
  }
}
