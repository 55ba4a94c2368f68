package dev.weir.lakehouse;

import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/// The table that a load goes to.
sealed interface Destination permits OwnDestination, AttachedDestination {
  static Destination of(Lakehouse lakehouse, Caller caller, Loader.Request request) {
    return Lakehouse.findNamed(lakehouse.visibleTo(caller), request.database())
        .filter(DatabaseRow::isAttached)
        .<Destination>map(row -> new AttachedDestination(lakehouse, caller, row, request))
        .orElseGet(() -> new OwnDestination(lakehouse, caller, request));
  }

  /// The table as it is now, if it exists. Refuses a load that the caller or the mode does not
  /// allow.
  Optional<TableMetadata> existing();

  /// Adds files that were written for `schema`, all or none. Returns the database's id.
  String commit(Schema schema, List<DataFileWriter.Written> files, Witness witness);

  /// Takes part in the transaction that commits to Weir's own catalog, and may refuse it.
  @FunctionalInterface
  interface Witness {
    void see(
        Transaction control, String database, Optional<TableMetadata> before, TableMetadata after);
  }

  static void requireNoTable(Loader.Request request, String databaseName) {
    if (request.mode() == Loader.Mode.CREATE) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Table '%s' already exists in database '%s'.",
              request.table().dotted(),
              databaseName)
          .next("Add --append to add these rows to it, or --replace to replace it.");
    }
  }

  static Refusal isView(TableName name) {
    return Refusal.of(CommonCode.CONFLICT, "'%s' is a view.", name.dotted())
        .next("Choose another name.");
  }
}
