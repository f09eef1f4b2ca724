-- One row: the name by which a queue knows this run.
CREATE TABLE run (id TEXT NOT NULL);
INSERT INTO run VALUES (lower(hex(randomblob(16))));

-- A row for each command that planned episodes.
CREATE TABLE studies (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  study TEXT NOT NULL -- JSON
);

CREATE TABLE arms (
  id INTEGER PRIMARY KEY,
  model TEXT NOT NULL,
  mode TEXT NOT NULL,
  info TEXT NOT NULL,
  engine TEXT NOT NULL,
  settings TEXT NOT NULL,   -- JSON: the settings that are varied
  conditions TEXT NOT NULL, -- JSON: all that must not change
  started INTEGER NOT NULL DEFAULT 0, -- 1 if an outside agent started episodes
  UNIQUE (model, mode, info, engine, settings)
);

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  hash TEXT NOT NULL,
  world TEXT NOT NULL,
  world_hash TEXT NOT NULL,
  source TEXT NOT NULL,
  seed INTEGER NOT NULL,
  scale INTEGER NOT NULL
);

-- Outcome and result are NULL until the episode has been played.
CREATE TABLE episodes (
  id INTEGER PRIMARY KEY,
  arm INTEGER NOT NULL REFERENCES arms,
  task INTEGER NOT NULL REFERENCES tasks,
  trial INTEGER NOT NULL,
  outcome TEXT,
  result TEXT, -- JSON
  UNIQUE (arm, task, trial)
);

-- What many episodes share, under its SHA-256.
CREATE TABLE texts (
  hash BLOB PRIMARY KEY,
  body BLOB NOT NULL -- gzip
);

CREATE TABLE records (
  episode INTEGER PRIMARY KEY REFERENCES episodes ON DELETE CASCADE,
  system BLOB NOT NULL REFERENCES texts,
  instruction BLOB NOT NULL REFERENCES texts,
  tools BLOB NOT NULL REFERENCES texts,
  body BLOB NOT NULL -- gzip of JSON
);

CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  key TEXT UNIQUE,
  at TEXT NOT NULL,
  arm INTEGER REFERENCES arms ON DELETE SET NULL,
  task TEXT NOT NULL,
  trial INTEGER NOT NULL,
  role TEXT NOT NULL,
  model TEXT NOT NULL,
  error TEXT NOT NULL,
  seconds REAL NOT NULL,
  input_tokens INTEGER,
  cache_read_tokens INTEGER,
  cache_write_tokens INTEGER,
  output_tokens INTEGER,
  reasoning_tokens INTEGER,
  cost REAL,
  charged_tokens INTEGER NOT NULL,
  charged_cost REAL NOT NULL,
  detail TEXT -- JSON
);
