package dev.weir.lakehouse.storage;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.NotFoundException;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketAlreadyExistsException;
import software.amazon.awssdk.services.s3.model.BucketAlreadyOwnedByYouException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// The requests that Weir makes of S3, with one set of credentials. A missing object is Iceberg's
/// [NotFoundException], and any other failure a refusal.
///
/// @param ownBucket the bucket that is a database's alone, which Weir makes and removes
record S3Objects(
    S3Client client,
    AwsCredentialsProvider credentials,
    Duration timeout,
    Optional<String> ownBucket) {
  private static final long PART_BYTES = 16L << 20;
  private static final int PARTS_AT_ONCE = 4;

  /// A socket has no time-out for writing, so an upload is given the time it takes at this rate.
  private static final long SLOWEST_BYTES_PER_SECOND = 256 << 10;

  @FunctionalInterface
  private interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  long size(S3Location object) {
    return AwsCalls.one(
        () ->
            client
                .headObject(
                    head ->
                        head.bucket(object.bucket())
                            .key(object.key())
                            .overrideConfiguration(moving(0)))
                .contentLength());
  }

  /// A part of an object that must be `size` bytes long in all.
  byte[] read(S3Location object, long offset, long length, long size) {
    return get(
        object,
        offset,
        length,
        size,
        body -> {
          byte[] bytes = new byte[Math.toIntExact(length)];
          new DataInputStream(body).readFully(bytes);
          return bytes;
        });
  }

  /// One connection is slower than most networks, so a large object comes in several parts at once.
  void download(S3Location object, long size, Path file) throws IOException, InterruptedException {
    List<Long> offsets =
        LongStream.iterate(0, offset -> offset < size, offset -> offset + PART_BYTES)
            .boxed()
            .toList();
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Transfers.each(
          offsets,
          PARTS_AT_ONCE,
          offset -> {
            long length = Math.min(PART_BYTES, size - offset);
            long _ = get(object, offset, length, size, body -> copy(body, out, offset, length));
          });
    } catch (NotFoundException _) {
      throw damaged(CommonCode.NOT_FOUND, object, "is missing");
    }
  }

  private static long copy(InputStream body, FileChannel out, long offset, long length)
      throws IOException {
    byte[] buffer = new byte[256 << 10];
    long done = 0;
    while (done < length) {
      int count = (int) Math.min(buffer.length, length - done);
      new DataInputStream(body).readFully(buffer, 0, count);
      ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, count);
      try {
        while (bytes.hasRemaining()) {
          done += out.write(bytes, offset + done);
        }
      } catch (IOException e) {
        // A full disk is no failure of S3, and is not tried again.
        throw new UncheckedIOException(e);
      }
    }
    return done;
  }

  private <T> T get(S3Location object, long offset, long length, long size, BodyReader<T> reader) {
    String range = offset + "-" + (offset + length - 1);
    ResponseTransformer<GetObjectResponse, T> transformer =
        (response, body) -> {
          boolean isAsExpected =
              response.contentRange() == null
                  ? length == size && Objects.equals(response.contentLength(), size)
                  : response.contentRange().equals("bytes " + range + "/" + size);
          if (!isAsExpected) {
            throw damaged(object, "is not of the size that its table records");
          }
          try {
            return reader.read(body);
          } catch (IOException e) {
            throw RetryableException.create("The reply broke off", e);
          }
        };
    return AwsCalls.one(
        () -> {
          try {
            return client.getObject(
                get ->
                    get.bucket(object.bucket())
                        .key(object.key())
                        .range("bytes=" + range)
                        .overrideConfiguration(moving(length)),
                transformer);
          } catch (S3Exception e) {
            throw e.statusCode() == 416 ? damaged(object, "is cut short") : e;
          }
        });
  }

  void put(S3Location object, byte[] bytes) {
    put(object, RequestBody.fromBytes(bytes));
  }

  /// One request takes 5 GB, which is far more than a data file of Weir's holds.
  void put(S3Location object, Path file) {
    put(object, RequestBody.fromFile(file));
  }

  private void put(S3Location object, RequestBody body) {
    requireOwnBucket(object);
    PutObjectResponse _ =
        AwsCalls.writing(
            () ->
                client.putObject(
                    put ->
                        put.bucket(object.bucket())
                            .key(object.key())
                            .overrideConfiguration(
                                moving(body.optionalContentLength().orElseThrow())),
                    body));
  }

  /// A page can have no keys, and yet not be the last.
  boolean isEmpty(S3Location location) {
    try {
      return AwsCalls.one(
          () ->
              client
                  .listObjectsV2Paginator(
                      list ->
                          list.bucket(location.bucket())
                              .prefix(location.prefix())
                              .maxKeys(1)
                              .overrideConfiguration(moving(0)))
                  .contents()
                  .stream()
                  .findAny()
                  .isEmpty());
    } catch (NotFoundException _) {
      return true;
    }
  }

  /// Hadoop and AWS's console mark a folder by a key that ends in a slash, which is no file.
  List<StoredFile> list(S3Location location) {
    try {
      return AwsCalls.one(
          () ->
              client
                  .listObjectsV2Paginator(
                      list ->
                          list.bucket(location.bucket())
                              .prefix(location.prefix())
                              .overrideConfiguration(moving(0)))
                  .contents()
                  .stream()
                  .filter(object -> !object.key().endsWith("/"))
                  .map(
                      object ->
                          new StoredFile(
                              new S3Location(location.bucket(), object.key()).toString(),
                              object.size(),
                              object.lastModified()))
                  .toList());
    } catch (NotFoundException _) {
      return List.of();
    }
  }

  void delete(S3Location object) {
    AwsCalls.removing(
        () ->
            client.deleteObject(
                delete ->
                    delete
                        .bucket(object.bucket())
                        .key(object.key())
                        .overrideConfiguration(moving(0))));
  }

  /// A page of a listing has at most 1,000 keys, which is also what one request deletes.
  void deleteUnder(S3Location location) {
    AwsCalls.removing(
        () -> {
          for (ListObjectsV2Response page :
              client.listObjectsV2Paginator(
                  list ->
                      list.bucket(location.bucket())
                          .prefix(location.prefix())
                          .overrideConfiguration(moving(0)))) {
            List<ObjectIdentifier> keys =
                page.contents().stream()
                    .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                    .toList();
            if (!keys.isEmpty()
                && !client
                    .deleteObjects(
                        delete ->
                            delete
                                .bucket(location.bucket())
                                .delete(these -> these.objects(keys).quiet(true))
                                .overrideConfiguration(moving(64L << 20)))
                    .errors()
                    .isEmpty()) {
              throw Refusal.of(StorageCode.STORAGE_DENIED, "S3 did not delete all the files.")
                  .next(
                      "Try again. If that fails too, an operator can check Weir's rights on the"
                          + " bucket.");
            }
          }
        });
  }

  /// Makes the bucket on its first use, so that creating a database needs no request.
  void requireOwnBucket(S3Location location) {
    if (isOwn(location)) {
      AwsCalls.changing(
          () -> {
            try {
              client.headBucket(
                  head -> head.bucket(location.bucket()).overrideConfiguration(moving(0)));
            } catch (NoSuchBucketException _) {
              try {
                client.createBucket(
                    create -> create.bucket(location.bucket()).overrideConfiguration(moving(0)));
              } catch (BucketAlreadyOwnedByYouException | BucketAlreadyExistsException raced) {
                // Another call was first. The name is random, so the bucket is ours.
              }
            }
          });
    }
  }

  void deleteOwnBucket(S3Location location) {
    if (isOwn(location) && location.key().isEmpty()) {
      AwsCalls.removing(
          () ->
              client.deleteBucket(
                  delete -> delete.bucket(location.bucket()).overrideConfiguration(moving(0))));
    }
  }

  private boolean isOwn(S3Location location) {
    return ownBucket.filter(location.bucket()::equals).isPresent();
  }

  private AwsRequestOverrideConfiguration moving(long bytes) {
    return AwsRequestOverrideConfiguration.builder()
        .credentialsProvider(credentials)
        .apiCallAttemptTimeout(timeout.plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND))
        .build();
  }

  private static Refusal damaged(S3Location object, String problem) {
    return damaged(CommonCode.UNSUPPORTED, object, problem);
  }

  private static Refusal damaged(CommonCode code, S3Location object, String problem) {
    return Refusal.of(
            code,
            "The table cannot be read: its file '%s' %s.",
            Locations.fileName(object.key()),
            problem)
        .next(
            "If the table was rewritten meanwhile, ask again. Else restore the file from a"
                + " backup.");
  }
}
