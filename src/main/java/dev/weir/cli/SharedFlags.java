package dev.weir.cli;

import dev.weir.config.Setting;
import dev.weir.config.Workspace;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ScopeType;

/// The flags that every command takes, anywhere on its line: the workspace, and one for each
/// setting.
final class SharedFlags {
  private static final String WORKSPACE = "--workspace";

  private SharedFlags() {}

  static void addTo(CommandSpec root) {
    root.addOption(
        OptionSpec.builder("-w", WORKSPACE)
            .type(String.class)
            .paramLabel("DIR")
            .description("The workspace. Default: the current folder.")
            .scopeType(ScopeType.INHERIT)
            .build());
    for (Setting<?> setting : Weir.declaredSettings()) {
      boolean isSwitch = setting.fallback().equals("false");
      root.addOption(
          OptionSpec.builder(setting.flag())
              .type(isSwitch ? boolean.class : String.class)
              .paramLabel("VALUE")
              .hidden(true)
              .scopeType(ScopeType.INHERIT)
              .build());
    }
    root.usageMessage()
        .footer(
            "%nEvery command also takes the settings as flags, such as --toolsets. 'weir settings'"
                + " explains them.");
  }

  static Workspace workspace(CommandSpec command) {
    return workspace(command, "");
  }

  static Workspace workspace(CommandSpec command, String fallback) {
    Path folder = Path.of(given(command, WORKSPACE).orElse(fallback));
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The workspace %s is a file.", folder)
          .next("Give -w a folder.");
    }
    return new Workspace(folder);
  }

  /// The text given for each setting, by its name.
  static Map<String, String> settings(CommandSpec command) {
    Map<String, String> flags = new LinkedHashMap<>();
    for (Setting<?> setting : Weir.declaredSettings()) {
      given(command, setting.flag()).ifPresent(text -> flags.put(setting.name(), text));
    }
    return flags;
  }

  private static Optional<String> given(CommandSpec command, String flag) {
    for (CommandLine line = command.commandLine(); line != null; line = line.getParent()) {
      OptionSpec option = line.getParseResult().matchedOption(flag);
      if (option != null) {
        return Optional.of(option.<Object>getValue().toString());
      }
    }
    return Optional.empty();
  }
}
