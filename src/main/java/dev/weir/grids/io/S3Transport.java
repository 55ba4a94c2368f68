package dev.weir.grids.io;

import dev.weir.access.S3Clients;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Asks S3, or a server that speaks its protocol.
final class S3Transport implements Transport {
  private final S3Client client;

  private S3Transport(Optional<URI> endpoint, AwsCredentialsProvider credentials) {
    client =
        S3Clients.builder(endpoint)
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .credentialsProvider(credentials)
            .overrideConfiguration(
                settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build();
  }

  static Transport signed(Optional<URI> endpoint) {
    return new S3Transport(endpoint, DefaultCredentialsProvider.builder().build());
  }

  static Transport unsigned(Optional<URI> endpoint) {
    return new S3Transport(endpoint, AnonymousCredentialsProvider.create());
  }

  @Override
  public Reply send(Request request) throws IOException {
    URI uri = request.location().uri();
    GetObjectRequest.Builder get =
        GetObjectRequest.builder()
            .bucket(uri.getAuthority())
            .key(uri.getPath().replaceFirst("^/", ""));
    request.rangeHeader().ifPresent(get::range);
    request.unlessTag().ifPresent(get::ifNoneMatch);
    try (ResponseInputStream<GetObjectResponse> body = client.getObject(get.build())) {
      return Reply.read(
          request.extent(), body.response().sdkHttpResponse()::firstMatchingHeader, body);
    } catch (S3Exception e) {
      return Reply.empty(e.statusCode(), Optional.empty());
    } catch (SdkClientException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw Refusal.of(
              FileCode.READ_FAILED,
              "The server could not ask S3 for %s, most likely for want of AWS credentials.",
              request.extent().file().name())
          .next(
              "The operator can give it the AWS_* variables or a profile, or list a public bucket"
                  + " under --allow-unsigned-urls.");
    }
  }
}
