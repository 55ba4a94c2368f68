package dev.weir.grids.sql;

import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.grids.vector.Wkb;
import dev.weir.tool.Refusal;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.TopologyException;

/// Registers Java functions with DuckDB, and the macros through which agents call them. A function
/// gives NULL if any argument is NULL.
final class Definer {
  private static final DuckDBColumnType TEXT = DuckDBColumnType.VARCHAR;

  /// Gives a number, a boolean, text or a geometry, or null for NULL.
  @FunctionalInterface
  interface Body {
    @Nullable Object apply(ArgumentRow row);
  }

  /// The driver makes an error's text by printing the exception, and an agent needs only the
  /// message.
  private static final class Misuse extends RuntimeException {
    private static final long serialVersionUID = 1;

    Misuse(RuntimeException failure) {
      super(failure.getMessage(), null, false, false);
    }

    @Override
    public void printStackTrace(PrintWriter out) {
      out.print(getMessage());
    }
  }

  private final Connection duckdb;

  Definer(Connection duckdb) {
    this.duckdb = duckdb;
  }

  void execute(String statements) throws SQLException {
    DuckDb.execute(duckdb, Sql.of(statements));
  }

  /// A function of one geometry.
  void unary(String name, DuckDBColumnType result, Function<Geometry, @Nullable Object> body)
      throws SQLException {
    function(name, List.of(TEXT), result, row -> body.apply(row.geometry(0)));
    execute("CREATE MACRO %s(g) AS weir_%s(weir_in(g))".formatted(name, name));
  }

  /// A function from one geometry to another.
  void reshaping(String name, UnaryOperator<Geometry> body) throws SQLException {
    function(name, List.of(TEXT), TEXT, row -> body.apply(row.geometry(0)));
    execute("CREATE MACRO %s(g) AS weir_like(weir_%s(weir_in(g)), g)".formatted(name, name));
  }

  /// A function of the geometries `a` and `b`. `around` is SQL, with `%s` for its result.
  void binary(
      String name,
      DuckDBColumnType result,
      String around,
      BiFunction<Geometry, Geometry, @Nullable Object> body)
      throws SQLException {
    function(
        name, List.of(TEXT, TEXT), result, row -> body.apply(row.geometry(0), row.geometry(1)));
    execute(
        "CREATE MACRO %s(a, b) AS %s"
            .formatted(
                name, around.replace("%s", "weir_" + name + "(weir_in(a), weir_beside(b, a))")));
  }

  /// A hidden function, called `weir_` and then the name.
  void function(String name, List<DuckDBColumnType> parameters, DuckDBColumnType result, Body body)
      throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName("weir_" + name.toLowerCase(Locale.ROOT))
          .withParameters(parameters.toArray(DuckDBColumnType[]::new))
          .withReturnType(result)
          .withVectorizedFunction(
              (input, output) -> {
                try {
                  evaluate(body, input, output);
                } catch (IllegalArgumentException | Refusal | TopologyException e) {
                  throw new Misuse(e);
                }
              })
          .register(duckdb);
    }
  }

  private static void evaluate(
      Body body, DuckDBDataChunkReader input, DuckDBWritableVector output) {
    ArgumentRow row = new ArgumentRow(input);
    for (long index = 0; index < input.rowCount(); index++) {
      row.moveTo(index);
      switch (row.hasNull() ? null : body.apply(row)) {
        case null -> output.setNull(index);
        case Double number -> output.setDouble(index, number);
        case Boolean flag -> output.setBoolean(index, flag);
        case Geometry geometry ->
            output.setString(index, Base64.getEncoder().encodeToString(Wkb.write(geometry)));
        case Object text -> output.setString(index, text.toString());
      }
    }
  }
}
