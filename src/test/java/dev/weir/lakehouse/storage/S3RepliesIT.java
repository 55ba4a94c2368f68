package dev.weir.lakehouse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.access.S3Clients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;

/// What S3's reference lets a server do, and SeaweedFS never does.
class S3RepliesIT {
  private static final S3Location TABLE = new S3Location("lake", "t");
  private static final String EMPTY_PAGE =
      """
      <ListBucketResult>
        <IsTruncated>true</IsTruncated><NextContinuationToken>more</NextContinuationToken>
      </ListBucketResult>
      """;
  private static final String LAST_PAGE =
      """
      <ListBucketResult>
        <IsTruncated>false</IsTruncated>
        <Contents><Key>t/data/</Key><Size>0</Size><LastModified>2025-01-01T00:00:00Z</LastModified></Contents>
        <Contents><Key>t/data/0</Key><Size>1</Size><LastModified>2025-01-01T00:00:00Z</LastModified></Contents>
      </ListBucketResult>
      """;

  private final List<String> deletions = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private S3Objects objects;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    StaticCredentialsProvider keys =
        StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy"));
    objects =
        new S3Objects(
            S3Clients.builder(
                    Optional.of(URI.create("http://127.0.0.1:" + server.getAddress().getPort())))
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .credentialsProvider(keys)
                .build(),
            keys,
            Duration.ofMinutes(1),
            Optional.empty());
  }

  @AfterEach
  void stop() {
    objects.client().close();
    server.stop(0);
  }

  @Test
  void aPageWithNoKeysIsNotTheEnd() {
    assertThat(objects.isEmpty(TABLE)).isFalse();
  }

  @Test
  void aFoldersMarkerIsNoFile() {
    assertThat(objects.list(TABLE)).map(StoredFile::location).containsExactly("s3://lake/t/data/0");
  }

  @Test
  void aBatchIsDeletedWhereOnlyAnMd5WillDo() {
    objects.deleteUnder(TABLE);

    assertThat(deletions).singleElement().asString().contains("t/data/<", "t/data/0<");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if (exchange.getRequestMethod().equals("GET")) {
        boolean isFirst = !exchange.getRequestURI().getQuery().contains("continuation-token");
        reply(exchange, 200, isFirst ? EMPTY_PAGE : LAST_PAGE);
      } else if (exchange.getRequestHeaders().containsKey("Content-MD5")) {
        deletions.add(request);
        reply(exchange, 200, "<DeleteResult/>");
      } else {
        reply(exchange, 400, "<Error><Code>MissingContentMD5</Code></Error>");
      }
    }
  }

  private static void reply(HttpExchange exchange, int status, String xml) throws IOException {
    byte[] body = xml.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
