-- Times are epoch milliseconds.

CREATE TABLE teams (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

-- Its id is fixed, so that it is the same before and after the workspace's first write.
INSERT INTO teams VALUES ('team-00000000000000000000000000000000', 'default', '', unixepoch() * 1000);

CREATE TABLE users (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  access_level TEXT NOT NULL CHECK (access_level IN ('member', 'admin')),
  is_platform_admin BOOLEAN NOT NULL,
  -- A JSON object, of the fields that a datasets project declares.
  custom_fields TEXT NOT NULL DEFAULT '{}',
  -- Null for a user who signs in by key alone.
  password_hash TEXT,
  password_set_at BIGINT,
  -- The first number for a scratch table that no process has reserved.
  next_handle BIGINT NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL
);

CREATE TABLE memberships (
  user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  team_id TEXT NOT NULL REFERENCES teams,
  role TEXT NOT NULL CHECK (role IN ('reader', 'writer', 'admin')),
  PRIMARY KEY (user_id, team_id)
);

CREATE TABLE api_keys (
  id TEXT PRIMARY KEY,
  user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  sha256 TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL DEFAULT '',
  last_four TEXT NOT NULL DEFAULT '',
  created_at BIGINT NOT NULL,
  expires_at BIGINT
);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at BIGINT NOT NULL
);

CREATE TABLE databases (
  id TEXT PRIMARY KEY,
  team_id TEXT NOT NULL REFERENCES teams,
  name TEXT NOT NULL,
  environment TEXT NOT NULL CHECK (environment IN ('development', 'acceptance', 'production')),
  description TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('ready', 'deleting')),
  created_at BIGINT NOT NULL,
  UNIQUE (team_id, environment, name)
);

CREATE TABLE semantic_models (
  database_id TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  entity_version BIGINT NOT NULL,
  -- New with every publication, also after a delete, when entity_version starts again.
  revision TEXT NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (database_id, namespace, name)
);

-- The layout of Iceberg's JdbcCatalog, schema V1. A catalog's name is its database's id.
CREATE TABLE iceberg_tables (
  catalog_name VARCHAR(255) NOT NULL REFERENCES databases ON DELETE CASCADE,
  table_namespace VARCHAR(255) NOT NULL,
  table_name VARCHAR(255) NOT NULL,
  metadata_location VARCHAR(1000),
  previous_metadata_location VARCHAR(1000),
  iceberg_type VARCHAR(5),
  PRIMARY KEY (catalog_name, table_namespace, table_name)
);

CREATE TABLE iceberg_namespace_properties (
  catalog_name VARCHAR(255) NOT NULL REFERENCES databases ON DELETE CASCADE,
  namespace VARCHAR(255) NOT NULL,
  property_key VARCHAR(255),
  property_value VARCHAR(1000),
  PRIMARY KEY (catalog_name, namespace, property_key)
);
