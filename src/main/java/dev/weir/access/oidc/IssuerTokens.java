package dev.weir.access.oidc;

import com.google.common.collect.Comparators;
import dev.weir.access.Role;
import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.config.Settings;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// Finds the caller behind an issuer's token, and keeps that user's roles in step with its groups.
public final class IssuerTokens {
  private final Store store;
  private final Audit audit;
  private final TokenCheck check;
  private final Identities identities;
  private final boolean createsUsers;
  private final List<GroupRole> groupRoles;

  /// Asks nothing of the issuer until a token comes. `endpoints` count as audiences.
  public IssuerTokens(
      Store store, Audit audit, Settings settings, List<URI> endpoints, InstantSource clock) {
    this.store = store;
    this.audit = audit;
    check = new TokenCheck(settings, endpoints, clock);
    identities = new Identities(store, settings);
    createsUsers = settings.get(OidcSettings.CREATE_USERS);
    groupRoles = settings.get(OidcSettings.GROUP_ROLES);
  }

  /// Empty for text that is no issuer's token. Refuses one that is invalid, or cannot be judged
  /// now.
  public Optional<Caller> holder(String token) {
    return check
        .bearer(token)
        .map(
            bearer -> {
              Caller.Token proof = new Caller.Token(token, bearer.isPlatformAdmin());
              return user(bearer)
                  .<Caller>map(user -> new Caller.User(user.id(), user.name(), Optional.of(proof)))
                  .orElseGet(
                      () -> new Caller.Unlinked(bearer.subject(), bearer.name().orElse(""), proof));
            });
  }

  /// The teams that `oidc_group_roles` names, but which do not exist.
  public List<String> unknownTeams() {
    return store.read(
        control ->
            groupRoles.stream()
                .map(GroupRole::team)
                .distinct()
                .filter(team -> teamId(control, team).isEmpty())
                .toList());
  }

  /// Nearly always there is nothing to change, and so no need to wait for other writers.
  private Optional<Caller.User> user(Bearer bearer) {
    record Seen(Optional<Identities.Link> link, boolean needsChange) {}
    Seen seen =
        store.read(
            control -> {
              Optional<Identities.Link> link = identities.find(control, bearer.subject());
              return new Seen(
                  link,
                  link.map(found -> dueSeats(control, found, bearer).isPresent())
                      .orElse(createsUsers));
            });
    if (!seen.needsChange()) {
      return seen.link().map(Identities.Link::user);
    }
    long start = System.nanoTime();
    Map<String, String> changes = new LinkedHashMap<>();
    Optional<Caller.User> user = store.write(control -> update(control, bearer, changes));
    if (!changes.isEmpty()) {
      audit.record(
          new Audit.Ended(
              user.orElseThrow(),
              "http",
              "sign_in",
              changes,
              AuditRecord.OK,
              OptionalLong.empty(),
              Duration.ofNanos(System.nanoTime() - start)));
    }
    return user;
  }

  /// Notes in `changes` the subject of a new user, and the new role in each team where it differs.
  private Optional<Caller.User> update(
      Transaction control, Bearer bearer, Map<String, String> changes) {
    if (createsUsers && identities.find(control, bearer.subject()).isEmpty()) {
      identities.link(control, Newcomers.add(control, bearer), bearer.subject());
      changes.put("subject", bearer.subject());
    }
    Optional<Identities.Link> link = identities.find(control, bearer.subject());
    Optional<GroupSeats> due = link.flatMap(found -> dueSeats(control, found, bearer));
    if (due.isPresent()) {
      Caller.User user = link.orElseThrow().user();
      changes.putAll(due.get().changesFrom(GroupSeats.of(control, user)));
      due.get().save(control, user);
      control.update(
          "UPDATE identities SET groups_as_of = ? WHERE user_id = ?", bearer.issued(), user.id());
    }
    return link.map(Identities.Link::user);
  }

  /// What the token makes of the user's roles, if that must be stored. The newest token decides, or
  /// an older one could bring back a role that was taken away.
  private Optional<GroupSeats> dueSeats(Transaction control, Identities.Link link, Bearer bearer) {
    if (bearer.issued() < link.groupsAsOf()) {
      return Optional.empty();
    }
    GroupSeats present = GroupSeats.of(control, link.user());
    boolean isNews = !groupRoles.isEmpty() && bearer.issued() > link.groupsAsOf();
    return Optional.of(present.under(givenRoles(control, bearer)))
        .filter(due -> isNews || !due.equals(present));
  }

  private Map<String, Role> givenRoles(Transaction control, Bearer bearer) {
    Map<String, Role> given = new HashMap<>();
    for (GroupRole entry : groupRoles) {
      if (bearer.groups().contains(entry.group())) {
        teamId(control, entry.team())
            .ifPresent(team -> given.merge(team, entry.role(), Comparators::max));
      }
    }
    return given;
  }

  private static Optional<String> teamId(Transaction control, String nameOrId) {
    return control.first(
        row -> row.getString(1), "SELECT id FROM teams WHERE ? IN (id, name)", nameOrId);
  }
}
