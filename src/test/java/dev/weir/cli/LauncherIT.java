package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// The launcher in a fresh copy of the sources, with the real Maven.
@Timeout(600)
class LauncherIT {
  @TempDir private Path folder;

  @Test
  void buildsOnceAndThenRunsFromAnywhereWithNothing() throws Exception {
    shell(
        """
        mkdir -p "Zoë's checkout/src" bin "données"
        cp -R "$SOURCES/weir" "$SOURCES/pom.xml" "$SOURCES/.mvn" "$SOURCES/docs" "Zoë's checkout"
        cp -R "$SOURCES/src/main" "Zoë's checkout/src"
        ln -s "../Zoë's checkout/weir" bin/relative
        ln -s "$PWD/bin/relative" bin/weir
        """);

    Finished together =
        shell(
            """
            bin/weir --version &
            bin/weir --version &
            echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' | bin/weir stdio
            wait
            """);
    assertThat(together.err()).isEqualTo("Building Weir...\n");
    assertThat(together.out().lines().sorted())
        .satisfiesExactly(
            line -> assertThat(line).matches("Weir \\d\\S+"),
            line -> assertThat(line).matches("Weir \\d\\S+"),
            line -> assertThat(line).isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}"));

    Finished bare =
        shell(
            "env -i PATH=/nowhere bin/weir call run_sql \"{\\\"sql\\\": \\\"SELECT length('é') AS"
                + " n\\\"}\" -w données");
    assertThat(bare.out()).startsWith("n\n-\n1\n");
    assertThat(bare.err()).isEmpty();

    Finished broken =
        shell(
            """
            echo 'not XML' >"Zoë's checkout/pom.xml"
            if bin/weir --version; then exit 1; fi
            rm -r "Zoë's checkout" "données" bin
            """);
    assertThat(broken.out()).isEmpty();
    assertThat(broken.err()).contains("Building Weir", "The build failed");
  }

  /// The script goes through a file, as this JVM's own locale may not carry its letters.
  @CanIgnoreReturnValue
  private Finished shell(String script) throws Exception {
    Path file = Files.writeString(folder.resolve("script"), script);
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-e", file.toString()).directory(folder.toFile());
    shell.environment().put("SOURCES", Path.of("").toAbsolutePath().toString());
    Finished run = WeirProcess.finish(shell);
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }
}
