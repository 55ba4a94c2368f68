package dev.weir.datasets.models;

import dev.weir.config.Setting;
import java.time.Duration;
import java.util.List;

/// The settings of a project's models.
public final class ModelSettings {
  public static final Setting<Duration> CONNECTION_TIMEOUT =
      Setting.seconds(
          "connection_timeout_seconds",
          "How long a dataset's query may run on SQLite, PostgreSQL or MySQL.",
          30);
  public static final List<Setting<?>> ALL = List.of(CONNECTION_TIMEOUT);

  private ModelSettings() {}
}
