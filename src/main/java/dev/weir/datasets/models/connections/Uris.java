package dev.weir.datasets.models.connections;

import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.project.Connection;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.ServerAddress;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads a connection's URI as SQLAlchemy does. No refusal repeats it, as it may hold a password.
final class Uris {
  private static final Pattern SCHEME =
      Pattern.compile("(\\w+)(?:\\+\\w+)?://(.*)", Pattern.DOTALL);

  private final Connection connection;
  private final Path root;

  Uris(Connection connection, Path root) {
    this.connection = connection;
    this.root = root;
  }

  Database read() {
    String uri = connection.uri().strip();
    Matcher parts = SCHEME.matcher(uri);
    if (!parts.matches()) {
      if (connection.type() != Connection.Type.DUCKDB || uri.matches("(?s)\\w{2,}:.*")) {
        throw unsupported();
      }
      return new Database.DuckFile(connection.name(), path(uri), '$');
    }
    String rest = parts.group(2);
    return switch (parts.group(1).toLowerCase(Locale.ROOT)) {
      case "sqlite" -> new Database.SqliteFile(connection.name(), pathAfterScheme(rest));
      case "duckdb" -> new Database.DuckFile(connection.name(), pathAfterScheme(rest), ':');
      default ->
          server(
              ServerAddress.parse(parts.group(1), rest, root, this::fault)
                  .orElseThrow(this::unsupported));
    };
  }

  /// SQLAlchemy's paths follow a third slash, and ConnectorX's the second.
  private Path pathAfterScheme(String rest) {
    boolean hasThirdSlash = connection.type() != Connection.Type.CONNECTORX && rest.startsWith("/");
    return path(rest.substring(hasThirdSlash ? 1 : 0).replaceFirst("\\?[\\w=&]*$", ""));
  }

  private Path path(String text) {
    if (text.isEmpty() || text.equals(":memory:")) {
      throw fault("names no file.")
          .next("If its uri comes from env_vars, check that the variable is set.");
    }
    return root.resolve(text).normalize();
  }

  private Database server(ServerAddress address) {
    return new Database.Server(
        connection.name(),
        address.isPostgres() ? Dialect.POSTGRES : Dialect.MYSQL,
        address.url(),
        address.options());
  }

  private Refusal unsupported() {
    return fault("has a uri of a kind that Weir does not read.")
        .next(
            "Use sqlite:///PATH, postgresql://…, mysql://… or mariadb://…, or 'type: duckdb' with a"
                + " path.");
  }

  private Refusal fault(String problem) {
    return Refusal.of(
        DatasetCode.INVALID_PROJECT,
        "squirrels.yml: the connection '%s' %s",
        connection.name(),
        problem);
  }
}
