package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Membership;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Engines reach the Iceberg catalog with an issuer's token too.
class IssuerCatalogTest extends IssuerFixture {
  @Test
  void aTokenHasTheRightsOfItsUser() {
    serve(Map.of("oidc_create_users", "true", "oidc_group_roles", "staff=default:reader"));
    String created =
        WeirProcess.runHere(
                "call",
                "create_database",
                Agent.json("{team: %s, name: 'lake'}", Membership.DEFAULT_TEAM),
                "--json",
                "-w",
                folder)
            .out();
    String namespaces =
        "/iceberg/v1/" + Json.MAPPER.readTree(created).path("id").asString() + "/namespaces";
    Site.Visitor staff = holder("{sub: 'a', groups: 'staff'}").visitor();

    assertThat(staff.get(namespaces).status()).isEqualTo(200);
    assertThat(staff.send("POST", namespaces, "{namespace: ['main']}").status()).isEqualTo(403);
    assertThat(holder("{sub: 'b'}").visitor().get(namespaces).status()).isEqualTo(404);
    assertThat(
            holder("{sub: 'a', groups: 'staff', aud: 'other'}").visitor().get(namespaces).status())
        .isEqualTo(401);
  }
}
