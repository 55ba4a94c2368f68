package dev.weir.access.oidc;

import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// A user's roles, by the teams' ids, and which of them are owed to the issuer's groups.
///
/// A group only ever raises a role. What the user had before is remembered, and comes back when the
/// group no longer applies. A role that an administrator has changed since is the user's own.
record GroupSeats(Map<String, Role> roles, Map<String, Raise> raises) {
  record Raise(Optional<Role> from, Role to) {}

  static GroupSeats of(Transaction control, Caller.User user) {
    Map<String, Role> roles = new TreeMap<>();
    Teams.seats(control, user).forEach(seat -> roles.put(seat.team(), seat.role()));
    Map<String, Raise> raises = new TreeMap<>();
    control
        .list(
            row ->
                Map.entry(
                    row.getString(1),
                    new Raise(
                        Optional.ofNullable(row.getString(2)).map(Role::labelled),
                        Role.labelled(row.getString(3)))),
            "SELECT team_id, own_role, role FROM group_roles WHERE user_id = ?",
            user.id())
        .forEach(raise -> raises.put(raise.getKey(), raise.getValue()));
    return new GroupSeats(roles, raises);
  }

  /// As they are when the user's groups give these roles, and no others.
  GroupSeats under(Map<String, Role> given) {
    Map<String, Role> newRoles = new TreeMap<>(roles);
    raises.forEach(
        (team, raise) -> {
          if (newRoles.remove(team, raise.to())) {
            raise.from().ifPresent(own -> newRoles.put(team, own));
          }
        });
    Map<String, Raise> newRaises = new TreeMap<>();
    given.forEach(
        (team, role) -> {
          Optional<Role> own = Optional.ofNullable(newRoles.get(team));
          if (own.filter(held -> held.includes(role)).isEmpty()) {
            newRoles.put(team, role);
            newRaises.put(team, new Raise(own, role));
          }
        });
    return new GroupSeats(newRoles, newRaises);
  }

  /// The role, or "none", in each team where it was another before.
  Map<String, String> changesFrom(GroupSeats before) {
    Map<String, String> changes = new TreeMap<>();
    before.roles.keySet().forEach(team -> changes.put(team, "none"));
    roles.forEach((team, role) -> changes.put(team, role.label()));
    changes.keySet().removeIf(team -> roles.get(team) == before.roles.get(team));
    return changes;
  }

  void save(Transaction control, Caller.User user) {
    Teams.seat(
        control,
        user,
        roles.entrySet().stream()
            .map(seat -> new Teams.Seat(seat.getKey(), seat.getValue()))
            .toList());
    control.update("DELETE FROM group_roles WHERE user_id = ?", user.id());
    raises.forEach(
        (team, raise) ->
            control.update(
                "INSERT INTO group_roles (user_id, team_id, own_role, role) VALUES (?, ?, ?, ?)",
                user.id(),
                team,
                raise.from().map(Role::label).orElse(null),
                raise.to().label()));
  }
}
