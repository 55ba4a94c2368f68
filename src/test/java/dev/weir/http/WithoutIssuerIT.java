package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WithoutIssuerIT {
  @Test
  @Timeout(120)
  void aServerWithKeysLoadsNothingOfOidcButItsSettings(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("classes.log");
    List<String> command = new ArrayList<>(WeirProcess.command("serve", "--port", 0, "-w", folder));
    command.add(1, "-Xlog:class+load:file=" + log);
    Process server =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (HttpClient client = HttpClient.newHttpClient()) {
      URI endpoint = URI.create(server.inputReader(UTF_8).readLine().replaceFirst(".* ", ""));
      HttpRequest request =
          HttpRequest.newBuilder(endpoint).header("Authorization", "Bearer weir_unknown").build();
      assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(401);
    } finally {
      server.destroy();
      server.waitFor();
    }

    // The console declares CodeFlow.Attempt, a plain record, among its requests.
    assertThat(
            Pattern.compile("dev\\.weir\\.access\\.oidc\\.(CodeFlow\\$Attempt|\\w+)")
                .matcher(Files.readString(log))
                .results()
                .map(found -> found.group(1)))
        .containsOnly("OidcSettings", "GroupRole", "CodeFlow$Attempt");
    assertThat(Files.readAllLines(log))
        .noneMatch(
            line -> line.contains("java.net.http.") || line.contains("com.nimbusds.jose.jwk."));
  }
}
