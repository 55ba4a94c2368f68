package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.FirstAdministrator;
import dev.weir.access.Passwords;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.http.HttpDoor;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.Company;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.wiring.DoorWiring;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstAdministratorTest {
  private static final String ACCEPT = "{invitation: %s, name: %s, password: 'open sesame'}";

  @TempDir Path folder;

  @Test
  void aLinkWorksOnceAtAnyServerOfTheWorkspaceAndTheSessionEndsWithThePassword() {
    try (Company company = new Company(folder);
        TestWeir second = new TestWeir(folder, Map.of("port", "0"));
        HttpDoor _ = DoorWiring.serveHttp(second.weir())) {
      String invitation = second.weir().firstAdministrator().invite().orElseThrow();
      Tab tab = new Tab(company.weir().address());

      assertThat(tab.status("session/invitation", ACCEPT, "guess", "ada")).isEqualTo(403);
      assertThat(tab.status("session/invitation", ACCEPT, invitation, "A!")).isEqualTo(400);
      tab.ask("session/invitation", ACCEPT, invitation, "ada");

      Tab elsewhere = tab.at(second.weir().address());
      assertThat(elsewhere.ask("user/list_databases", "{}").at("/databases/0/name").asString())
          .isEqualTo("shop");
      assertThat(elsewhere.ask("admin/list_users", "{}").path("users")).hasSize(1);
      assertThat(elsewhere.status("session/invitation", ACCEPT, invitation, "eve")).isEqualTo(403);
      assertThat(second.weir().firstAdministrator().invite()).isEmpty();

      Store store = company.weir().store();
      new Passwords(store, company::now).set(new Users(store).named("ada"), "another");
      assertThat(tab.isSignedIn()).isFalse();
    }
  }

  @Test
  void aWorkspaceThatHasUsersGetsNoLink() {
    try (TestWeir weir = new TestWeir(folder, Map.of())) {
      Agent _ = weir.user("ana", Role.READER);
      assertThat(weir.weir().firstAdministrator().invite()).isEmpty();
    }
  }

  @Test
  void aLinkEndsAfterAnHourOrOnceThereIsAnAdministratorAndStoresNothingInAPlainFolder() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    try (TestWeir weir = new TestWeir(folder, Map.of(), now::get)) {
      FirstAdministrator first = weir.weir().firstAdministrator();
      String expired = first.invite().orElseThrow();
      now.updateAndGet(then -> then.plus(Duration.ofHours(1)));
      assertThatThrownBy(() -> first.accept(expired, "ada", "open sesame"))
          .hasMessageContaining("expired");
      assertThat(folder).isEmptyDirectory();

      String overtaken = first.invite().orElseThrow();
      Caller.User _ = new Users(weir.weir().store()).administrator();
      assertThatThrownBy(() -> first.accept(overtaken, "ada", "open sesame"))
          .hasMessageContaining("has been used");
    }
  }
}
