package dev.weir.wiring;

import dev.weir.access.Accounts;
import dev.weir.access.oidc.CodeFlow;
import dev.weir.access.oidc.IssuerTokens;
import dev.weir.access.oidc.OidcSettings;
import dev.weir.config.Setting;
import dev.weir.datasets.Datasets;
import dev.weir.http.Endpoint;
import dev.weir.http.HttpDoor;
import dev.weir.http.HttpSettings;
import dev.weir.http.Monitoring;
import dev.weir.http.ServedProject;
import dev.weir.mcp.HttpTransport;
import dev.weir.mcp.Instructions;
import dev.weir.mcp.McpService;
import dev.weir.mcp.Prompt;
import dev.weir.mcp.Resource;
import dev.weir.tool.Toolset;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Wires the doors.
public final class DoorWiring {
  static final List<Setting<?>> SETTINGS =
      Stream.concat(HttpSettings.ALL.stream(), OidcSettings.ALL.stream()).toList();

  private DoorWiring() {}

  public static McpService mcp(Weir weir, Door door) {
    List<Toolset> toolsets =
        weir.settings().get(ToolSettings.TOOLSETS).stream()
            .filter(toolset -> toolset != Toolset.DATASETS || weir.datasets().isPresent())
            .toList();
    List<Prompt> prompts =
        toolsets.contains(Toolset.SEMANTIC) ? List.of(AuthoringWiring.prompt()) : List.of();
    return new McpService(
        weir.toolbox(door),
        Stream.concat(
                weir.datasets().map(DoorWiring::dataCatalog).stream(),
                prompts.stream().<Resource>map(Prompt::attachment))
            .toList(),
        prompts,
        Weir.version(),
        Instructions.about(toolsets));
  }

  public static HttpDoor serveHttp(Weir weir) {
    return serveHttp(weir, InstantSource.system());
  }

  /// The clock is that of keys and log-ins.
  public static HttpDoor serveHttp(Weir weir, InstantSource clock) {
    Optional<Datasets> datasets = weir.datasets();
    Accounts accounts =
        Accounts.in(
            weir.store(), () -> datasets.flatMap(each -> each.environment().secretKey()), clock);
    datasets
        .flatMap(each -> each.environment().adminPassword())
        .ifPresent(
            password -> accounts.passwords().ensure(accounts.users().administrator(), password));
    Optional<IssuerTokens> issued = SignInWiring.issuerTokens(weir, clock);
    // A lambda would load these classes even without an issuer.
    Optional<CodeFlow> codeFlow =
        issued.isEmpty()
            ? Optional.empty()
            : Optional.of(new CodeFlow(issued.get(), weir.settings(), clock));
    return new HttpDoor(
        weir.settings(),
        SignInWiring.tokens(weir.settings(), accounts, issued),
        new HttpDoor.Served(
            Map.of(
                HttpTransport.PATH,
                mcp(weir, Door.HTTP),
                HttpDoor.ADMIN_PATH,
                new McpService(
                    weir.adminToolbox(Door.HTTP), Weir.version(), Instructions.FOR_ADMINISTRATORS)),
            weir.exports(),
            datasets.map(
                each ->
                    new ServedProject(
                        each,
                        accounts,
                        weir.audit(),
                        weir.settings().get(ToolSettings.TIME_LIMIT))),
            server ->
                endpoints(
                    weir,
                    accounts,
                    server,
                    ConsoleWiring.endpoint(weir, accounts, codeFlow, clock, server))));
  }

  private static List<Endpoint> endpoints(
      Weir weir, Accounts accounts, Endpoint.Server server, Endpoint console) {
    weir.servedAt(server.base());
    List<Endpoint> endpoints = new ArrayList<>(CatalogWiring.endpoints(weir, accounts, server));
    endpoints.add(
        new Monitoring(
            weir.health(), weir.audit(), weir.engine().slots(), weir.rights(), server.signIn()));
    endpoints.add(console);
    return endpoints;
  }

  private static Resource dataCatalog(Datasets datasets) {
    String name = "data_catalog_from_" + datasets.info().name();
    return new Resource.Answer(
        "sqrl://data-catalog",
        name,
        "The datasets that you may read, with their columns and parameters.",
        "get_" + name);
  }
}
