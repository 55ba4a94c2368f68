package dev.weir.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// A real Iceberg REST catalog on loopback, which keeps its tables on [SeaweedFs] and takes
/// [Keycloak]'s tokens for the audience `nessie`. It ends with this JVM.
public final class Nessie {
  private Nessie() {}

  /// Returns the catalog's address. `rule` is the expression, over `role`, `op` and `path`, that
  /// says what is allowed.
  public static URI start(SeaweedFs s3, Keycloak keycloak, String rule) throws IOException {
    Path folder = Files.createTempDirectory("nessie-");
    List<Integer> ports = Servers.freePorts(2);
    String properties =
        """
        quarkus.http.host=127.0.0.1
        quarkus.http.port=%d
        quarkus.management.host=127.0.0.1
        quarkus.management.port=%d
        quarkus.otel.sdk.disabled=true
        quarkus.oidc.auth-server-url=%s
        quarkus.oidc.client-id=nessie
        quarkus.oidc.token.audience=nessie
        nessie.server.authentication.enabled=true
        nessie.server.authorization.enabled=true
        nessie.server.authorization.rules.only=%s
        nessie.catalog.default-warehouse=main
        nessie.catalog.warehouses.main.location=s3://%s/nessie
        S3.endpoint=%s
        S3.sts-endpoint=%6$s
        S3.region=us-east-1
        S3.path-style-access=true
        S3.client-iam.enabled=true
        S3.client-iam.assume-role=%s
        S3.access-key=urn:nessie-secret:quarkus:keys
        keys.name=%s
        keys.secret=%s
        """
            .replace("S3.", "nessie.catalog.service.s3.default-options.")
            .formatted(
                ports.getFirst(),
                ports.getLast(),
                keycloak.issuer(),
                rule,
                SeaweedFs.BUCKET,
                s3.endpoint(),
                SeaweedFs.ROLE,
                SeaweedFs.KEY,
                SeaweedFs.SECRET);
    Files.writeString(
        Files.createDirectory(folder.resolve("config")).resolve("application.properties"),
        properties);
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-jar",
            "/opt/weir-nessie/nessie-quarkus-0.99.0-runner.jar");
    command.environment().putAll(SeaweedFs.ENVIRONMENT);
    Servers.await(
        Servers.start(command, folder),
        folder,
        () -> new Socket(InetAddress.getLoopbackAddress(), ports.getFirst()).close());
    return URI.create("http://127.0.0.1:" + ports.getFirst() + "/iceberg");
  }
}
