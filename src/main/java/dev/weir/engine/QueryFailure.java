package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.tool.DiskFull;
import dev.weir.tool.Refusal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// DuckDB's own error. Its text can hold data and host paths, so it is not for the caller as it
/// stands.
public final class QueryFailure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(QueryFailure.class);
  private static final Pattern KIND = Pattern.compile("^([A-Za-z ]{1,30}) Error: ");

  QueryFailure(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /// DuckDB's class of the error in lower case, such as `binder` or `conversion`.
  public String kind() {
    Matcher kind = KIND.matcher(getMessage());
    return kind.find() ? kind.group(1).toLowerCase(Locale.ROOT) : "engine";
  }

  public boolean isOfMissingFile() {
    return kind().equals("io")
        && (getMessage().contains("No files found") || getMessage().contains("No such file"));
  }

  /// Errors of other kinds can quote any text from the data. The kind `engine` is a worker's own.
  boolean isOfFullDisk() {
    return Set.of("io", "fatal", "transactioncontext", "engine").contains(kind())
        && DiskFull.isToldBy(getMessage());
  }

  /// A refusal that names only the kind of error, and leaves its text to the operator's log.
  public Refusal withheld() {
    LOG.warn("A query failed: {}", getMessage());
    String cause =
        switch (kind()) {
          case "binder", "catalog" -> "an expression does not fit the types of its columns";
          case "conversion" -> "a stored value could not be converted to the type asked for";
          case "out of range" -> "a result is out of range for its type or function";
          case "io" -> "a data file could not be read";
          default -> "the engine reported an error of the kind '" + kind() + "'";
        };
    return Refusal.of(EngineCode.QUERY_FAILED, "The query failed: %s.", cause)
        .next("The detail can hold data, so it is only in the server's log.");
  }
}
