package dev.weir.access.oidc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GroupSeatsTest {
  private static final List<Role> ROLES = List.of(Role.values());
  private static final List<String> TEAMS = List.of("a", "b", "c", "d");

  @Test
  void aRoleIsTheHigherOfTheUsersOwnAndTheGroupsWhateverCameBefore() {
    Random random = new Random(6);
    for (int round = 0; round < 200; round++) {
      Map<String, Role> own = someRoles(random);
      GroupSeats seats = new GroupSeats(own, Map.of());
      for (int token = 0; token < 5; token++) {
        Map<String, Role> given = someRoles(random);
        seats = seats.under(given);

        Map<String, Role> expected = new HashMap<>(own);
        given.forEach(
            (team, role) ->
                expected.merge(team, role, (one, other) -> one.includes(other) ? one : other));
        assertThat(seats.roles()).isEqualTo(expected);
        assertThat(seats.under(given)).isEqualTo(seats);
      }
    }
  }

  @Test
  void aRoleThatAnAdministratorSetsMeanwhileIsTheUsersOwn() {
    GroupSeats raised =
        new GroupSeats(Map.of("b", Role.READER), Map.of())
            .under(Map.of("a", Role.WRITER, "b", Role.ADMIN));

    GroupSeats edited = new GroupSeats(Map.of("a", Role.READER), raised.raises());

    assertThat(edited.under(Map.of("a", Role.WRITER, "b", Role.ADMIN)).under(Map.of()).roles())
        .isEqualTo(Map.of("a", Role.READER));
  }

  private static Map<String, Role> someRoles(Random random) {
    Map<String, Role> roles = new HashMap<>();
    TEAMS.stream()
        .filter(_ -> random.nextBoolean())
        .forEach(team -> roles.put(team, ROLES.get(random.nextInt(ROLES.size()))));
    return roles;
  }
}
