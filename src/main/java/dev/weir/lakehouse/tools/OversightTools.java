package dev.weir.lakehouse.tools;

import static dev.weir.lakehouse.tools.DatabaseTools.DATABASE;
import static dev.weir.tool.Toolset.ADMIN;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.access.share.Shares;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.DatabaseRow;
import dev.weir.lakehouse.Databases;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.lakehouse.TableName;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// The tools with which platform administrators look over every team's databases and shares.
public final class OversightTools {
  record NoRequest() {}

  record DatabaseRequest(@Doc(DATABASE) String database) {}

  record MoveRequest(
      @Doc(DATABASE) String database, @Doc("The new owner's id (team-…).") String team) {}

  record BrowseRequest(
      @Doc("A database's id. Without one, the databases are listed.") Optional<String> database,
      @Doc("The namespace's levels; empty for the top.") @Default("[]") List<String> namespace) {}

  record RevokeRequest(@Doc(ShareTools.SHARE) String share) {}

  record AllDatabases(List<Databases.Details> databases) {}

  record AllShares(List<ShareView> shares) {}

  record Located(
      @JsonUnwrapped CatalogConnection connection, String bucket, String storageLocation) {}

  record Contents(
      String database,
      Namespace namespace,
      List<Namespace> namespaces,
      List<TableName> tables,
      List<TableName> views,
      List<TableName> semanticModels) {}

  record Revoked(boolean revoked, String share) {}

  private final Lakehouse lakehouse;
  private final Databases databases;
  private final PublishedModels models;
  private final Supplier<URI> server;

  /// `server` is how clients reach Weir over HTTP.
  public OversightTools(Lakehouse lakehouse, PublishedModels models, Supplier<URI> server) {
    this.lakehouse = lakehouse;
    this.databases = new Databases(lakehouse);
    this.models = models;
    this.server = server;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_databases", ADMIN)
            .describedAs("Lists the databases of all teams.")
            .thatOnly(Effect.READS)
            .handling(NoRequest.class, (_, _) -> allDatabases()),
        Tool.named("move_database", ADMIN)
            .describedAs(
                "Gives a database without shares to another team. The old team loses all access at"
                    + " once.")
            .thatOnly(Effect.MOVES)
            .handling(
                MoveRequest.class,
                (call, request) -> databases.move(open(call, request.database), request.team)),
        Tool.named("get_database_connection", ADMIN)
            .describedAs(
                "Gives the settings with which an engine reaches a database. It holds no secret.")
            .thatOnly(Effect.READS)
            .handling(
                DatabaseRequest.class, (call, request) -> locate(open(call, request.database))),
        Tool.named("browse_catalog", ADMIN)
            .describedAs(
                "Lists the namespaces, tables, views and models in one namespace of any database.")
            .thatOnly(Effect.READS)
            .handling(BrowseRequest.class, this::browse),
        Tool.named("list_shares", ADMIN)
            .describedAs("Lists the shares of all databases.")
            .thatOnly(Effect.READS)
            .handling(
                NoRequest.class, (_, _) -> new AllShares(ShareView.listed(lakehouse, Shares::all))),
        Tool.named("revoke_share", ADMIN)
            .describedAs("Ends any share at once, with its tokens and the handles made under it.")
            .thatOnly(Effect.DELETES)
            .handling(RevokeRequest.class, (_, request) -> revoke(request.share)));
  }

  private AllDatabases allDatabases() {
    return new AllDatabases(
        lakehouse.store().read(DatabaseRow::all).stream().map(databases::details).toList());
  }

  private Located locate(Database database) {
    Databases.Details details = databases.details(database.row());
    return new Located(
        CatalogConnection.to(database, server.get(), "USER_NAME:KEY"),
        details.bucket(),
        details.storageLocation());
  }

  private Object browse(Call call, BrowseRequest request) {
    Namespace namespace = new Namespace(request.namespace);
    if (request.database.isEmpty()) {
      if (!namespace.isRoot()) {
        throw Refusal.of(CommonCode.INVALID_ARGUMENT, "'namespace' needs a 'database'.");
      }
      return allDatabases();
    }
    Database database = open(call, request.database.get());
    return new Contents(
        database.id(),
        namespace,
        database.children(namespace),
        database.tables(namespace),
        database.views(namespace),
        models.names(database, namespace).stream()
            .map(name -> new TableName(namespace, name))
            .toList());
  }

  private Revoked revoke(String id) {
    return lakehouse
        .store()
        .write(
            control -> {
              Shares shares = lakehouse.rights().shares(control);
              shares.delete(
                  shares
                      .find(id)
                      .orElseThrow(
                          () ->
                              Refusal.of(CommonCode.NOT_FOUND, "No share has that id.")
                                  .next("Call list_shares, and pass a share's id (share-…).")));
              return new Revoked(true, id);
            });
  }

  private Database open(Call call, String id) {
    Database database = lakehouse.administer(call.caller(), id);
    database.row().ready();
    return database;
  }
}
