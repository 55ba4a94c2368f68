package dev.weir.catalog;

import static dev.weir.catalog.CatalogRoute.Need.LIST;
import static dev.weir.catalog.CatalogRoute.Need.READ;
import static dev.weir.catalog.CatalogRoute.Need.WRITE;
import static dev.weir.catalog.CatalogRoute.answering;
import static dev.weir.catalog.CatalogRoute.silent;
import static org.apache.iceberg.rest.ResourcePaths.V1_VIEW;
import static org.apache.iceberg.rest.ResourcePaths.V1_VIEWS;
import static org.apache.iceberg.rest.ResourcePaths.V1_VIEW_REGISTER;
import static org.apache.iceberg.rest.ResourcePaths.V1_VIEW_RENAME;

import dev.weir.lakehouse.TableName;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.responses.ImmutableLoadViewResponse;
import org.apache.iceberg.view.ViewMetadata;

/// The operations on views.
final class ViewRoutes {
  static final List<CatalogRoute> ALL =
      List.of(
          answering("GET", V1_VIEWS, LIST, call -> TableRoutes.list(call, call.catalog().views())),
          answering("POST", V1_VIEWS, WRITE, ViewRoutes::create),
          answering("POST", V1_VIEW_REGISTER, WRITE, ViewRoutes::register),
          answering("GET", V1_VIEW, READ, call -> json(call.catalog().views().load(name(call)))),
          silent(
              "HEAD", V1_VIEW, READ, call -> call.catalog().views().metadataLocation(name(call))),
          answering(
              "POST",
              V1_VIEW,
              WRITE,
              call -> json(call.catalog().views().commit(TableRoutes.change(call, name(call))))),
          silent("DELETE", V1_VIEW, WRITE, call -> call.catalog().views().drop(name(call))),
          silent(
              "POST",
              V1_VIEW_RENAME,
              WRITE,
              call -> TableRoutes.rename(call, call.catalog().views())));

  private ViewRoutes() {}

  private static String create(CatalogCall call) {
    CreateViewRequest request = call.request().body(CreateViewRequest.class);
    return json(
        call.catalog().views().create(call.request().name("view", request.name()), request));
  }

  private static String register(CatalogCall call) {
    RegisterViewRequest request = call.request().body(RegisterViewRequest.class);
    return json(
        call.catalog()
            .views()
            .register(call.request().name("view", request.name()), request.metadataLocation()));
  }

  private static String json(ViewMetadata view) {
    return Messages.write(
        ImmutableLoadViewResponse.builder()
            .metadata(view)
            .metadataLocation(Objects.requireNonNull(view.metadataFileLocation()))
            .build());
  }

  private static TableName name(CatalogCall call) {
    return call.request().name("view");
  }
}
