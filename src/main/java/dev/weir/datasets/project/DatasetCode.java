package dev.weir.datasets.project;

import dev.weir.tool.Code;

/// Why a request for a dataset was refused, with the HTTP status that Squirrels' clients expect.
public enum DatasetCode implements Code {
  INVALID_PARAMETER_SELECTION(400),
  INVALID_SQL_QUERY(400),
  INVALID_ORIENTATION(400),
  INVALID_OFFSET(400),
  INVALID_LIMIT(400),
  DUPLICATE_CONFIGURABLE(400),
  USER_REQUIRED(401),
  UNAUTHORIZED_ACCESS_TO_DATASET(403),
  DATASET_NOT_FOUND(404),
  DEPENDENT_DATA_MODEL_NOT_FOUND(409),
  DATASET_RESULT_TOO_LARGE(413),
  /// A value that does not even have the shape of its kind.
  VALIDATION_ERROR(422),
  /// The fault is in the project's files, not in the request.
  INVALID_PROJECT(500);

  private final int status;

  DatasetCode(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }
}
