package dev.weir.faults;

import java.util.List;

/// Each way in which Weir stores something.
enum Kind {
  FIRST_LOAD,
  LOAD_DATABASE,
  LOAD_TABLE,
  APPEND,
  REPLACE,
  REFRESH,
  PUBLISH,
  BUILD,
  MAINTAIN,
  BACKUP,
  RESTORE,
  PUBLISH_BY_TOOL,
  SHARE,
  DELETE_SHARE,
  DELETE_MODEL,
  DELETE_DATABASE,
  ENGINE_COMMIT,
  PURGE_TABLE,
  EXPORT;

  static final List<Kind> ALL = List.of(values());
}
