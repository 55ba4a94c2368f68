package dev.weir.lakehouse.tools;

import static dev.weir.tool.CommonCode.CONFLICT;
import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.access.Teams;
import dev.weir.access.share.Governance;
import dev.weir.access.share.Share;
import dev.weir.access.share.SharedObject;
import dev.weir.access.share.Shares;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Databases;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.store.Ids;
import dev.weir.store.Names;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/// Makes, changes and ends shares, for a caller who administers the database.
record Sharing(Lakehouse lakehouse, PublishedModels models, Supplier<URI> server) {
  static final int MOST_SHARES = 20;

  record Saved(
      ShareView share,
      List<SharedObject> addedTables,
      List<String> warnings,
      @JsonUnwrapped @Nullable OutsideAccess access) {}

  record Rotated(ShareView share, @JsonUnwrapped OutsideAccess access) {}

  record Deleted(boolean deleted, String id, String name) {}

  Saved create(Call call, Database database, ShareTools.CreateRequest request)
      throws IOException, InterruptedException {
    Names.check("share", request.name());
    if (database.isAttached()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "Database '%s' is an attached catalog, whose grants are not Weir's to give.",
              database.name())
          .next("Have the catalog's owner grant access there.");
    }
    boolean isExternal =
        request.external().orElse(request.recipientTeam().isEmpty() && !request.listed());
    if (!isExternal && request.recipientTeam().isEmpty() && !request.listed()) {
      throw Refusal.of(INVALID_ARGUMENT, "The share would have no recipient.")
          .next("Set external, recipient_team or listed.");
    }
    Optional<Governance> governance =
        governance(
            request.governedOnly()
                ? Optional.of(new Governance(List.of(), List.of()))
                : Optional.empty(),
            request.dimensions(),
            request.rowFilters());
    ShareContents contents =
        contents(call, database, request.objects(), governance, request.includeModelTables());
    return change(
        database,
        shares -> {
          Share share =
              new Share(
                  Ids.next("share"),
                  database.id(),
                  request.name(),
                  request.recipientTeam(),
                  isExternal ? Optional.of(Ids.next("svc")) : Optional.empty(),
                  new Share.Notes(
                      request.description().orElse(""),
                      request.recipient().orElse(""),
                      request.contact().orElse(""),
                      request.listed()),
                  contents.objects(),
                  governance,
                  request.expiresAt().map(text -> expiry(text, shares.now())),
                  shares.now().toEpochMilli(),
                  call.caller().id());
          requireRoom(shares, database, share);
          shares.save(share);
          grant(shares, share);
          return new Saved(
              ShareView.of(share, shares),
              contents.addedTables(),
              contents.warnings(),
              isExternal ? OutsideAccess.renew(shares, database, share, server.get()) : null);
        });
  }

  Saved update(Call call, Database database, ShareTools.UpdateRequest request)
      throws IOException, InterruptedException {
    Share seen =
        lakehouse
            .store()
            .read(control -> find(lakehouse.rights().shares(control), database, request.share()));
    request.requireChange();
    Optional<Governance> governance =
        governance(seen.governance(), request.dimensions(), request.rowFilters());
    ShareContents contents =
        request.objects().isPresent() || !governance.equals(seen.governance())
            ? contents(
                call,
                database,
                request.objects().orElse(seen.objects()),
                governance,
                request.includeModelTables())
            : new ShareContents(seen.objects(), List.of(), List.of());
    return change(
        database,
        shares -> {
          if (!find(shares, database, request.share()).equals(seen)) {
            throw Refusal.of(CONFLICT, "Someone else changed the share meanwhile.")
                .next("Look at it with list_shares, and try again.");
          }
          Share.Notes notes = seen.notes();
          Share share =
              seen.amended(
                  new Share.Notes(
                      request.description().orElse(notes.description()),
                      request.recipient().orElse(notes.recipient()),
                      request.contact().orElse(notes.contact()),
                      request.listed().orElse(notes.isListed())),
                  contents.objects(),
                  governance,
                  request
                      .expiresAt()
                      .map(text -> expiry(text, shares.now()))
                      .or(() -> seen.expiresAt().filter(_ -> !request.removeExpiry())));
          if (share.clientId().isEmpty() && share.team().isEmpty() && !share.notes().isListed()) {
            throw Refusal.of(INVALID_ARGUMENT, "Unless it is listed, this share has no recipient.")
                .next("End it with delete_share.");
          }
          shares.save(share);
          if (request.objects().isPresent()) {
            grant(shares, share);
          }
          return new Saved(
              ShareView.of(share, shares), contents.addedTables(), contents.warnings(), null);
        });
  }

  Rotated rotate(Database database, String id) {
    return change(
        database,
        shares -> {
          Share share = find(shares, database, id);
          if (share.clientId().isEmpty()) {
            throw Refusal.of(
                INVALID_ARGUMENT, "Share '%s' is not external, so it has no secret.", share.name());
          }
          return new Rotated(
              ShareView.of(share, shares),
              OutsideAccess.renew(shares, database, share, server.get()));
        });
  }

  Deleted delete(Database database, String id, String confirmName) {
    return change(
        database,
        shares -> {
          Share share = find(shares, database, id);
          if (!share.name().equals(confirmName)) {
            throw Refusal.of(
                INVALID_ARGUMENT,
                "'confirm_name' must be the share's exact name. Nothing was deleted.");
          }
          shares.delete(share);
          return new Deleted(true, share.id(), share.name());
        });
  }

  private <T> T change(Database database, Function<Shares, T> change) {
    return lakehouse
        .store()
        .write(
            control -> {
              if (!Databases.current(control, database).team().equals(database.row().team())) {
                throw Lakehouse.unknownDatabase();
              }
              return change.apply(lakehouse.rights().shares(control));
            });
  }

  private ShareContents contents(
      Call call,
      Database database,
      List<SharedObject> chosen,
      Optional<Governance> governance,
      boolean addsTables)
      throws IOException, InterruptedException {
    return governance.isPresent()
        ? ShareContents.governed(call, database, models, chosen, governance.get())
        : ShareContents.plain(database, models, chosen, addsTables);
  }

  private static Optional<Governance> governance(
      Optional<Governance> old,
      Optional<List<String>> dimensions,
      Optional<List<ObjectNode>> rowFilters) {
    if (old.isEmpty()
        && !(dimensions.orElse(List.of()).isEmpty() && rowFilters.orElse(List.of()).isEmpty())) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "'dimensions' and 'row_filters' hold only in a governed_only share. Any other gives whole"
              + " tables.");
    }
    return old.map(
        terms ->
            new Governance(
                dimensions.orElse(terms.dimensions()), rowFilters.orElse(terms.rowFilters())));
  }

  private static void requireRoom(Shares shares, Database database, Share share) {
    share
        .team()
        .filter(
            team ->
                team.equals(database.row().team()) || Teams.find(shares.control(), team).isEmpty())
        .ifPresent(
            _ -> {
              throw Refusal.of(
                      INVALID_ARGUMENT,
                      "'recipient_team' must be the id of a team other than the owner.")
                  .next("Call list_share_teams to see them.");
            });
    List<Share> others = shares.of(database.id());
    if (others.stream().anyMatch(other -> other.name().equals(share.name()))) {
      throw Refusal.of(
              CONFLICT, "Database '%s' already has a share '%s'.", database.name(), share.name())
          .next("Choose another name, or change that one with update_share.");
    }
    if (others.size() >= MOST_SHARES) {
      throw Refusal.of(CONFLICT, "The limit is %d shares for a database.", MOST_SHARES)
          .next("Delete one, or add the objects to one with update_share.");
    }
  }

  private static void grant(Shares shares, Share share) {
    List<SharedObject> absent = shares.grant(share);
    if (!absent.isEmpty()) {
      throw Refusal.of(
              NOT_FOUND,
              "'objects' names what the database does not have: %s.",
              absent.stream()
                  .map(object -> object.kind() + " '" + object.dotted() + "'")
                  .collect(joining(", ")))
          .next("Call list_tables and list_semantic_models to see what it has.");
    }
  }

  private static Share find(Shares shares, Database database, String id) {
    return shares
        .find(id)
        .filter(share -> share.database().equals(database.id()))
        .orElseThrow(
            () ->
                Refusal.of(NOT_FOUND, "No share of database '%s' has that id.", database.name())
                    .next("Call list_shares, and pass a share's id (share-…), not its name."));
  }

  private static Instant expiry(String text, Instant now) {
    try {
      Instant expiry = OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MILLIS);
      if (expiry.isAfter(now) && expiry.atOffset(ZoneOffset.UTC).getYear() <= 9999) {
        return expiry;
      }
    } catch (DateTimeException _) {
      // Refused below, in the same words.
    }
    throw Refusal.of(
        INVALID_ARGUMENT,
        "'expires_at' must lie in the future, in ISO 8601 with a zone, such as"
            + " 2030-01-31T00:00:00Z.");
  }
}
