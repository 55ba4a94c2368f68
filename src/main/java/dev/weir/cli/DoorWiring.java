package dev.weir.cli;

import dev.weir.access.Keys;
import dev.weir.config.Setting;
import dev.weir.http.HttpDoor;
import dev.weir.http.HttpSettings;
import dev.weir.mcp.Instructions;
import dev.weir.mcp.McpService;
import java.util.List;

/// Wires the doors.
public final class DoorWiring {
  static final List<Setting<?>> SETTINGS = HttpSettings.ALL;
  static final List<Class<?>> COMMANDS =
      List.of(
          StdioCommand.class,
          ServeCommand.class,
          ConnectCommand.class,
          CallCommand.class,
          UserCommand.class,
          KeyCommand.class,
          SettingsCommand.class);

  private DoorWiring() {}

  public static McpService mcp(Weir weir, Door door) {
    return new McpService(
        weir.toolbox(door),
        Main.version(),
        Instructions.about(weir.settings().get(ToolSettings.TOOLSETS)));
  }

  public static HttpDoor serveHttp(Weir weir) {
    return new HttpDoor(
        weir.settings(), mcp(weir, Door.HTTP), new Keys(weir.store())::holder, weir.exports());
  }
}
