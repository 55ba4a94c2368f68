package dev.weir.cli;

import dev.weir.config.Setting;
import picocli.CommandLine.Command;

@Command(name = "settings", description = "Explain every setting.")
final class SettingsCommand extends WeirCommand {
  @Override
  void run(Weir weir) {
    out()
        .println(
            "A setting comes from its flag, its variable, weir.yml or its default, in that order.");
    for (Setting<?> setting : Weir.declaredSettings()) {
      out()
          .printf(
              "%n%s, %s, %s:%n",
              setting.flag(), String.join(", ", setting.variables()), setting.name());
      out()
          .println(
              "    "
                  + setting.description()
                  + (setting.fallback().isEmpty() ? "" : " Default: " + setting.fallback()));
    }
  }
}
