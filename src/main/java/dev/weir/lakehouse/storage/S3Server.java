package dev.weir.lakehouse.storage;

import dev.weir.access.S3Settings;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Where an S3 is, as Iceberg's properties say it. What is left out is as for AWS.
public record S3Server(Optional<URI> endpoint, Optional<String> region, boolean hasPathStyle) {
  private static final String ENDPOINT = "s3.endpoint";
  private static final String PATH_STYLE = "s3.path-style-access";
  private static final String JAVA_REGION = "client.region";
  private static final String PYTHON_REGION = "s3.region";

  static S3Server at(Optional<URI> endpoint) {
    return new S3Server(endpoint, Optional.empty(), endpoint.isPresent());
  }

  /// Throws `IllegalArgumentException` for an endpoint that is not a server's address.
  public static S3Server of(Map<String, String> properties) {
    return new S3Server(
        Optional.ofNullable(properties.get(ENDPOINT)).map(S3Settings::server),
        Optional.ofNullable(properties.getOrDefault(JAVA_REGION, properties.get(PYTHON_REGION))),
        Boolean.parseBoolean(properties.get(PATH_STYLE)));
  }

  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    endpoint.ifPresent(uri -> properties.put(ENDPOINT, uri.toString()));
    region.ifPresent(name -> properties.putAll(Map.of(JAVA_REGION, name, PYTHON_REGION, name)));
    properties.put(PATH_STYLE, Boolean.toString(hasPathStyle));
    return properties;
  }
}
