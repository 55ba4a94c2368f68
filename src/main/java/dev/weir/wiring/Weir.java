package dev.weir.wiring;

import dev.weir.access.FirstAdministrator;
import dev.weir.access.Porter;
import dev.weir.access.Rights;
import dev.weir.access.audit.Audit;
import dev.weir.admin.Health;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.datasets.Datasets;
import dev.weir.datasets.models.ModelSettings;
import dev.weir.engine.Engine;
import dev.weir.engine.EngineSettings;
import dev.weir.http.HttpDoor;
import dev.weir.http.HttpSettings;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.lakehouse.storage.StorageSettings;
import dev.weir.scratch.Exports;
import dev.weir.scratch.Scratch;
import dev.weir.scratch.ScratchSettings;
import dev.weir.scratch.ScratchTools;
import dev.weir.scratch.Shelf;
import dev.weir.semantic.Authoring;
import dev.weir.semantic.Publisher;
import dev.weir.semantic.SemanticTools;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.semantic.duckdb.Shortcuts;
import dev.weir.store.Store;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One running Weir: its parts, wired together by constructors. Making one opens and stores
/// nothing.
public final class Weir implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(Weir.class);

  private final Workspace workspace;
  private final Settings settings;
  private final TempFolder temp;
  private final Store store;
  private final Rights rights;
  private final Audit audit;
  private final FirstAdministrator firstAdministrator;
  private final Engine engine;
  private final Health health;
  private final Lakehouse lakehouse;
  private final Scratch scratch;
  private final Exports exports;
  private final Shortcuts shortcuts;
  private final SemanticTools semantic;
  private final DatasetWiring datasets;
  private volatile URI address;

  public Weir(Workspace workspace, Settings settings) {
    this(workspace, settings, InstantSource.system());
  }

  public Weir(Workspace workspace, Settings settings, InstantSource clock) {
    this.workspace = workspace;
    this.settings = settings;
    temp = new TempFolder(settings);
    store = new Store(workspace, settings.get(Store.SERVER));
    rights = new Rights(store, clock);
    audit = new Audit(store, settings, clock);
    firstAdministrator = new FirstAdministrator(store, clock);
    address = HttpDoor.address(settings, settings.get(HttpSettings.PORT));
    lakehouse = new Lakehouse(workspace, settings, store, rights);
    engine =
        new Engine(
            settings, List.of(workspace.warehouse(), workspace.builds(), workspace.cache()), temp);
    health = new Health(store, engine);
    Optional<Shelf> shelf = ReplicaWiring.shelf(this, clock);
    scratch = new Scratch(settings, store, shelf, engine, temp, clock);
    exports = new Exports(workspace, settings, rights, shelf, clock);
    shortcuts = new Shortcuts(settings);
    semantic =
        new SemanticTools(
            lakehouse, store, engine, new DuckDbRunner(engine, shortcuts, temp), scratch, clock);
    datasets = new DatasetWiring(this, clock);
  }

  /// Every setting that a flag, the environment or `weir.yml` may give.
  public static List<Setting<?>> declaredSettings() {
    return Stream.<List<Setting<?>>>of(
            ToolSettings.ALL,
            DoorWiring.SETTINGS,
            EngineSettings.ALL,
            ReplicaWiring.SETTINGS,
            StorageSettings.ALL,
            ScratchSettings.ALL,
            GridWiring.SETTINGS,
            ModelSettings.ALL,
            List.of(TempFolder.PARENT, Audit.DAYS, Shortcuts.DISABLED))
        .flatMap(List::stream)
        .toList();
  }

  /// From the jar's manifest, which classes outside a jar lack.
  public static String version() {
    return Objects.requireNonNullElse(
        Weir.class.getPackage().getImplementationVersion(), "unreleased");
  }

  /// The tools that are switched on for this door.
  public Toolbox toolbox(Door door) {
    List<Tool> tools = new ArrayList<>(LakehouseWiring.tools(this));
    tools.addAll(semantic.tools());
    tools.addAll(semantic.authoring().tools());
    tools.addAll(datasets.tools());
    GridWiring grids = new GridWiring(this, door);
    tools.addAll(grids.tools());
    tools.addAll(new ScratchTools(scratch, exports, grids.sqlAdditions()).tools());
    return toolbox(tools, door, door.label());
  }

  /// The tools of platform administrators.
  public Toolbox adminToolbox(Door door) {
    return toolbox(AdminWiring.tools(this), door, door.label() + "-admin");
  }

  private Toolbox toolbox(List<Tool> tools, Door door, String label) {
    return new Toolbox(
        joinNamesakes(ToolSettings.select(tools, settings, door)),
        new Porter(rights, audit, label),
        settings.get(ToolSettings.TIME_LIMIT));
  }

  /// `list_tables` and `describe_table` mean the catalog when given a database, else scratch
  /// tables.
  private static List<Tool> joinNamesakes(List<Tool> tools) {
    Map<String, Tool> byName = new LinkedHashMap<>();
    tools.forEach(
        tool ->
            byName.merge(
                tool.name(), tool, (catalog, scratch) -> catalog.orWithout("database", scratch)));
    return List.copyOf(byName.values());
  }

  /// For a server: starts a worker, and clears what killed processes left, both in the background.
  public void warmUp() {
    Thread.ofPlatform()
        .name("warm-up")
        .daemon()
        .start(
            () -> {
              try {
                engine.warmUp();
                temp.clearLeftovers();
              } catch (IOException | Refusal e) {
                LOG.debug("Could not warm up", e);
              }
            });
  }

  public Workspace workspace() {
    return workspace;
  }

  public Settings settings() {
    return settings;
  }

  public TempFolder temp() {
    return temp;
  }

  public Store store() {
    return store;
  }

  public Rights rights() {
    return rights;
  }

  public FirstAdministrator firstAdministrator() {
    return firstAdministrator;
  }

  public Audit audit() {
    return audit;
  }

  /// How clients reach this workspace's HTTP server: as it runs, or else as it is set up.
  public URI address() {
    return address;
  }

  void servedAt(URI base) {
    address = base;
  }

  public Lakehouse lakehouse() {
    return lakehouse;
  }

  public Engine engine() {
    return engine;
  }

  public Authoring authoring() {
    return semantic.authoring();
  }

  PublishedModels models() {
    return semantic.published();
  }

  public Shortcuts shortcuts() {
    return shortcuts;
  }

  public Health health() {
    return health;
  }

  public Publisher publisher() {
    return semantic.publisher();
  }

  /// Empty without `squirrels.yml`, or with the toolset off. Refuses a project that is broken.
  public Optional<Datasets> datasets() {
    return datasets.datasets();
  }

  public Scratch scratch() {
    return scratch;
  }

  public Exports exports() {
    return exports;
  }

  @Override
  public void close() {
    datasets.close();
    engine.close();
    temp.close();
    audit.close();
    store.close();
  }
}
