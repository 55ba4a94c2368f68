package dev.weir.lakehouse.load;

import dev.weir.engine.Sql;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/// An [Input] whose columns have been settled, and whose rows can be read by DuckDB.
public interface Source extends Closeable {
  /// Their ids mean nothing.
  List<NestedField> columns();

  /// Whether the column's type is arbitrary, as it holds no value.
  default boolean isOpen(int column) {
    return false;
  }

  /// What stood beside the column's numbers, such as `€`.
  default String unit(int column) {
    return "";
  }

  /// Settles the columns again, with the types that `reading` gives.
  void retype(Reading reading) throws IOException, InterruptedException;

  /// Hands over all rows in their order, in batches of about one data file each. Refuses a value
  /// that does not fit its column.
  void read(Batches batches) throws IOException, InterruptedException;

  /// What was decided that a person may want to know. It is complete after [#read].
  List<String> notes();

  @Override
  default void close() throws IOException {}

  @FunctionalInterface
  interface Batches {
    /// `select` gives `rows` rows of the columns, and works only until this returns.
    void accept(Sql select, long rows) throws IOException, InterruptedException;
  }
}
