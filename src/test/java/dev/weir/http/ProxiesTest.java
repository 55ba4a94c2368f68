package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "10.0.0.7, 10.0.0.7, true",
    "10.0.0.7, 10.0.0.6, false",
    "172.16.0.0/12, 172.31.255.255, true",
    "172.16.0.0/12, 172.32.0.0, false",
    "192.168.1.9/24, 192.168.1.200, true",
    "0.0.0.0/0, 203.0.113.1, true",
    "0.0.0.0/0, ::1, false",
    "fd00::/8, fd12::1, true",
    "fd00::/8, fe80::1, false"
  })
  void aNetworkHoldsTheAddressesUnderItsPrefix(String network, String address, boolean isInside) {
    assertThat(Proxies.Network.parse(network).contains(InetAddress.ofLiteral(address)))
        .isEqualTo(isInside);
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.0/8, 403", "10.0.0.0/8, 200"})
  void onlyATrustedProxyIsBelieved(String proxies, int status) {
    try (Site site =
        new Site(
            folder, Map.of("public_url", "https://weir.example.com", "trusted_proxies", proxies))) {
      Site.Visitor proxy =
          site.guest()
              .with("X-Forwarded-Host", "Weir.example.com:443")
              .with("X-Forwarded-Proto", "https");

      assertThat(proxy.get(SignIn.METADATA_PATH).status()).isEqualTo(200);
      assertThat(
              proxy
                  .with("X-Forwarded-Host", "weir.example.com, other.example.com")
                  .get(SignIn.METADATA_PATH)
                  .status())
          .isEqualTo(status);
      assertThat(proxy.with("X-Forwarded-Proto", "http").get(SignIn.METADATA_PATH).status())
          .isEqualTo(status);
      assertThat(
              proxy
                  .with("X-Forwarded-Host", "localhost")
                  .get(SignIn.METADATA_PATH)
                  .ok()
                  .path("resource")
                  .asString())
          .isEqualTo("https://weir.example.com/mcp");
    }
  }
}
