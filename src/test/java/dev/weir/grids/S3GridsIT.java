package dev.weir.grids;

import static dev.weir.grids.RemoteGridsTest.GRID;
import static dev.weir.grids.RemoteGridsTest.WINDOW;
import static dev.weir.grids.RemoteGridsTest.WINDOW_VALUES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Reads from S3Proxy, which checks signatures.
class S3GridsIT {
  private static final Map<String, String> AWS =
      Map.of(
          "aws.accessKeyId",
          "reader",
          "aws.secretAccessKey",
          "dummy",
          "aws.region",
          "us-east-1",
          "aws.disableEc2Metadata",
          "true");

  @TempDir static Path folder;
  private static Process proxy;
  private static String endpoint;

  @BeforeAll
  static void start() throws IOException {
    GRID.write(folder.resolve("buckets/maps/open/grid.zarr"));
    GRID.writeSharded(folder.resolve("buckets/maps/open/shard.zarr"));
    Files.delete(folder.resolve("buckets/maps/open/grid.zarr/c.3.3"));
    // S3Proxy serves to anyone what all users of the machine may read.
    try (Stream<Path> files = Files.walk(folder.resolve("buckets/maps/open"))) {
      for (Path file : files.toList()) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
      }
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    endpoint = "http://127.0.0.1:" + port;
    Path settings =
        Files.writeString(
            folder.resolve("s3proxy.conf"),
            """
            s3proxy.endpoint=%s
            s3proxy.authorization=aws-v2-or-v4
            s3proxy.identity=reader
            s3proxy.credential=dummy
            jclouds.provider=filesystem-nio2
            jclouds.identity=reader
            jclouds.credential=dummy
            jclouds.filesystem.basedir=%s
            """
                .formatted(endpoint, folder.resolve("buckets")));
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-jar",
            "/opt/weir-s3proxy/s3proxy.jar",
            "--properties",
            settings.toString());
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    proxy =
        command
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("s3proxy.log").toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    AWS.forEach(System::setProperty);
  }

  @AfterAll
  static void stop() throws InterruptedException {
    AWS.keySet().forEach(System::clearProperty);
    proxy.destroyForcibly().waitFor();
  }

  @Test
  void signedRequestsReadChunksAndShards() {
    try (TestWeir weir =
        new TestWeir(folder, Map.of("s3_endpoint", endpoint, "allow_urls", "s3://maps/open/"))) {
      for (int call = 0; call < 2; call++) {
        assertThat(
                RemoteGridsTest.values(
                    weir.owner().ask("read_region", WINDOW, "s3://maps/open/shard.zarr")))
            .isEqualTo(WINDOW_VALUES);
        assertThat(
                RemoteGridsTest.values(
                    weir.owner().ask("read_region", WINDOW, "s3://maps/open/grid.zarr")))
            .startsWith(WINDOW_VALUES.getFirst())
            .endsWith(-1);
      }
      assertThat(weir.owner().refusal("read_region", WINDOW, "s3://maps/other.zarr"))
          .startsWith("forbidden");
    }
  }

  @Test
  void anUnsignedPrefixSendsNoCredentials() {
    try (TestWeir weir =
        new TestWeir(
            folder, Map.of("s3_endpoint", endpoint, "allow_unsigned_urls", "s3://maps/"))) {
      assertThat(weir.owner().refusal("read_region", WINDOW, "s3://maps/open/grid.zarr"))
          .contains("status 403");
    }
  }
}
