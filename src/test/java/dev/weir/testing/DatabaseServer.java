package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.config.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/// A real PostgreSQL or MariaDB on loopback, with a database that the user `ann` may write.
public final class DatabaseServer implements AutoCloseable {
  public static final String PASSWORD = "s3cr:t+/@%";

  private static DatabaseServer shared;

  private final Path folder;
  private final int port;
  private final String scheme;
  private final Process process;
  private final Connection admin;

  private DatabaseServer(Path folder, int port, String scheme, String adminUrl, String... command)
      throws IOException {
    this.folder = folder;
    this.port = port;
    this.scheme = scheme;
    process =
        unprivileged(folder, command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      admin =
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreExceptions()
              .until(() -> DriverManager.getConnection(adminUrl), Objects::nonNull);
    } catch (RuntimeException e) {
      process.destroy();
      throw new AssertionError(Files.readString(folder.resolve("log")), e);
    }
  }

  public static DatabaseServer postgres() throws Exception {
    Path folder = folder();
    Path bin;
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      bin = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
    }
    prepare(
        folder,
        bin + "/initdb",
        "-D",
        "data",
        "-U",
        "admin",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    Files.writeString(
        folder.resolve("data/pg_hba.conf"),
        "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    int port = freePort();
    DatabaseServer server =
        new DatabaseServer(
            folder,
            port,
            "postgresql+psycopg2://%s/postgres",
            "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=admin",
            bin + "/postgres",
            "-D",
            "data",
            "-F",
            "-h",
            "127.0.0.1",
            "-p",
            String.valueOf(port),
            "-k",
            "");
    server.execute("CREATE USER ann SUPERUSER PASSWORD '" + PASSWORD + "'");
    return server;
  }

  /// With `-Dweir.control=postgres`, every workspace of a test has its control data there.
  static Optional<String> insteadOfSqlite(Path folder) {
    return System.getProperty("weir.control", "").equals("postgres")
        ? Optional.of(controlDatabase(folder))
        : Optional.empty();
  }

  /// The URI of a folder's own schema, on a PostgreSQL that lasts as long as this JVM.
  public static synchronized String controlDatabase(Path folder) {
    String schema =
        "w" + UUID.nameUUIDFromBytes(folder.toString().getBytes(UTF_8)).toString().replace("-", "");
    try {
      shared().execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return shared().uri(PASSWORD).replace("+psycopg2", "") + "?options=-csearch_path=" + schema;
  }

  public static synchronized DatabaseServer shared() {
    if (shared == null) {
      try {
        shared = postgres();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::stopAtOnce));
    }
    return shared;
  }

  private void stopAtOnce() {
    try {
      execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'ann'");
      close();
    } catch (SQLException | IOException e) {
      throw new AssertionError(e);
    }
  }

  public static DatabaseServer mariadb() throws Exception {
    Path folder = folder();
    String data = "--datadir=" + folder.resolve("data");
    prepare(
        folder,
        "mariadb-install-db",
        "--no-defaults",
        data,
        "--auth-root-authentication-method=normal",
        "--skip-test-db");
    int port = freePort();
    DatabaseServer server =
        new DatabaseServer(
            folder,
            port,
            "mysql+pymysql://%s/shop?charset=utf8mb4",
            "jdbc:mariadb://127.0.0.1:" + port + "/?user=root&allowMultiQueries=true",
            "/usr/sbin/mariadbd",
            "--no-defaults",
            data,
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--character-set-server=utf8mb4");
    server.execute(
        "CREATE DATABASE shop; USE shop; CREATE USER ann IDENTIFIED BY '"
            + PASSWORD
            + "'; GRANT ALL ON shop.* TO ann");
    return server;
  }

  /// As SQLAlchemy writes it.
  public String uri(String password) {
    return scheme.formatted(
        "ann:" + password.replace("%", "%25").replace("@", "%40") + "@127.0.0.1:" + port);
  }

  public void execute(String statements) throws SQLException {
    try (java.sql.Statement statement = admin.createStatement()) {
      statement.execute(statements);
    }
  }

  public long number(String query) throws SQLException {
    try (java.sql.Statement statement = admin.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }

  private static Path folder() throws IOException {
    Path folder = Files.createTempDirectory("weir-database-");
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  private static void prepare(Path folder, String... command)
      throws IOException, InterruptedException {
    WeirProcess.Finished finished = WeirProcess.finish(unprivileged(folder, command));
    assertThat(finished.status()).as(finished.out() + finished.err()).isZero();
  }

  /// Neither server runs as root.
  private static ProcessBuilder unprivileged(Path folder, String... command) {
    List<String> words = new ArrayList<>(List.of(command));
    if (System.getProperty("user.name").equals("root")) {
      words.addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    return new ProcessBuilder(words).directory(folder.toFile());
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /// PostgreSQL waits for its clients, so close them first.
  @Override
  public void close() throws SQLException, IOException {
    admin.close();
    process.destroy();
    process.onExit().join();
    Folders.delete(folder);
  }
}
