package dev.weir.wiring;

import dev.weir.access.Accounts;
import dev.weir.access.BrowserSessions;
import dev.weir.access.Keyring;
import dev.weir.access.Porter;
import dev.weir.access.Trail;
import dev.weir.access.oidc.CodeFlow;
import dev.weir.admin.KeyTools;
import dev.weir.admin.TrailTool;
import dev.weir.console.Console;
import dev.weir.console.Entrance;
import dev.weir.http.Endpoint;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Outcome;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/// Wires the console: the users' tools, the administrators', and those for one's own keys and
/// calls.
final class ConsoleWiring {
  private static final String ADMIN_DOOR = Console.DOOR + "-admin";

  private ConsoleWiring() {}

  static Endpoint endpoint(
      Weir weir,
      Accounts accounts,
      Optional<CodeFlow> issuer,
      InstantSource clock,
      Endpoint.Server server) {
    return new Console(
        server,
        new Entrance(
            new BrowserSessions(weir.store(), accounts, issuer, clock),
            weir.firstAdministrator(),
            weir.audit()),
        Map.of(
            "user", weir.toolbox(Door.HTTP).keptBy(porter(weir, Console.DOOR)),
            "admin", weir.adminToolbox(Door.HTTP).keptBy(porter(weir, ADMIN_DOOR)),
            "account", accountTools(weir, accounts)));
  }

  private static Toolbox accountTools(Weir weir, Accounts accounts) {
    List<Tool> tools = new ArrayList<>(new KeyTools(new Keyring(accounts)).tools());
    tools.add(
        new TrailTool(new Trail(weir.rights(), weir.audit()), List.of(Console.DOOR, ADMIN_DOOR))
            .tool());
    return new Toolbox(
        ToolSettings.select(tools, weir.settings(), Door.HTTP),
        new AccountKeeper(porter(weir, Console.DOOR)),
        weir.settings().get(ToolSettings.TIME_LIMIT));
  }

  private static Porter porter(Weir weir, String door) {
    return new Porter(weir.rights(), weir.audit(), door);
  }

  /// [Keyring] and [Trail] say who may do what. A page that watches the trail must not fill it.
  private record AccountKeeper(Porter porter) implements Doorkeeper {
    @Override
    public Predicate<Tool> listedTo(Caller caller) {
      return porter.listedTo(caller);
    }

    @Override
    public void note(Call call, String tool, JsonNode arguments, Outcome outcome, Duration taken) {
      if (!tool.equals(TrailTool.NAME)) {
        porter.note(call, tool, arguments, outcome, taken);
      }
    }
  }
}
