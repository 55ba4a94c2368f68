package dev.weir.datasets.project;

import dev.weir.config.Setting;
import dev.weir.datasets.template.Datum;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.core.JacksonException;

/// A project's variables: those of the process, then `.env`, then `.env.local`, the later winning.
/// Squirrels' own, which begin `SQRL_`, are all checked when it is made.
public final class Environment {
  static final List<String> FILES = List.of(".env", ".env.local");
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /// How many answers are remembered, and for how long.
  public record CacheLimits(int size, Duration lifetime) {}

  private final Map<String, String> variables;
  private final int mostRowsForAgents;
  private final int mostRowsOutput;
  private final Duration sqlTimeLimit;
  private final CacheLimits resultCache;
  private final Duration optionLifetime;
  private final Duration tokenLifetime;
  private final Level elevatedLevel;
  private final boolean infersSeedTypes;
  private final List<String> seedNullValues;

  public Environment(Map<String, String> variables) {
    this.variables = Collections.unmodifiableMap(new TreeMap<>(variables));
    mostRowsForAgents = count("DATASETS__MAX_ROWS_FOR_AI", 100);
    mostRowsOutput = count("DATASETS__MAX_ROWS_OUTPUT", 100_000);
    sqlTimeLimit = duration("DATASETS__SQL_TIMEOUT_SECONDS", 2, SECOND);
    resultCache =
        new CacheLimits(
            count("DATASETS__CACHE_SIZE", 128),
            duration("DATASETS__CACHE_TTL_MINUTES", 60, MINUTE));
    optionLifetime = duration("PARAMETERS__DATASOURCE_REFRESH_MINUTES", 60, MINUTE);
    tokenLifetime = duration("AUTH__TOKEN_EXPIRE_MINUTES", 30, MINUTE);
    elevatedLevel =
        parsed(
            "PERMISSIONS__ELEVATED_ACCESS_LEVEL",
            "admin",
            "admin, member or guest",
            text -> Level.valueOf(text.toUpperCase(Locale.ROOT)));
    infersSeedTypes =
        parsed("SEEDS__INFER_SCHEMA", "true", "true or false", Setting.flag("", "").parser());
    seedNullValues =
        parsed(
            "SEEDS__NA_VALUES",
            "[\"NA\"]",
            "a JSON list such as [\"NA\"]",
            text -> List.of(Json.MAPPER.readValue(text, String[].class)));
  }

  public static Environment read(Path root, Map<String, String> process) throws IOException {
    Map<String, String> variables = new HashMap<>(process);
    for (String file : FILES) {
      if (Files.isRegularFile(root.resolve(file))) {
        DotEnv.read(file, TextFile.read(root, file), variables);
      }
    }
    return new Environment(variables);
  }

  public Map<String, String> variables() {
    return variables;
  }

  /// What templates know as `env_vars`.
  public Datum asDatum() {
    Map<String, Datum> texts = new LinkedHashMap<>();
    variables.forEach((name, value) -> texts.put(name, Datum.of(value)));
    return Datum.dict(texts);
  }

  public Optional<String> secretKey() {
    return given("SECRET__KEY");
  }

  public Optional<String> adminPassword() {
    return given("SECRET__ADMIN_PASSWORD");
  }

  public String defaultConnection() {
    return given("CONNECTIONS__DEFAULT_NAME_USED").orElse("default");
  }

  /// The largest `limit` that a tool takes.
  public int mostRowsForAgents() {
    return mostRowsForAgents;
  }

  /// The most rows in any one answer.
  public int mostRowsOutput() {
    return mostRowsOutput;
  }

  /// How long a caller's own SQL may run.
  public Duration sqlTimeLimit() {
    return sqlTimeLimit;
  }

  public CacheLimits resultCache() {
    return resultCache;
  }

  /// How long options that were read from data are used; for ever if zero.
  public Duration optionLifetime() {
    return optionLifetime;
  }

  public Duration tokenLifetime() {
    return tokenLifetime;
  }

  Level elevatedLevel() {
    return elevatedLevel;
  }

  public boolean infersSeedTypes() {
    return infersSeedTypes;
  }

  public List<String> seedNullValues() {
    return seedNullValues;
  }

  private int count(String name, int fallback) {
    return parsed(
        name,
        String.valueOf(fallback),
        "a whole number, 0 or more",
        text -> amount(text).intValueExact());
  }

  private Duration duration(String name, int fallback, Duration unit) {
    return parsed(
        name,
        String.valueOf(fallback),
        "a number, 0 or more",
        text ->
            Duration.ofMillis(
                amount(text).multiply(BigDecimal.valueOf(unit.toMillis())).longValue()));
  }

  private static BigDecimal amount(String text) {
    if (!text.matches("\\d[\\d_]{0,12}(\\.\\d+)?")) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text.replace("_", ""));
  }

  private <T> T parsed(String name, String fallback, String expected, Function<String, T> parser) {
    String text = given(name).orElse(fallback).strip();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | ArithmeticException | JacksonException _) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING, "SQRL_%s must be %s, not '%s'.", name, expected, text)
          .next("It comes from the environment, .env or .env.local.");
    }
  }

  private Optional<String> given(String name) {
    return Optional.ofNullable(variables.get("SQRL_" + name)).filter(text -> !text.isEmpty());
  }
}
