package dev.weir.cli;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.config.Setting;
import dev.weir.wiring.Weir;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "settings", description = "Explain every setting.")
final class SettingsCommand extends WeirCommand {
  @Mixin Output output = new Output();

  private record Line(
      String name,
      String flag,
      List<String> variables,
      @JsonProperty("default") String fallback,
      String description) {}

  @Override
  boolean needsWorkspace() {
    return false;
  }

  @Override
  void run(Weir weir) {
    output.remark(
        "A setting comes from its flag, its variable, weir.yml or its default, in that order.");
    for (Setting<?> setting : Weir.declaredSettings()) {
      output.report(
          new Line(
              setting.name(),
              setting.flag(),
              setting.variables(),
              setting.fallback(),
              setting.description()),
          "%n%s, %s, %s:%n    %s%s%n"
              .formatted(
                  setting.flag(),
                  String.join(", ", setting.variables()),
                  setting.name(),
                  setting.description(),
                  setting.fallback().isEmpty() ? "" : " Default: " + setting.fallback()));
    }
  }
}
