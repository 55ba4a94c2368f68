package dev.weir.lakehouse.storage;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// The IAM policy that narrows a role to the files of one table.
final class SessionPolicy {
  /// Wildcards and variables, in AWS's language or in the globs that other servers match by. AWS
  /// has escapes for some, which those servers lack.
  private static final Pattern SPECIAL = Pattern.compile("[*?$\\[\\]{}\\\\\\p{Cntrl}]");

  /// SeaweedFS judges a listing by its prefix as if that were an object. To AWS the action means
  /// nothing on objects.
  private static final List<String> READING = List.of("s3:GetObject", "s3:ListBucket");

  /// SeaweedFS has an action for each step of an upload in parts, and MinIO refuses actions that it
  /// does not know. These patterns suit both, and AWS.
  private static final List<String> WRITING =
      List.of(
          "s3:GetObject",
          "s3:ListBucket",
          "s3:PutObject",
          "s3:DeleteObject",
          "s3:*MultipartUpload",
          "s3:*Part*");

  private static final int LONGEST = 2048;

  private SessionPolicy() {}

  static boolean canName(S3Location location) {
    return !SPECIAL.matcher(location.key()).find();
  }

  /// `role` is an ARN, whose partition the bucket shares.
  static String of(String role, S3Location table, Storage.Access access) {
    if (!canName(table)) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "The table's location has a character that S3 would take as a wildcard, so no"
                  + " credentials are given for it.")
          .next("Use a location without * ? $ [ ] { } or \\, or leave the choice to Weir.");
    }
    String bucket =
        "arn:%s:s3:::%s"
            .formatted(role.startsWith("arn:aws-") ? role.split(":", 3)[1] : "aws", table.bucket());
    ObjectNode policy = Json.object().put("Version", "2012-10-17");
    ArrayNode statements = policy.putArray("Statement");
    allow(
        statements.addObject(),
        access == Storage.Access.READ ? READING : WRITING,
        bucket + "/" + table.prefix() + "*");
    // Without the right to list, S3 answers "denied" for a file that is merely not there yet.
    ObjectNode listing = statements.addObject();
    allow(listing, List.of("s3:ListBucket"), bucket);
    listing
        .putObject("Condition")
        .putObject("StringLike")
        .putArray("s3:prefix")
        .add(table.prefix() + "*");
    // STS takes no character beyond Latin-1, and Trino names a folder after its table.
    String text =
        Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(policy);
    if (text.length() > LONGEST) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "The table's location is too long for a policy of STS, so no credentials are given"
                  + " for it.")
          .next("Use a shorter location, or leave the choice to Weir.");
    }
    return text;
  }

  private static void allow(ObjectNode statement, List<String> actions, String resource) {
    actions.forEach(statement.put("Effect", "Allow").putArray("Action")::add);
    statement.putArray("Resource").add(resource);
  }
}
