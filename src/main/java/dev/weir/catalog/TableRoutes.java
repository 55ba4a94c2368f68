package dev.weir.catalog;

import static dev.weir.catalog.CatalogRoute.Need.LIST;
import static dev.weir.catalog.CatalogRoute.Need.READ;
import static dev.weir.catalog.CatalogRoute.Need.WRITE;
import static dev.weir.catalog.CatalogRoute.answering;
import static dev.weir.catalog.CatalogRoute.silent;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLE;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLES;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLE_CREDENTIALS;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLE_METRICS;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLE_REGISTER;
import static org.apache.iceberg.rest.ResourcePaths.V1_TABLE_RENAME;
import static org.apache.iceberg.rest.ResourcePaths.V1_TRANSACTIONS_COMMIT;

import dev.weir.lakehouse.Change;
import dev.weir.lakehouse.Entries;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Vended;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ImmutableLoadCredentialsResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/// The operations on tables.
final class TableRoutes {
  static final List<CatalogRoute> ALL =
      List.of(
          answering("GET", V1_TABLES, LIST, call -> list(call, call.catalog().tables())),
          answering("POST", V1_TABLES, WRITE, TableRoutes::create),
          answering("POST", V1_TABLE_REGISTER, WRITE, TableRoutes::register),
          answering("GET", V1_TABLE, READ, TableRoutes::load),
          silent(
              "HEAD", V1_TABLE, READ, call -> call.catalog().tables().metadataLocation(name(call))),
          answering("POST", V1_TABLE, WRITE, TableRoutes::update),
          silent("DELETE", V1_TABLE, WRITE, TableRoutes::drop),
          answering("GET", V1_TABLE_CREDENTIALS, READ, TableRoutes::credentials),
          silent("POST", V1_TABLE_METRICS, READ, TableRoutes::takeReport),
          silent("POST", V1_TABLE_RENAME, WRITE, call -> rename(call, call.catalog().tables())),
          silent("POST", V1_TRANSACTIONS_COMMIT, WRITE, TableRoutes::transact));

  private TableRoutes() {}

  static String list(CatalogCall call, Entries entries) {
    return Page.of(call.request(), entries.list(call.request().namespace()), TableName::name)
        .json("identifiers");
  }

  static void rename(CatalogCall call, Entries entries) {
    RenameTableRequest request = call.request().body(RenameTableRequest.class);
    entries.rename(
        call.request().name("from", request.source()),
        call.request().name("to", request.destination()));
  }

  static Change change(CatalogCall call, TableName name) {
    UpdateTableRequest request = call.request().body(UpdateTableRequest.class);
    return new Change(name, request.requirements(), request.updates());
  }

  private static String create(CatalogCall call) {
    CreateTableRequest request = call.request().body(CreateTableRequest.class);
    TableName name = call.request().name("table", request.name());
    return withAccess(call, name, call.catalog().tables().create(name, request));
  }

  private static String register(CatalogCall call) {
    RegisterTableRequest request = call.request().body(RegisterTableRequest.class);
    TableName name = call.request().name("table", request.name());
    return withAccess(
        call,
        name,
        call.catalog().tables().register(name, request.metadataLocation(), request.overwrite()));
  }

  private static String load(CatalogCall call) {
    TableName name = name(call);
    TableMetadata table = call.catalog().tables().load(name);
    return withAccess(
        call,
        name,
        switch (choice(call, "snapshots", "all", "refs")) {
          case "refs" ->
              TableMetadata.buildFrom(table)
                  .withMetadataLocation(table.metadataFileLocation())
                  .suppressHistoricalSnapshots()
                  .build();
          default -> table;
        });
  }

  private static String update(CatalogCall call) {
    TableMetadata table =
        call.catalog().tables().commit(List.of(change(call, name(call)))).getFirst();
    return Messages.write(LoadTableResponse.builder().withTableMetadata(table).build());
  }

  private static void transact(CatalogCall call) {
    call.catalog()
        .tables()
        .commit(
            call.request().body(CommitTransactionRequest.class).tableChanges().stream()
                .map(
                    change ->
                        new Change(
                            call.request().name("tables", change.identifier()),
                            change.requirements(),
                            change.updates()))
                .toList());
  }

  private static void drop(CatalogCall call) {
    if (choice(call, "purgeRequested", "false", "true").equals("true")) {
      call.catalog().tables().purge(name(call));
    } else {
      call.catalog().tables().drop(name(call));
    }
  }

  /// Weir has no use for the figures. The audit trail shows that the table was scanned or written.
  private static void takeReport(CatalogCall call) {
    call.catalog().tables().metadataLocation(name(call));
    ReportMetricsRequest _ = call.request().body(ReportMetricsRequest.class);
  }

  private static String credentials(CatalogCall call) {
    TableMetadata table = call.catalog().tables().load(name(call));
    return Messages.write(
        ImmutableLoadCredentialsResponse.builder()
            .addAllCredentials(credentials(table, vend(call, table)))
            .build());
  }

  /// The table, with what the client needs to reach its files. Older clients look for credentials
  /// in `config`, and newer ones in `storage-credentials`.
  private static String withAccess(CatalogCall call, TableName name, TableMetadata table) {
    Vended vended = vend(call, table);
    LoadTableResponse.Builder response =
        LoadTableResponse.builder()
            .withTableMetadata(table)
            .addAllConfig(vended.config())
            .addAllConfig(vended.credentials())
            .addAllCredentials(credentials(table, vended));
    // A staged table has no name yet, under which its credentials could be renewed.
    if (!vended.credentials().isEmpty() && table.metadataFileLocation() != null) {
      response.addConfig("client.refresh-credentials-endpoint", credentialsPath(call, name));
    }
    return Messages.write(response.build());
  }

  /// Relative to the catalog's address.
  private static String credentialsPath(CatalogCall call, TableName name) {
    return V1_TABLE_CREDENTIALS
        .substring(1)
        .replace("{prefix}", call.catalog().database().id())
        .replace(
            "{namespace}",
            RESTUtil.encodePathSegment(
                String.join(CatalogRequest.SEPARATOR, name.namespace().levels())))
        .replace("{table}", RESTUtil.encodePathSegment(name.name()));
  }

  private static Vended vend(CatalogCall call, TableMetadata table) {
    return call.catalog()
        .vend(table, call.served().isReadOnly() ? Storage.Access.READ : Storage.Access.WRITE);
  }

  private static List<Credential> credentials(TableMetadata table, Vended vended) {
    return vended.credentials().isEmpty()
        ? List.of()
        : List.of(
            ImmutableCredential.builder()
                .prefix(table.location())
                .putAllConfig(vended.credentials())
                .build());
  }

  /// A parameter that has one of two values, in any case: Python writes `True`.
  private static String choice(CatalogCall call, String parameter, String usual, String other) {
    String value = call.request().parameter(parameter).orElse(usual).toLowerCase(Locale.ROOT);
    if (!value.equals(usual) && !value.equals(other)) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "'%s' must be %s or %s.", parameter, usual, other);
    }
    return value;
  }

  private static TableName name(CatalogCall call) {
    return call.request().name("table");
  }
}
