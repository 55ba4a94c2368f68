package dev.weir.cli;

import static dev.weir.cli.ClientSetup.KEY_VARIABLE;

import dev.weir.catalog.IcebergApi;
import dev.weir.lakehouse.storage.S3Server;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// How each query engine is told about one database of Weir's Iceberg catalog.
enum EngineSetup {
  PYICEBERG("Run this in Python, with pyiceberg and pyarrow installed."),
  SPARK(
      "Add this to conf/spark-defaults.conf. Spark needs Iceberg's runtime, and for S3 its AWS"
          + " bundle."),
  TRINO("Save this as etc/catalog/weir.properties."),
  DUCKDB("Run this in DuckDB's shell, with its iceberg and httpfs extensions installed.");

  /// @param s3 empty for a database on Weir's own disk
  record Target(URI catalog, String database, Optional<S3Server> s3) {}

  private final String where;

  EngineSetup(String where) {
    this.where = where;
  }

  static Optional<EngineSetup> named(String name) {
    return Arrays.stream(values())
        .filter(engine -> engine.label().equalsIgnoreCase(name))
        .findFirst();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String where() {
    return where;
  }

  /// Neither a URI's host and port nor a database's id holds anything that would need quoting.
  String reaching(Target target) {
    return switch (this) {
      case PYICEBERG ->
          """
          import os
          from pyiceberg.catalog import load_catalog

          catalog = load_catalog(
              "weir",
              type="rest",
              uri="%s",
              warehouse="%s",
              token=os.environ["%s"],
          )\
          """
              .formatted(target.catalog, target.database, KEY_VARIABLE);
      case SPARK ->
          """
          spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
          spark.sql.catalog.weir=org.apache.iceberg.spark.SparkCatalog
          spark.sql.catalog.weir.type=rest
          spark.sql.catalog.weir.uri=%s
          spark.sql.catalog.weir.warehouse=%s
          spark.sql.catalog.weir.rest.auth.type=oauth2
          spark.sql.catalog.weir.oauth2-server-uri=%s
          spark.sql.catalog.weir.token=${env:%s}\
          """
              .formatted(
                  target.catalog,
                  target.database,
                  target.catalog + IcebergApi.TOKENS,
                  KEY_VARIABLE);
      case TRINO ->
          """
          connector.name=iceberg
          iceberg.catalog.type=rest
          iceberg.rest-catalog.uri=%s
          iceberg.rest-catalog.warehouse=%s
          iceberg.rest-catalog.security=OAUTH2
          iceberg.rest-catalog.oauth2.token=${ENV:%s}
          iceberg.rest-catalog.nested-namespace-enabled=true
          iceberg.rest-catalog.case-insensitive-name-matching=true
          """
                  .formatted(target.catalog, target.database, KEY_VARIABLE)
              + target.s3.map(EngineSetup::trinoS3).orElse("fs.hadoop.enabled=true");
      case DUCKDB ->
          """
          CREATE SECRET weir (TYPE iceberg, TOKEN getenv('%s'));
          ATTACH '%s' AS weir (TYPE iceberg, SECRET weir, ENDPOINT '%s');\
          """
              .formatted(KEY_VARIABLE, target.database, target.catalog);
    };
  }

  /// Trino takes only the keys from the catalog, and not where they are to be used.
  private static String trinoS3(S3Server server) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "iceberg.rest-catalog.vended-credentials-enabled=true",
                "fs.native-s3.enabled=true"));
    server.region().ifPresent(region -> lines.add("s3.region=" + region));
    server
        .endpoint()
        .ifPresent(
            endpoint ->
                lines.addAll(List.of("s3.endpoint=" + endpoint, "s3.path-style-access=true")));
    return String.join("\n", lines);
  }
}
