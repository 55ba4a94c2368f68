package dev.weir.cli;

import dev.weir.engine.ServerAddress;
import dev.weir.store.Move;
import dev.weir.store.Store;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "move-control",
    description = {
      "Move this workspace's users, teams, shares, models and catalog to PostgreSQL, and check"
          + " every row.",
      "Tables' files stay where they are. A Weir that still runs without the setting stops"
          + " answering."
    })
final class MoveControlCommand extends WeirCommand {
  @Override
  void run(Weir weir) {
    ServerAddress server =
        weir.settings()
            .get(Store.SERVER)
            .orElseThrow(
                () ->
                    Refusal.of(CommonCode.INVALID_SETTING, "There is nowhere to move to.")
                        .next("Set control_database to postgresql://USER:PASSWORD@HOST/DATABASE."));
    List<List<String>> rows =
        Move.to(server, weir.workspace()).entrySet().stream()
            .filter(table -> table.getValue() > 0)
            .map(table -> List.of(table.getKey(), table.getValue().toString()))
            .toList();
    out().print(TextTable.of(List.of("table", "rows"), rows));
    out()
        .printf(
            "Moved to %s, and every row was read back alike. Keep control_database set from now"
                + " on.%n",
            server);
  }
}
