package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A PostgreSQL, MySQL or MariaDB server, and how to sign in to it. Neither `toString` nor a
/// refusal shows a credential.
///
/// @param url JDBC's, which holds no credential
/// @param options for the driver, with the user and the password
public record ServerAddress(String url, Map<String, String> options) {
  private static final String POSTGRES = "jdbc:postgresql://";
  private static final Pattern SERVER =
      Pattern.compile(
          "(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?<port>:\\d{1,5})?(?:/(?<database>[^?]*))?(?:\\?(?<options>.*))?");

  public ServerAddress {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  /// Reads a URI as SQLAlchemy does. Empty if `scheme` is not a server's.
  ///
  /// @param rest what follows `://`
  /// @param root where a relative path starts
  /// @param fault makes a refusal of what is wrong with "the connection"
  public static Optional<ServerAddress> parse(
      String scheme, String rest, Path root, Function<String, Refusal> fault) {
    boolean isPostgres = scheme.matches("(?i)postgres(ql)?");
    if (!isPostgres && !scheme.matches("(?i)mysql|mariadb")) {
      return Optional.empty();
    }
    Matcher parts = SERVER.matcher(rest);
    if (!parts.matches()) {
      throw fault
          .apply("has a uri that cannot be read.")
          .next("Write SCHEME://USER:PASSWORD@HOST:PORT/DATABASE.");
    }
    Map<String, String> options = new TreeMap<>();
    for (String name : List.of("user", "password")) {
      part(parts, name).ifPresent(text -> options.put(name, decoded(text)));
    }
    for (String pair :
        part(parts, "options").map(text -> List.of(text.split("&", -1))).orElse(List.of())) {
      String[] halves = pair.split("=", 2);
      String value = halves.length > 1 ? decoded(halves[1]) : "";
      // An option that was ignored could be the one that asks for TLS.
      if (!addOption(isPostgres, halves[0], value, root, options)) {
        throw fault
            .apply("has an option in its uri that Weir does not know.")
            .next(
                "It knows connect_timeout, %s.",
                isPostgres
                    ? "sslmode, sslrootcert, sslcert, sslkey, sslpassword, channel_binding,"
                        + " options and application_name"
                    : "charset, ssl_mode and ssl_ca");
      }
    }
    String database = decoded(part(parts, "database").orElse(""));
    String url =
        (isPostgres ? POSTGRES : "jdbc:mariadb://")
            + part(parts, "host").orElse("localhost")
            + part(parts, "port").orElse("")
            + "/"
            + (isPostgres ? URLEncoder.encode(database, UTF_8) : database);
    return Optional.of(new ServerAddress(url, options));
  }

  /// Returns whether the option is known.
  private static boolean addOption(
      boolean isPostgres, String name, String value, Path root, Map<String, String> options) {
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
      default -> {
        return false;
      }
    }
    return true;
  }

  private static Optional<String> part(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name)).filter(text -> !text.isEmpty());
  }

  /// As in Python, a plus stays a plus, and so does a percent sign that escapes nothing.
  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  public boolean isPostgres() {
    return url.startsWith(POSTGRES);
  }

  public ServerAddress withoutPasswords() {
    Map<String, String> others = new TreeMap<>(options);
    others.keySet().removeIf(name -> name.endsWith("password"));
    return new ServerAddress(url, others);
  }

  /// In a transaction that can only read. Values travel as text, which is exact for every type.
  public Connection connect() throws SQLException {
    Properties all = new Properties();
    all.putAll(
        isPostgres()
            ? Map.of(
                "ApplicationName",
                "weir",
                "connectTimeout",
                "10",
                "binaryTransfer",
                "false",
                "prepareThreshold",
                "0",
                "tcpKeepAlive",
                "true")
            : Map.of(
                "connectTimeout",
                "10000",
                "tinyInt1isBit",
                "false",
                "yearIsDateType",
                "false",
                "allowLocalInfile",
                "false",
                "allowPublicKeyRetrieval",
                "true",
                "forceConnectionTimeZoneToSession",
                "false"));
    all.putAll(options);
    Connection connection = DriverManager.getConnection(url, all);
    try (java.sql.Statement statement = connection.createStatement()) {
      // PostgreSQL's driver would bring the time zone of this machine.
      statement.execute(isPostgres() ? "SET TIME ZONE 'UTC'" : "SET SESSION TRANSACTION READ ONLY");
      connection.setReadOnly(true);
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }

  @Override
  public String toString() {
    return url.substring("jdbc:".length());
  }
}
