package dev.weir.engine;

import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.engine.trino.Trino;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Which databases run on Trino. Nothing of Trino is loaded until a query goes there.
public final class Routing {
  private static final Pattern ROUTE = Pattern.compile("(db-[0-9a-f]{32}) *= *([\\w-]+)(:always)?");

  static final Setting<Optional<URI>> URL =
      Setting.optional(
          "trino_url",
          "The Trino coordinator, such as https://trino.example.com.",
          Routing::coordinator);
  static final Setting<String> USER =
      Setting.of("trino_user", "The Trino user that Weir's queries run as.", "weir", Routing::user);
  static final Setting<Optional<String>> PASSWORD =
      Setting.optional(
          "trino_password", "That user's password, if Trino asks for one.", Function.identity());
  static final Setting<List<Route>> ROUTES =
      Setting.list(
          "trino_databases",
          "Each as DATABASE_ID=CATALOG, for large scans on Trino, or as"
              + " DATABASE_ID=CATALOG:always.",
          "",
          Routing::route);
  static final Setting<Long> THRESHOLD =
      Setting.rows(
          "trino_scan_rows",
          "A question that reads more rows than this is a large scan.",
          500_000_000);
  static final Setting<Integer> SLOTS =
      Setting.integer("trino_slots", "How many queries run on Trino at once.", 8, 1, 1024);
  static final Setting<Duration> TIMEOUT =
      Setting.of(
          "trino_timeout_seconds",
          "How long Trino may be silent before it counts as down.",
          "10",
          Setting.integer("", "", 0, 2, 3600).parser().andThen(Duration::ofSeconds));

  static final List<Setting<?>> SETTINGS =
      List.of(URL, USER, PASSWORD, ROUTES, THRESHOLD, SLOTS, TIMEOUT);

  /// A database goes by its id, as any team can give one of its own another's name.
  ///
  /// @param catalog the name under which Trino knows it
  public record Route(String database, String catalog, boolean isAlways) {}

  private final Map<String, Route> routes = new HashMap<>();
  private final Settings settings;
  private @Nullable Trino trino;

  Routing(Settings settings) {
    this.settings = settings;
    for (Route route : settings.get(ROUTES)) {
      if (routes.put(route.database(), route) != null) {
        throw Refusal.of(
            CommonCode.INVALID_SETTING,
            "The setting 'trino_databases' names %s twice.",
            route.database());
      }
    }
    Optional<URI> url = settings.get(URL);
    if (!routes.isEmpty() && url.isEmpty()) {
      throw Refusal.of(
          CommonCode.INVALID_SETTING, "The setting 'trino_databases' needs 'trino_url' too.");
    }
    if (settings.get(PASSWORD).isPresent()
        && url.filter(given -> given.getScheme().equals("http")).isPresent()) {
      throw Refusal.of(CommonCode.INVALID_SETTING, "Trino takes 'trino_password' only over https.")
          .next("Give an https address as 'trino_url'.");
    }
  }

  /// Empty for a database that runs on DuckDB alone.
  public Optional<Route> of(String database) {
    return Optional.ofNullable(routes.get(database));
  }

  /// The most rows that are no large scan.
  public long threshold() {
    return settings.get(THRESHOLD);
  }

  /// Only for a database that has a route.
  public synchronized Trino trino() {
    if (trino == null) {
      trino = connect();
    }
    return trino;
  }

  private Trino connect() {
    return new Trino(
        new Trino.Account(
            settings.get(URL).orElseThrow(), settings.get(USER), settings.get(PASSWORD)),
        new Slots(settings.get(SLOTS), settings.get(EngineSettings.WAIT)),
        settings.get(TIMEOUT));
  }

  private static URI coordinator(String text) {
    if (!text.matches("https?://([a-zA-Z\\d][a-zA-Z\\d.-]*|\\[[\\da-fA-F:]+])(:\\d{1,5})?/?")) {
      throw new IllegalArgumentException("http://HOST:PORT or https://HOST:PORT");
    }
    return URI.create(text);
  }

  private static String user(String text) {
    if (!text.matches("[\\w.@-]+")) {
      throw new IllegalArgumentException("a name of letters, digits, and . _ @ or -");
    }
    return text;
  }

  private static Route route(String text) {
    Matcher parts = ROUTE.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "DATABASE_ID=CATALOG or DATABASE_ID=CATALOG:always, with an id (db-…) from"
              + " list_databases");
    }
    return new Route(parts.group(1), parts.group(2), parts.group(3) != null);
  }
}
