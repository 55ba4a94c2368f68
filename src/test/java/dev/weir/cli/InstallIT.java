package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import dev.weir.tool.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// What a new user does, outside the checkout, with a clone of its last commit.
@Timeout(900)
class InstallIT {
  private static final String ANSWER = "Amsterdam +\\d+\\.\\d\\d";

  @TempDir private static Path folder;

  @BeforeAll
  static void cloneTheSources() throws Exception {
    shell("git clone -q --depth 1 \"file://$SOURCES\" clone");
  }

  @Test
  void aCloneRunsTheDemo() throws Exception {
    assertThat(shell("cd clone && ./weir demo")).containsPattern(ANSWER);
  }

  @Test
  void theArchiveAndTheBundleNeedNoJdk() throws Exception {
    shell(
        """
        (cd clone && mvn -B -q -Dquick -Pdist package)
        mkdir 'My Programs' downloads
        mv clone/target/dist/weir-*.tar.gz clone/target/dist/weir-*.mcpb downloads
        rm -r clone/target/dist
        tar -xzf downloads/*.tar.gz -C 'My Programs' --strip-components=1
        """);
    Path home = folder.toRealPath().resolve("My Programs");
    String weir = "env -i PATH=/nowhere 'My Programs/weir' ";

    // This first run begins the caches, whose rehearsal would fail if it read the user's settings.
    shell("WEIR_QUERY_SLOTS=nonsense 'My Programs/weir' --version");
    assertThat(shell(weir + "demo")).containsPattern(ANSWER);
    // The launcher adds the system's folders to the path, which may hold another Java.
    assertThat(
            shell("WEIR_JAVA_OPTIONS=-XshowSettings:properties 'My Programs/weir' --version 2>&1"))
        .contains("java.home = " + home.resolve("runtime"));

    JsonNode server =
        Json.MAPPER.readTree(shell(weir + "connect cursor -w weir-demo")).at("/mcpServers/weir");
    assertThat(server.path("command").asString()).isEqualTo(home.resolve("weir").toString());
    assertThat(server.path("args"))
        .map(JsonNode::asString)
        .containsExactly("stdio", "-w", folder.toRealPath().resolve("weir-demo").toString());

    // With AOTMode=on, a JVM that cannot use its cache fails.
    await().atMost(Duration.ofMinutes(10)).until(() -> Files.exists(home.resolve("app/rehearsed")));
    assertThat(shell("WEIR_JAVA_OPTIONS=-XX:AOTMode=on 'My Programs/weir' --version"))
        .startsWith("Weir ");
    assertThat(home.resolve("app/worker.aot")).isNotEmptyFile();

    JsonNode seen =
        Json.MAPPER.readTree(
            shell(
                """
                here=$PWD
                cd "$SOURCES/src/test/clients"
                node bundle.js "$here"/downloads/*.mcpb "$here/Claude Extensions" "$here/weir-demo"
                sh "$here/Claude Extensions/weir" warm-up
                """));
    assertThat(seen.path("needsFolder").asBoolean()).isTrue();
    assertThat(seen.path("databases").findValuesAsString("name")).contains("demo");
    assertThat(seen.at("/sum/rows/0/n").asInt()).isEqualTo(42);
  }

  @CanIgnoreReturnValue
  private static String shell(String script) throws Exception {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile());
    shell.environment().put("SOURCES", Path.of("").toAbsolutePath().toString());
    Finished run = WeirProcess.finish(shell);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }
}
