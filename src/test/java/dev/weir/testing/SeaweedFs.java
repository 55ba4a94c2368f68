package dev.weir.testing;

import dev.weir.access.S3Clients;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/// A real S3 server with STS, on loopback. One is started for all the tests of a JVM, and ends with
/// it.
///
/// ```java
/// TestWeir weir = new TestWeir(folder, SeaweedFs.shared().settings("my-test"));
/// ```
public final class SeaweedFs {
  public static final String BUCKET = "lake";
  public static final String KEY = "dummy-server-key";
  public static final String SECRET = "dummy-server-secret";
  public static final String ROLE = "arn:aws:iam::role/Clients";

  /// For a Weir, or another client with the server's keys, in a process of its own.
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "AWS_ACCESS_KEY_ID",
          KEY,
          "AWS_SECRET_ACCESS_KEY",
          SECRET,
          "AWS_REGION",
          "us-east-1",
          "AWS_EC2_METADATA_DISABLED",
          "true");

  private static final Map<String, String> PROPERTIES =
      Map.of(
          "aws.accessKeyId",
          KEY,
          "aws.secretAccessKey",
          SECRET,
          "aws.region",
          "us-east-1",
          "aws.disableEc2Metadata",
          "true");

  private static final String IDENTITIES =
      """
      {"identities": [{"name": "weir", "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
                       "actions": ["Admin", "Read", "Write", "List", "Tagging"]}]}
      """
          .formatted(KEY, SECRET);

  /// The role may do anything, so that only a session policy can be what refuses.
  private static final String ROLES =
      """
      {"sts": {"tokenDuration": "1h", "maxSessionLength": "12h", "issuer": "weir-test", "signingKey": "%s"},
       "policy": {"defaultEffect": "Deny"},
       "policies": [{"name": "Everything", "document": {"Version": "2012-10-17",
         "Statement": [{"Effect": "Allow", "Action": ["s3:*"], "Resource": ["*"]}]}}],
       "roles": [{"roleName": "Clients", "roleArn": "%s", "attachedPolicies": ["Everything"],
         "trustPolicy": {"Version": "2012-10-17",
           "Statement": [{"Effect": "Allow", "Principal": "*", "Action": ["sts:AssumeRole"]}]}}]}
      """
          .formatted(
              Base64.getEncoder()
                  .encodeToString("dummy".repeat(8).getBytes(StandardCharsets.UTF_8)),
              ROLE);

  private static SeaweedFs shared;

  private final URI endpoint;
  private final S3Client admin;

  private SeaweedFs() throws IOException {
    Path folder = Files.createTempDirectory("seaweedfs-");
    Iterator<Integer> ports = Servers.freePorts(8).iterator();
    endpoint = URI.create("http://127.0.0.1:" + ports.next());
    List<String> command =
        new ArrayList<>(
            List.of(
                "/opt/weir-seaweedfs/bin/weed",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=200",
                "-s3",
                "-s3.port=" + endpoint.getPort(),
                "-s3.port.iceberg=0",
                "-s3.localSocket=s3.sock",
                "-filer.localSocket=filer.sock",
                "-s3.config=" + Files.writeString(folder.resolve("identities.json"), IDENTITIES),
                "-s3.iam.config=" + Files.writeString(folder.resolve("roles.json"), ROLES)));
    Stream.of(
            "s3.port.grpc",
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc")
        .forEach(option -> command.add("-" + option + "=" + ports.next()));
    Process process = Servers.start(new ProcessBuilder(command), folder);
    admin = client(AwsBasicCredentials.create(KEY, SECRET));
    Servers.await(
        process,
        folder,
        () -> {
          if (admin.listBuckets().buckets().isEmpty()) {
            admin.createBucket(create -> create.bucket(BUCKET));
          }
          admin.putObject(
              put -> put.bucket(BUCKET).key("ready"), RequestBody.fromBytes(new byte[1 << 20]));
        });
  }

  /// Also gives this JVM the server's keys, which a [TestWeir] then uses.
  public static synchronized SeaweedFs shared() throws IOException {
    PROPERTIES.forEach(System::setProperty);
    if (shared == null) {
      shared = new SeaweedFs();
    }
    return shared;
  }

  public URI endpoint() {
    return endpoint;
  }

  /// Settings under which a Weir keeps new databases under a prefix of [#BUCKET], and vends
  /// credentials.
  public Map<String, String> settings(String prefix) {
    return Map.of(
        "storage",
        "s3://" + BUCKET + "/" + prefix,
        "s3_endpoint",
        endpoint.toString(),
        "s3_client_role",
        ROLE);
  }

  /// A client that may do anything.
  public S3Client admin() {
    return admin;
  }

  /// A client with vended credentials, by Iceberg's property names.
  public S3Client client(Map<String, String> vended) {
    return client(
        AwsSessionCredentials.create(
            vended.get("s3.access-key-id"),
            vended.get("s3.secret-access-key"),
            vended.get("s3.session-token")));
  }

  /// The keys in [#BUCKET] that start with a prefix.
  public List<String> keys(String prefix) {
    return admin
        .listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  private S3Client client(AwsCredentials credentials) {
    return S3Clients.builder(Optional.of(endpoint))
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .credentialsProvider(StaticCredentialsProvider.create(credentials))
        .build();
  }
}
