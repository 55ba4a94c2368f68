package dev.weir.testing;

import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.store.Ids;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Toolbox;
import dev.weir.wiring.Door;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// A real Weir on a folder of the test's, with real workers.
public final class TestWeir implements AutoCloseable {
  private final Weir weir;
  private final Map<Door, Toolbox> toolboxes = new ConcurrentHashMap<>();

  public TestWeir(Path folder) {
    this(folder, Map.of());
  }

  /// Settings go by their names in `weir.yml`
  public TestWeir(Path folder, Map<String, String> settings) {
    this(folder, settings, InstantSource.system());
  }

  public TestWeir(Path folder, Map<String, String> settings, InstantSource clock) {
    Workspace workspace = new Workspace(folder);
    try {
      weir =
          new Weir(
              workspace,
              Settings.read(
                  Weir.declaredSettings(),
                  withControlDatabase(folder, settings),
                  Map.of(),
                  workspace),
              clock);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, String> withControlDatabase(Path folder, Map<String, String> given) {
    Map<String, String> settings = new HashMap<>(given);
    DatabaseServer.insteadOfSqlite(folder)
        .ifPresent(uri -> settings.putIfAbsent("control_database", uri));
    return settings;
  }

  public Weir weir() {
    return weir;
  }

  /// The workspace's owner, with every tool.
  public Agent owner() {
    return agent(Caller.OWNER, Door.COMMAND_LINE);
  }

  /// A new user of the default team, who comes in over HTTP.
  public Agent user(String name, Role role) {
    String id = Ids.next("portal");
    weir.store()
        .write(
            database -> {
              database.update(
                  "INSERT INTO users (id, name, access_level, is_platform_admin, created_at) VALUES"
                      + " (?, ?, 'member', false, 0)",
                  id,
                  name);
              return database.update(
                  "INSERT INTO memberships VALUES (?, ?, ?)",
                  id,
                  Membership.DEFAULT_TEAM,
                  role.label());
            });
    return agent(new Caller.User(id, name), Door.HTTP);
  }

  public Agent agent(Caller caller, Door door) {
    return new Agent(toolboxes.computeIfAbsent(door, weir::toolbox), Call.by(caller));
  }

  /// The worker processes of this Weir, known by its temporary folder among their arguments.
  public List<ProcessHandle> workers() {
    try {
      String temp = weir.temp().path().toString();
      return ProcessHandle.current()
          .children()
          .filter(child -> child.info().commandLine().orElse("").contains(temp))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    weir.close();
  }
}
