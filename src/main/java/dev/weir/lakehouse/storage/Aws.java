package dev.weir.lakehouse.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.access.S3Clients;
import dev.weir.access.S3Settings;
import dev.weir.config.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.model.Credentials;

/// The clients of S3 and STS. It is made when a database on S3 is first used, and nothing of the
/// SDK is loaded before.
final class Aws implements S3Storage.Vendor {
  private static final int ATTEMPTS = 3;
  private static final int MOST_SERVERS = 32;

  private final Settings settings;
  private final Duration timeout;
  private final SdkHttpClient http;
  private final AwsCredentialsProvider serverKeys = DefaultCredentialsProvider.builder().build();
  private final Cache<S3Server, S3Client> clients =
      Caffeine.newBuilder().maximumSize(MOST_SERVERS).build();
  private final Supplier<StsClient> sts = Suppliers.memoize(this::newSts);

  Aws(Settings settings) {
    this.settings = settings;
    timeout = settings.get(StorageSettings.TIMEOUT);
    http =
        UrlConnectionHttpClient.builder().connectionTimeout(timeout).socketTimeout(timeout).build();
  }

  /// With the server's own keys, which go to the server's own endpoint only.
  S3Objects asServer(Optional<String> ownBucket) {
    return new S3Objects(
        client(S3Server.at(settings.get(S3Settings.ENDPOINT))), serverKeys, timeout, ownBucket);
  }

  S3Objects with(S3Server server, Supplier<S3Keys> keys) {
    return new S3Objects(client(server), () -> credentials(keys.get()), timeout, Optional.empty());
  }

  Optional<URI> endpointForClients() {
    return settings
        .get(StorageSettings.CLIENT_ENDPOINT)
        .or(() -> settings.get(S3Settings.ENDPOINT));
  }

  @Override
  public Vended vend(S3Location table, Storage.Access access, String holder) {
    Optional<URI> endpoint = endpointForClients();
    return new Vended(
        new S3Server(endpoint, Optional.of(S3Clients.region().id()), endpoint.isPresent())
            .properties(),
        settings
            .get(StorageSettings.ROLE)
            .map(role -> assume(role, SessionPolicy.of(role, table, access), holder).properties())
            .orElse(Map.of()));
  }

  private S3Keys assume(String role, String policy, String holder) {
    Credentials issued =
        AwsCalls.writing(
            () ->
                sts.get()
                    .assumeRole(
                        request ->
                            request
                                .roleArn(role)
                                .roleSessionName(holder)
                                .policy(policy)
                                .durationSeconds(settings.get(StorageSettings.LIFETIME)))
                    .credentials());
    return new S3Keys(
        issued.accessKeyId(),
        issued.secretAccessKey(),
        Optional.of(issued.sessionToken()),
        Optional.of(issued.expiration()));
  }

  private static AwsCredentials credentials(S3Keys keys) {
    return keys.sessionToken()
        .<AwsCredentials>map(token -> AwsSessionCredentials.create(keys.id(), keys.secret(), token))
        .orElseGet(() -> AwsBasicCredentials.create(keys.id(), keys.secret()));
  }

  /// It has no credentials of its own: each request brings them.
  private S3Client client(S3Server server) {
    return clients.get(
        server,
        _ ->
            S3Clients.builder(server.endpoint())
                .region(server.region().map(Region::of).orElseGet(S3Clients::region))
                .forcePathStyle(server.hasPathStyle())
                .httpClient(http)
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .overrideConfiguration(retrying())
                .build());
  }

  private StsClient newSts() {
    StsClientBuilder builder =
        StsClient.builder()
            .region(S3Clients.region())
            .httpClient(http)
            .credentialsProvider(serverKeys)
            .overrideConfiguration(retrying());
    settings
        .get(StorageSettings.STS_ENDPOINT)
        .or(() -> settings.get(S3Settings.ENDPOINT))
        .ifPresent(builder::endpointOverride);
    return builder.build();
  }

  private static ClientOverrideConfiguration retrying() {
    return ClientOverrideConfiguration.builder()
        .retryStrategy(
            AwsRetryStrategy.standardRetryStrategy().toBuilder().maxAttempts(ATTEMPTS).build())
        .build();
  }
}
