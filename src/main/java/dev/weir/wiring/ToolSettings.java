package dev.weir.wiring;

import static java.util.stream.Collectors.joining;

import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// The settings that say which tools there are, and how long a call may take.
final class ToolSettings {
  private static final Set<Toolset> SWITCHABLE = EnumSet.complementOf(EnumSet.of(Toolset.ADMIN));
  private static final String EVERY_TOOLSET =
      SWITCHABLE.stream().map(Toolset::label).collect(joining(","));

  static final Setting<List<Toolset>> TOOLSETS =
      Setting.list("toolsets", "The toolsets to serve.", EVERY_TOOLSET, ToolSettings::toolset);
  static final Setting<Boolean> READ_ONLY =
      Setting.flag("read_only", "Leave out every tool that writes.");
  static final Setting<Boolean> ALLOW_DELETE =
      Setting.flag("allow_delete", "On stdio, include the tools that delete.");
  static final Setting<Duration> TIME_LIMIT =
      Setting.seconds("call_timeout_seconds", "How long one call may run.", 120);

  static final List<Setting<?>> ALL = List.of(TOOLSETS, READ_ONLY, ALLOW_DELETE, TIME_LIMIT);

  private ToolSettings() {}

  /// The tools that the settings leave for this door, by toolset.
  static List<Tool> select(List<Tool> tools, Settings settings, Door door) {
    List<Toolset> toolsets = settings.get(TOOLSETS);
    boolean mayWrite = !settings.get(READ_ONLY);
    boolean mayDelete = door != Door.STDIO || settings.get(ALLOW_DELETE);
    return tools.stream()
        .filter(tool -> toolsets.contains(tool.toolset()) || tool.toolset() == Toolset.ADMIN)
        .filter(tool -> mayWrite || tool.effect().isReadOnly())
        .filter(tool -> mayDelete || !tool.effect().isDestructive())
        .sorted(Comparator.comparing(Tool::toolset))
        .toList();
  }

  private static Toolset toolset(String label) {
    return SWITCHABLE.stream()
        .filter(toolset -> toolset.label().equalsIgnoreCase(label))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("any of " + EVERY_TOOLSET));
  }
}
