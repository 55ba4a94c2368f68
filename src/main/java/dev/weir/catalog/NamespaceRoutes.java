package dev.weir.catalog;

import static dev.weir.catalog.CatalogRoute.Need.LIST;
import static dev.weir.catalog.CatalogRoute.Need.READ;
import static dev.weir.catalog.CatalogRoute.Need.WRITE;
import static dev.weir.catalog.CatalogRoute.answering;
import static dev.weir.catalog.CatalogRoute.silent;
import static org.apache.iceberg.rest.ResourcePaths.V1_NAMESPACE;
import static org.apache.iceberg.rest.ResourcePaths.V1_NAMESPACES;
import static org.apache.iceberg.rest.ResourcePaths.V1_NAMESPACE_PROPERTIES;

import com.google.common.collect.Sets;
import dev.weir.lakehouse.Namespace;
import dev.weir.tool.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;

/// The operations on namespaces.
final class NamespaceRoutes {
  static final List<CatalogRoute> ALL =
      List.of(
          answering("GET", V1_NAMESPACES, LIST, NamespaceRoutes::list),
          answering("POST", V1_NAMESPACES, WRITE, NamespaceRoutes::create),
          answering("GET", V1_NAMESPACE, READ, call -> describe(call, call.request().namespace())),
          silent(
              "HEAD",
              V1_NAMESPACE,
              READ,
              call -> call.catalog().namespaces().require(call.request().namespace())),
          silent(
              "DELETE",
              V1_NAMESPACE,
              WRITE,
              call -> call.catalog().namespaces().drop(call.request().namespace())),
          answering("POST", V1_NAMESPACE_PROPERTIES, WRITE, NamespaceRoutes::update));

  private record Described(Namespace namespace, Map<String, String> properties) {}

  private record Updated(Set<String> updated, Set<String> removed, Set<String> missing) {}

  private NamespaceRoutes() {}

  private static String list(CatalogCall call) {
    Namespace parent = CatalogRequest.namespace(call.request().parameter("parent").orElse(""));
    return Page.of(call.request(), call.catalog().namespaces().list(parent), Namespace::dotted)
        .json("namespaces");
  }

  private static String create(CatalogCall call) {
    CreateNamespaceRequest request = call.request().body(CreateNamespaceRequest.class);
    Namespace namespace = new Namespace(List.of(request.namespace().levels()));
    call.request().note("namespace", namespace.dotted());
    call.catalog().namespaces().create(namespace, request.properties());
    return describe(call, namespace);
  }

  private static String describe(CatalogCall call, Namespace namespace) {
    return Json.MAPPER.writeValueAsString(
        new Described(namespace, call.catalog().namespaces().properties(namespace)));
  }

  private static String update(CatalogCall call) {
    UpdateNamespacePropertiesRequest request =
        call.request().body(UpdateNamespacePropertiesRequest.class);
    Set<String> removed =
        call.catalog()
            .namespaces()
            .update(call.request().namespace(), request.updates(), request.removals());
    return Json.MAPPER.writeValueAsString(
        new Updated(
            request.updates().keySet(),
            removed,
            Sets.difference(new LinkedHashSet<>(request.removals()), removed)));
  }
}
