-- For SQLite, and with a few types changed for PostgreSQL. A table comes after those it refers to.
-- Times are epoch milliseconds.

CREATE TABLE teams (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  description TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

-- Its id is fixed, so that it is the same before and after the workspace's first write.
INSERT INTO teams VALUES ('team-00000000000000000000000000000000', 'default', '', unixepoch() * 1000);

-- The id of a person starts with portal-, and that of a service account with svc-.
CREATE TABLE users (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  access_level TEXT NOT NULL CHECK (access_level IN ('member', 'admin')),
  is_platform_admin BOOLEAN NOT NULL,
  -- A JSON object, of the fields that a datasets project declares.
  custom_fields TEXT NOT NULL DEFAULT '{}',
  -- Null for a user who signs in by key alone.
  password_hash TEXT,
  password_set_at BIGINT,
  created_at BIGINT NOT NULL
);

CREATE UNIQUE INDEX users_by_name ON users (lower(name));

CREATE TABLE memberships (
  user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  team_id TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
  role TEXT NOT NULL CHECK (role IN ('reader', 'writer', 'admin')),
  PRIMARY KEY (user_id, team_id)
);

-- The account at an OIDC issuer with which a user signs in.
CREATE TABLE identities (
  user_id TEXT PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  issuer TEXT NOT NULL,
  -- Null until the account has been made.
  subject TEXT,
  -- Whether Weir made the account.
  is_managed BOOLEAN NOT NULL,
  -- A JSON object, of who the account is for, until it has been made.
  person TEXT,
  -- When the newest token whose groups were applied was issued.
  groups_as_of BIGINT NOT NULL DEFAULT 0,
  UNIQUE (issuer, subject)
);

-- The memberships whose role is owed to a group at the issuer.
CREATE TABLE group_roles (
  user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  team_id TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
  role TEXT NOT NULL,
  -- What the user has without the group. Null for no role at all.
  own_role TEXT,
  PRIMARY KEY (user_id, team_id)
);

-- For each caller, the first number for a scratch table that no process has reserved.
CREATE TABLE handle_numbers (
  caller_id TEXT PRIMARY KEY,
  next_number BIGINT NOT NULL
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

-- Each rests on one of a key, a log-in by password and an issuer's tokens.
CREATE TABLE browser_sessions (
  sha256 TEXT PRIMARY KEY,
  caller_id TEXT NOT NULL,
  key_id TEXT REFERENCES api_keys ON DELETE CASCADE,
  session_id TEXT REFERENCES sessions ON DELETE CASCADE,
  -- Encrypted with the browser's cookie, which is not stored.
  sealed_tokens TEXT,
  expires_at BIGINT NOT NULL
);

-- The links by which someone may become the first administrator.
CREATE TABLE invitations (
  sha256 TEXT PRIMARY KEY,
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
  -- Its s3:// location. Null for a database in the workspace.
  location TEXT,
  -- For an attached catalog, a JSON object that says how it is reached.
  attachment TEXT,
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
  catalog_name TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
  table_namespace TEXT NOT NULL,
  table_name TEXT NOT NULL,
  metadata_location TEXT,
  previous_metadata_location TEXT,
  iceberg_type TEXT,
  PRIMARY KEY (catalog_name, table_namespace, table_name)
);

CREATE TABLE iceberg_namespace_properties (
  catalog_name TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
  namespace TEXT NOT NULL,
  property_key TEXT,
  property_value TEXT,
  PRIMARY KEY (catalog_name, namespace, property_key)
);

-- Where 'weir load' took a table's rows from. It is kept out of Iceberg's metadata, which readers
-- of the table can see, as it holds paths and host names. It holds no password.
CREATE TABLE table_sources (
  catalog_name TEXT NOT NULL,
  table_namespace TEXT NOT NULL,
  table_name TEXT NOT NULL,
  -- JSON: the input, and the options that it was read with.
  recipe TEXT NOT NULL,
  -- The input's size and time when it was read. Null for a server.
  stamp TEXT,
  -- Of the data files.
  digest TEXT NOT NULL,
  -- The table as the load left it.
  sequence_number BIGINT NOT NULL,
  schema_id INTEGER NOT NULL,
  loaded_at BIGINT NOT NULL,
  PRIMARY KEY (catalog_name, table_namespace, table_name),
  FOREIGN KEY (catalog_name, table_namespace, table_name) REFERENCES iceberg_tables
    ON UPDATE CASCADE ON DELETE CASCADE
);

-- The folders under a database's location that 'weir maintain' has found to belong to no table.
CREATE TABLE stray_folders (
  database_id TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
  folder TEXT NOT NULL,
  found_at BIGINT NOT NULL,
  -- Whether its files are being deleted.
  is_condemned BOOLEAN NOT NULL,
  PRIMARY KEY (database_id, folder)
);

CREATE TABLE shares (
  id TEXT PRIMARY KEY,
  database_id TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
  name TEXT NOT NULL,
  team_id TEXT REFERENCES teams ON DELETE SET NULL,
  -- Both are null without an outside party.
  client_id TEXT UNIQUE,
  secret_sha256 TEXT,
  description TEXT NOT NULL,
  recipient TEXT NOT NULL,
  contact TEXT NOT NULL,
  is_listed BOOLEAN NOT NULL,
  -- A JSON list, as it was saved. What is granted stands in shared_tables and shared_models.
  objects TEXT NOT NULL,
  -- A JSON object, for a share of answers alone.
  governance TEXT,
  expires_at BIGINT,
  created_at BIGINT NOT NULL,
  created_by TEXT NOT NULL,
  UNIQUE (database_id, name)
);

CREATE INDEX shares_by_team ON shares (team_id);

CREATE TABLE shared_tables (
  share_id TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
  database_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('table', 'view')),
  PRIMARY KEY (share_id, namespace, name),
  FOREIGN KEY (database_id, namespace, name) REFERENCES iceberg_tables
    ON UPDATE CASCADE ON DELETE CASCADE
);

CREATE TABLE shared_models (
  share_id TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
  database_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (share_id, namespace, name),
  FOREIGN KEY (database_id, namespace, name) REFERENCES semantic_models ON DELETE CASCADE
);

CREATE TABLE share_tokens (
  sha256 TEXT PRIMARY KEY,
  share_id TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
  expires_at BIGINT NOT NULL
);

CREATE INDEX share_tokens_by_share ON share_tokens (share_id, expires_at);

-- It refers to nothing, as it outlives what it names.
CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  at BIGINT NOT NULL,
  caller_id TEXT NOT NULL,
  caller_name TEXT NOT NULL,
  door TEXT NOT NULL,
  action TEXT NOT NULL,
  -- A JSON object.
  objects TEXT NOT NULL,
  outcome TEXT NOT NULL,
  row_count BIGINT,
  micros BIGINT NOT NULL
);

CREATE INDEX audit_by_time ON audit (at);

-- What replicas share of a caller's scratch tables, views, variables and export links.
CREATE TABLE scratch_items (
  caller_id TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('table', 'variable', 'export')),
  -- In lower case. For an export, the hash of its link's token.
  name TEXT NOT NULL,
  -- New whenever the name is given to something else.
  version TEXT NOT NULL,
  -- A JSON object.
  description TEXT NOT NULL,
  -- Null where it is too large, and is in shared storage under its version.
  content BLOB,
  bytes BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (kind, name, caller_id)
);

CREATE INDEX scratch_items_by_caller ON scratch_items (caller_id, expires_at);

CREATE INDEX scratch_items_by_expiry ON scratch_items (expires_at);
