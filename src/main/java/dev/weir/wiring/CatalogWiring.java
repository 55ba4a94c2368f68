package dev.weir.wiring;

import dev.weir.access.Accounts;
import dev.weir.catalog.IcebergApi;
import dev.weir.config.Settings;
import dev.weir.http.Endpoint;
import dev.weir.semantic.ModelDocuments;
import dev.weir.tool.TimeLimit;
import dev.weir.tool.Toolset;
import java.util.List;

/// Wires the Iceberg REST catalog.
final class CatalogWiring {
  private CatalogWiring() {}

  /// It is served with the `catalog` toolset.
  static List<Endpoint> endpoints(Weir weir, Accounts accounts, Endpoint.Server server) {
    Settings settings = weir.settings();
    if (!settings.get(ToolSettings.TOOLSETS).contains(Toolset.CATALOG)) {
      return List.of();
    }
    return List.of(
        new IcebergApi(
            new IcebergApi.Served(
                weir.lakehouse(),
                new ModelDocuments(weir.store()),
                accounts,
                weir.audit(),
                new TimeLimit(settings.get(ToolSettings.TIME_LIMIT)),
                settings.get(ToolSettings.READ_ONLY)),
            server));
  }
}
