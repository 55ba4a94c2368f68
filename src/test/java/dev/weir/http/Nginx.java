package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/// A real TLS proxy on loopback, which `.ci/install.d/keycloak.sh` installs. Its `location` block
/// is the one in docs/sign-in.md.
final class Nginx implements AutoCloseable {
  private static final Pattern LOCATION = Pattern.compile("location / \\{[^}]+}");

  private final Path folder;
  private final int port;
  private final int plainPort;
  private Optional<Process> process = Optional.empty();

  /// Chooses the ports, which Weir must know before the proxy can know Weir's.
  Nginx(Path folder) throws IOException, InterruptedException {
    this.folder = folder;
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = one.getLocalPort();
      plainPort = other.getLocalPort();
    }
    WeirProcess.Finished made =
        WeirProcess.finish(
            new ProcessBuilder(
                    "openssl",
                    "req",
                    "-x509",
                    "-newkey",
                    "rsa:2048",
                    "-nodes",
                    "-days",
                    "2",
                    "-subj",
                    "/CN=localhost",
                    "-addext",
                    "subjectAltName=DNS:localhost",
                    "-keyout",
                    "key.pem",
                    "-out",
                    "certificate.pem")
                .directory(folder.toFile()));
    assertThat(made.status()).as(made.err()).isZero();
  }

  URI url() {
    return URI.create("https://localhost:" + port);
  }

  /// Where it passes requests on that were never encrypted.
  URI plainUrl() {
    return URI.create("http://localhost:" + plainPort);
  }

  Path certificate() {
    return folder.resolve("certificate.pem");
  }

  void passTo(int weirPort) throws IOException {
    String location =
        LOCATION
            .matcher(Files.readString(Path.of("docs/sign-in.md")))
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    Path configuration =
        Files.writeString(
            folder.resolve("nginx.conf"),
            """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
              access_log off;
              client_body_temp_path body;
              proxy_temp_path proxy;
              fastcgi_temp_path fastcgi;
              uwsgi_temp_path uwsgi;
              scgi_temp_path scgi;
              server {
                listen 127.0.0.1:%s ssl;
                listen 127.0.0.1:%s;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                %s
              }
            }
            """
                .formatted(port, plainPort, location.replace(":8765", ":" + weirPort)));
    Path log = folder.resolve("nginx.log");
    Process started =
        new ProcessBuilder(
                "/usr/sbin/nginx",
                "-p",
                folder.toString(),
                "-c",
                configuration.toString(),
                "-e",
                "stderr")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    process = Optional.of(started);
    // It writes this file once it listens.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> !started.isAlive() || Files.exists(folder.resolve("nginx.pid")));
    assertThat(started.isAlive()).as(Files.readString(log)).isTrue();
  }

  /// A client that trusts the proxy's certificate, and no other.
  HttpClient client() throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream pem = Files.newInputStream(certificate())) {
      trusted.setCertificateEntry(
          "proxy", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(tls).version(HttpClient.Version.HTTP_1_1).build();
  }

  @Override
  public void close() {
    process.ifPresent(running -> running.destroyForcibly().onExit().join());
  }
}
