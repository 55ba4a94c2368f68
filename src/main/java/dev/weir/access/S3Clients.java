package dev.weir.access;

import java.net.URI;
import java.util.Optional;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/// What Weir's S3 clients have in common.
public final class S3Clients {
  private S3Clients() {}

  /// For AWS, or for another server that speaks its protocol. Many of those lack the newer
  /// checksums, and delete a batch only if it has an MD5.
  public static S3ClientBuilder builder(Optional<URI> endpoint) {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region())
            .crossRegionAccessEnabled(endpoint.isEmpty())
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    endpoint.ifPresent(
        uri ->
            builder.endpointOverride(uri).forcePathStyle(true).addPlugin(LegacyMd5Plugin.create()));
    return builder;
  }

  /// From the environment or the profile. The SDK's own chain would also ask the metadata service.
  public static Region region() {
    return new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(),
            () -> Region.US_EAST_1)
        .getRegion();
  }
}
