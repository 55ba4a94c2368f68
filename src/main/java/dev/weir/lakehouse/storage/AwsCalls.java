package dev.weir.lakehouse.storage;

import com.google.common.base.Throwables;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;

/// Makes a request of S3 or STS cancellable, and turns its failure into words that quote nothing of
/// the reply.
final class AwsCalls {
  private static final Logger LOG = LoggerFactory.getLogger(AwsCalls.class);

  private AwsCalls() {}

  /// What is missing throws [NotFoundException].
  static <T> T one(Supplier<T> request) {
    try {
      return Transfers.one(request::get);
    } catch (SdkException e) {
      throw explain(e);
    }
  }

  /// For a request that names nothing that could be missing but the bucket or the role.
  static <T> T writing(Supplier<T> request) {
    try {
      return one(request);
    } catch (NotFoundException _) {
      throw Refusal.of(StorageCode.STORAGE_DENIED, "S3 does not have the database's bucket.")
          .next("An operator can create it, or check the settings 'storage' and 's3_endpoint'.");
    }
  }

  static void changing(Runnable request) {
    boolean _ =
        writing(
            () -> {
              request.run();
              return true;
            });
  }

  /// What is gone already counts as removed.
  static void removing(Runnable request) {
    changing(
        () -> {
          try {
            request.run();
          } catch (AwsServiceException e) {
            if (e.statusCode() != 404) {
              throw e;
            }
          }
        });
  }

  private static RuntimeException explain(SdkException failure) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    for (Throwable cause : causes) {
      // The SDK wraps what our own readers and credential sources throw.
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
    }
    if (failure instanceof AwsServiceException reply) {
      if (reply.statusCode() == 404) {
        return new NotFoundException("S3 has no such object");
      }
      LOG.warn(
          "S3 answered {} {}",
          reply.statusCode(),
          reply.awsErrorDetails() == null ? "" : reply.awsErrorDetails().errorCode());
      return reply.statusCode() >= 500
              || reply.isRetryableException()
              || reply.isThrottlingException()
          ? unavailable()
          : denied();
    }
    if (failure instanceof NonRetryableException
        && failure.getCause() instanceof UncheckedIOException disk) {
      return disk;
    }
    if (failure instanceof software.amazon.awssdk.core.exception.AbortedException) {
      return new UncheckedIOException(new InterruptedIOException());
    }
    LOG.warn("S3 could not be asked: {}", failure.toString());
    return causes.stream()
            .anyMatch(
                cause ->
                    cause instanceof IOException
                        || cause instanceof ApiCallAttemptTimeoutException
                        || cause instanceof RetryableException)
        ? unavailable()
        : denied();
  }

  private static Refusal unavailable() {
    return Refusal.of(
            StorageCode.STORAGE_UNAVAILABLE,
            "S3, which holds the database's files, is not answering.")
        .next("Try again later. An operator can check the server and the setting 's3_endpoint'.");
  }

  private static Refusal denied() {
    return Refusal.of(
            StorageCode.STORAGE_DENIED,
            "Weir has no credentials that S3 accepts for the database's files.")
        .next("An operator can check them, and finds the cause in the log.");
  }
}
