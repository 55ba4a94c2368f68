package dev.weir.datasets.models.connections;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.project.Connection;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads a connection's URI as SQLAlchemy does. No refusal repeats it, as it may hold a password.
final class Uris {
  private static final Pattern SCHEME =
      Pattern.compile("(\\w+)(?:\\+\\w+)?://(.*)", Pattern.DOTALL);
  private static final Pattern SERVER =
      Pattern.compile(
          "(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?<port>:\\d{1,5})?(?:/(?<database>[^?]*))?(?:\\?(?<options>.*))?");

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
      case "postgresql", "postgres" -> server(Dialect.POSTGRES, "jdbc:postgresql://", rest);
      case "mysql", "mariadb" -> server(Dialect.MYSQL, "jdbc:mariadb://", rest);
      default -> throw unsupported();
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

  private Database server(Dialect dialect, String prefix, String rest) {
    Matcher parts = SERVER.matcher(rest);
    if (!parts.matches()) {
      throw fault("has a uri that cannot be read.")
          .next("Write SCHEME://USER:PASSWORD@HOST:PORT/DATABASE.");
    }
    Map<String, String> options = new TreeMap<>();
    for (String name : List.of("user", "password")) {
      part(parts, name).ifPresent(text -> options.put(name, decoded(text)));
    }
    for (String pair :
        part(parts, "options").map(text -> List.of(text.split("&", -1))).orElse(List.of())) {
      String[] halves = pair.split("=", 2);
      addOption(dialect, halves[0], halves.length > 1 ? decoded(halves[1]) : "", options);
    }
    String database = decoded(part(parts, "database").orElse(""));
    String url =
        prefix
            + part(parts, "host").orElse("localhost")
            + part(parts, "port").orElse("")
            + "/"
            + (dialect == Dialect.POSTGRES ? URLEncoder.encode(database, UTF_8) : database);
    return new Database.Server(
        connection.name(), dialect, url, Collections.unmodifiableMap(options));
  }

  /// An option that was ignored could be the one that asks for TLS.
  private void addOption(Dialect dialect, String name, String value, Map<String, String> options) {
    boolean isPostgres = dialect == Dialect.POSTGRES;
    switch (name) {
      case "user", "password" -> options.put(name, value);
      // The drivers always speak UTF-8.
      case "charset", "client_encoding" -> {}
      case "connect_timeout" -> options.put("connectTimeout", isPostgres ? value : value + "000");
      case String _
          when isPostgres && name.matches("ssl(mode|rootcert|cert|key|password)|options") ->
          options.put(name, value);
      case String _ when isPostgres && name.equals("application_name") ->
          options.put("ApplicationName", value);
      case String _ when isPostgres && name.equals("channel_binding") ->
          options.put("channelBinding", value);
      case String _ when !isPostgres && name.matches("ssl[_-]mode") ->
          options.put("sslMode", value);
      case String _ when !isPostgres && name.equals("ssl_ca") -> {
        options.put("serverSslCert", root.resolve(value).toString());
        options.putIfAbsent("sslMode", "verify-full");
      }
      default ->
          throw fault("has an option in its uri that Weir does not know.")
              .next(
                  "It knows connect_timeout, %s.",
                  isPostgres
                      ? "sslmode, sslrootcert, sslcert, sslkey, sslpassword, channel_binding,"
                          + " options and application_name"
                      : "charset, ssl_mode and ssl_ca");
    }
  }

  private static Optional<String> part(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name)).filter(text -> !text.isEmpty());
  }

  /// As in Python, a plus stays a plus, and so does a percent sign that escapes nothing.
  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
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
