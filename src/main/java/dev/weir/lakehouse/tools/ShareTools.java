package dev.weir.lakehouse.tools;

import static dev.weir.lakehouse.tools.DatabaseTools.DATABASE;
import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.Toolset.MANAGE;

import dev.weir.access.Reach;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.share.Share;
import dev.weir.access.share.SharedObject;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.DatabaseRow;
import dev.weir.lakehouse.Environment;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.store.Names;
import dev.weir.tool.Audience;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/// The tools with which teams share objects, and see what they have been given.
public final class ShareTools {
  static final String SHARE = "A share's id (share-…), from list_shares.";
  static final String OBJECTS =
      "Tables, views and models. A view is only a definition, and hides no rows.";
  static final String LISTED = "Offer its metadata to a data catalog. This grants nothing.";
  static final String CONTACT = "Whom to ask about it.";
  static final String RECIPIENT = "A note on whom it is for.";
  static final String DESCRIPTION = "What it is for.";
  static final String EXPIRY = "When it ends: ISO 8601 with a zone.";
  static final String ADDS_TABLES = "Add the tables that the chosen models read.";
  static final String DIMENSIONS =
      "With governed_only: the fields (DATASET.field) that the recipient may group and filter by.";
  static final String ROW_FILTERS =
      "With governed_only: field filters as in query_semantic_model, which hold for every row"
          + " read.";

  record DatabaseRequest(@Doc(DATABASE) String database) {}

  record NoRequest() {}

  record CreateRequest(
      @Doc(DATABASE) String database,
      @Doc(Names.RULE) String name,
      @Doc(OBJECTS) @Range(min = 1, max = ShareContents.MOST_OBJECTS) List<SharedObject> objects,
      @Doc("Issue a secret for an outside party. Default: only without recipient_team and listed.")
          Optional<Boolean> external,
      @Doc("A team's id, from list_share_teams.") Optional<String> recipientTeam,
      @Doc(LISTED) @Default("false") boolean listed,
      @Doc(CONTACT) @Range(max = 200) Optional<String> contact,
      @Doc(RECIPIENT) @Range(max = 120) Optional<String> recipient,
      @Doc(DESCRIPTION) @Range(max = 280) Optional<String> description,
      @Doc(EXPIRY) Optional<String> expiresAt,
      @Doc(ADDS_TABLES) @Default("true") boolean includeModelTables,
      @Doc("Let the recipient ask the models' questions, with no right to their tables.")
          @Default("false")
          boolean governedOnly,
      @Doc(DIMENSIONS) @Range(max = 1000) Optional<List<String>> dimensions,
      @Doc(ROW_FILTERS) @Range(max = 10) Optional<List<ObjectNode>> rowFilters) {}

  record UpdateRequest(
      @Doc(DATABASE) String database,
      @Doc(SHARE) String share,
      @Doc("Replaces the list.") @Range(min = 1, max = ShareContents.MOST_OBJECTS)
          Optional<List<SharedObject>> objects,
      @Doc(RECIPIENT) @Range(max = 120) Optional<String> recipient,
      @Doc(DESCRIPTION) @Range(max = 280) Optional<String> description,
      @Doc(LISTED) Optional<Boolean> listed,
      @Doc(CONTACT) @Range(max = 200) Optional<String> contact,
      @Doc(EXPIRY) Optional<String> expiresAt,
      @Doc("Let it last until it is deleted.") @Default("false") boolean removeExpiry,
      @Doc(ADDS_TABLES) @Default("true") boolean includeModelTables,
      @Doc(DIMENSIONS) @Range(max = 1000) Optional<List<String>> dimensions,
      @Doc(ROW_FILTERS) @Range(max = 10) Optional<List<ObjectNode>> rowFilters) {

    void requireChange() {
      if (removeExpiry && expiresAt.isPresent()) {
        throw Refusal.of(INVALID_ARGUMENT, "Give 'expires_at' or 'remove_expiry', not both.");
      }
      if (!removeExpiry
          && Stream.of(
                  objects,
                  recipient,
                  description,
                  listed,
                  contact,
                  expiresAt,
                  dimensions,
                  rowFilters)
              .allMatch(Optional::isEmpty)) {
        throw Refusal.of(INVALID_ARGUMENT, "There is nothing to change.")
            .next("Give at least one new value, such as objects or expires_at.");
      }
    }
  }

  record RotateRequest(@Doc(DATABASE) String database, @Doc(SHARE) String share) {}

  record DeleteRequest(
      @Doc(DATABASE) String database,
      @Doc(SHARE) String share,
      @Doc("The share's exact name.") String confirmName) {}

  record Team(String id, String name) {}

  record Recipients(String database, List<Team> teams) {}

  record Limits(int shares, int objects) {}

  record Given(List<ShareView> shares, Limits limits) {}

  /// Row filters are not shown, as their values may name what they hide.
  record Gift(
      String id,
      String name,
      String description,
      String database,
      String databaseName,
      Environment environment,
      Optional<String> recipientTeam,
      String ownerTeam,
      String ownerTeamName,
      Set<SharedObject> objects,
      boolean governedOnly,
      Optional<String> expiresAt) {}

  record Gifts(List<Gift> shares) {}

  private final Lakehouse lakehouse;
  private final Sharing sharing;

  /// `server` is how clients reach Weir over HTTP.
  public ShareTools(Lakehouse lakehouse, PublishedModels models, Supplier<URI> server) {
    this.lakehouse = lakehouse;
    this.sharing = new Sharing(lakehouse, models, server);
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_share_teams", MANAGE)
            .describedAs("Lists the teams with which a database that you administer can be shared.")
            .thatOnly(Effect.READS)
            .handling(DatabaseRequest.class, this::recipients),
        Tool.named("list_shares", MANAGE)
            .describedAs(
                "Lists the shares of one of your team's databases, and what each grants now.")
            .thatOnly(Effect.READS)
            .handling(DatabaseRequest.class, this::given)
            .listedTo(Audience.READERS),
        Tool.named("list_received_shares", MANAGE)
            .describedAs("Lists what other teams share with yours.")
            .thatOnly(Effect.READS)
            .handling(NoRequest.class, (call, _) -> received(call.caller()))
            .listedTo(Audience.READERS),
        Tool.named("create_share", MANAGE)
            .describedAs(
                """
                Gives another team, an outside party or both read access to objects of a database that you administer. Confirm the recipient and objects with the user first.
                A shared table shows all its rows. To share only a model's metrics, use governed_only.
                An outside party's secret is shown once.\
                """)
            .thatOnly(Effect.CREATES)
            .handling(
                CreateRequest.class,
                (call, request) -> sharing.create(call, managed(call, request.database), request)),
        Tool.named("update_share", MANAGE)
            .describedAs(
                "Changes a share; what you leave out stays. Its team, external and governed_only"
                    + " are fixed.")
            .thatOnly(Effect.UPDATES)
            .handling(
                UpdateRequest.class,
                (call, request) -> sharing.update(call, managed(call, request.database), request)),
        Tool.named("rotate_share_credential", MANAGE)
            .describedAs(
                "Gives an external share a new secret, shown once. The old one and its tokens stop"
                    + " at once.")
            .thatOnly(Effect.DELETES)
            .handling(
                RotateRequest.class,
                (call, request) -> sharing.rotate(managed(call, request.database), request.share)),
        Tool.named("delete_share", MANAGE)
            .describedAs("Ends a share at once, with its tokens and the handles made under it.")
            .thatOnly(Effect.DELETES)
            .handling(
                DeleteRequest.class,
                (call, request) ->
                    sharing.delete(
                        managed(call, request.database), request.share, request.confirmName)));
  }

  private Recipients recipients(Call call, DatabaseRequest request) {
    Database database = managed(call, request.database);
    return new Recipients(
        database.id(),
        new Teams(lakehouse.store())
            .list().stream()
                .filter(team -> !team.id().equals(database.row().team()))
                .map(team -> new Team(team.id(), team.name()))
                .toList());
  }

  private Given given(Call call, DatabaseRequest request) {
    Database database = lakehouse.open(call.caller(), request.database, Role.READER);
    if (database.reach() instanceof Reach.Shared shared) {
      throw Lakehouse.readOnly(database.row(), shared).next("Call list_received_shares for yours.");
    }
    return new Given(
        ShareView.listed(lakehouse, shares -> shares.of(database.id())),
        new Limits(Sharing.MOST_SHARES, ShareContents.MOST_OBJECTS));
  }

  private Gifts received(Caller caller) {
    return new Gifts(ReceivedShare.by(caller, lakehouse).stream().map(ShareTools::gift).toList());
  }

  private static Gift gift(ReceivedShare received) {
    Share share = received.share();
    DatabaseRow database = received.database();
    return new Gift(
        share.id(),
        share.name(),
        share.notes().description(),
        database.id(),
        database.name(),
        database.environment(),
        received.team(),
        database.team(),
        received.ownerName(),
        received.objects(),
        share.governance().isPresent(),
        share.expiresAt().map(Instant::toString));
  }

  private Database managed(Call call, String database) {
    return lakehouse.open(call.caller(), database, Role.ADMIN);
  }
}
