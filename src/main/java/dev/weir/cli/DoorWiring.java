package dev.weir.cli;

import dev.weir.config.Setting;
import java.util.List;

/// Wires the doors.
final class DoorWiring {
  static final List<Setting<?>> SETTINGS = List.of();
  static final List<Class<?>> COMMANDS = List.of(CallCommand.class, SettingsCommand.class);

  private DoorWiring() {}
}
