-- Times are UTC text, YYYY-MM-DD HH:MM:SS; columns that end in _on hold only the date.

CREATE TABLE players (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  region TEXT NOT NULL,
  level INTEGER NOT NULL,
  rating INTEGER NOT NULL,
  main_role TEXT NOT NULL CHECK (main_role IN ('tank', 'fighter', 'mage', 'marksman', 'support')),
  honour INTEGER NOT NULL CHECK (honour BETWEEN 0 AND 100),
  joined_on TEXT NOT NULL,
  last_seen_on TEXT NOT NULL
);

-- Friends and blocks.

CREATE TABLE friend_groups (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  owner_id INTEGER NOT NULL REFERENCES players (id),
  name TEXT NOT NULL,
  UNIQUE (owner_id, name)
);

CREATE TABLE friendships (
  player_id INTEGER NOT NULL REFERENCES players (id),
  friend_id INTEGER NOT NULL REFERENCES players (id),
  since TEXT NOT NULL,
  group_id INTEGER REFERENCES friend_groups (id),
  PRIMARY KEY (player_id, friend_id)
) WITHOUT ROWID;

CREATE TABLE friend_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sender_id INTEGER NOT NULL REFERENCES players (id),
  recipient_id INTEGER NOT NULL REFERENCES players (id),
  message TEXT NOT NULL,
  sent_at TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'accepted', 'declined', 'withdrawn'))
);
CREATE INDEX requests_by_sender ON friend_requests (sender_id);
CREATE INDEX requests_by_recipient ON friend_requests (recipient_id);

CREATE TABLE blocks (
  player_id INTEGER NOT NULL REFERENCES players (id),
  blocked_id INTEGER NOT NULL REFERENCES players (id),
  reason TEXT NOT NULL CHECK (reason IN ('spam', 'toxic', 'leaver', 'cheating', 'personal')),
  blocked_on TEXT NOT NULL,
  PRIMARY KEY (player_id, blocked_id)
) WITHOUT ROWID;

-- Rooms.

CREATE TABLE rooms (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  host_id INTEGER NOT NULL REFERENCES players (id),
  name TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('ranked', 'normal', 'brawl')),
  starts_at TEXT NOT NULL,
  minutes INTEGER NOT NULL,
  capacity INTEGER NOT NULL,
  min_rating INTEGER NOT NULL,
  member_count INTEGER NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX rooms_by_host ON rooms (host_id);

CREATE TABLE room_members (
  room_id INTEGER NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
  player_id INTEGER NOT NULL REFERENCES players (id),
  joined_at TEXT NOT NULL,
  PRIMARY KEY (room_id, player_id)
) WITHOUT ROWID;
CREATE INDEX room_members_by_player ON room_members (player_id);

CREATE TABLE invitations (
  room_id INTEGER NOT NULL REFERENCES rooms (id) ON DELETE CASCADE,
  player_id INTEGER NOT NULL REFERENCES players (id),
  sent_at TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'accepted', 'declined')),
  PRIMARY KEY (room_id, player_id)
) WITHOUT ROWID;
CREATE INDEX invitations_by_player ON invitations (player_id);

-- Teams.

CREATE TABLE teams (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  captain_id INTEGER NOT NULL UNIQUE REFERENCES players (id),
  name TEXT NOT NULL,
  capacity INTEGER NOT NULL,
  member_count INTEGER NOT NULL,
  founded_on TEXT NOT NULL
);

CREATE TABLE team_members (
  player_id INTEGER PRIMARY KEY REFERENCES players (id),
  team_id INTEGER NOT NULL REFERENCES teams (id),
  rank TEXT NOT NULL CHECK (rank IN ('captain', 'officer', 'member', 'trial')),
  joined_on TEXT NOT NULL
);
CREATE INDEX team_members_by_team ON team_members (team_id);

CREATE TABLE team_points (
  team_id INTEGER NOT NULL REFERENCES teams (id),
  player_id INTEGER NOT NULL REFERENCES players (id),
  week_of TEXT NOT NULL, -- a Monday
  points INTEGER NOT NULL CHECK (points > 0),
  PRIMARY KEY (team_id, player_id, week_of)
) WITHOUT ROWID;

CREATE TABLE team_applications (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  team_id INTEGER NOT NULL REFERENCES teams (id),
  player_id INTEGER NOT NULL REFERENCES players (id),
  message TEXT NOT NULL,
  applied_at TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'rejected')),
  UNIQUE (team_id, player_id)
);

-- Heroes and gold.

CREATE TABLE heroes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  epithet TEXT NOT NULL,
  role TEXT NOT NULL,
  price INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('available', 'vaulted')),
  released_on TEXT NOT NULL
);

CREATE TABLE owned_heroes (
  player_id INTEGER NOT NULL REFERENCES players (id),
  hero_id INTEGER NOT NULL REFERENCES heroes (id),
  source TEXT NOT NULL CHECK (source IN ('purchase', 'reward', 'gift')),
  paid INTEGER NOT NULL,
  acquired_on TEXT NOT NULL,
  PRIMARY KEY (player_id, hero_id)
) WITHOUT ROWID;

CREATE TABLE wishes (
  player_id INTEGER NOT NULL REFERENCES players (id),
  hero_id INTEGER NOT NULL REFERENCES heroes (id),
  priority INTEGER NOT NULL, -- 1 is the most wanted; a purchase leaves a gap
  added_on TEXT NOT NULL,
  PRIMARY KEY (player_id, hero_id)
) WITHOUT ROWID;

CREATE TABLE wallets (
  player_id INTEGER PRIMARY KEY REFERENCES players (id),
  gold INTEGER NOT NULL CHECK (gold >= 0)
);

-- It opens on 2026-04-01, with the balance carried over from the last season.
CREATE TABLE ledger (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  player_id INTEGER NOT NULL REFERENCES players (id),
  kind TEXT NOT NULL CHECK (kind IN ('carry_over', 'purchase', 'gift', 'refund')),
  hero_id INTEGER REFERENCES heroes (id),
  recipient_id INTEGER REFERENCES players (id),
  amount INTEGER NOT NULL,
  booked_on TEXT NOT NULL
);
CREATE INDEX ledger_by_player ON ledger (player_id, amount);

-- Matches.

CREATE TABLE matches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  mode TEXT NOT NULL CHECK (mode IN ('ranked', 'normal', 'brawl')),
  started_at TEXT NOT NULL,
  seconds INTEGER NOT NULL,
  winner TEXT NOT NULL CHECK (winner IN ('blue', 'red'))
);

CREATE TABLE match_players (
  match_id INTEGER NOT NULL REFERENCES matches (id),
  player_id INTEGER NOT NULL REFERENCES players (id),
  side TEXT NOT NULL,
  hero_id INTEGER NOT NULL REFERENCES heroes (id),
  kills INTEGER NOT NULL,
  deaths INTEGER NOT NULL,
  assists INTEGER NOT NULL,
  damage INTEGER NOT NULL,
  minions INTEGER NOT NULL,
  left_early INTEGER NOT NULL,
  PRIMARY KEY (match_id, player_id)
) WITHOUT ROWID;
CREATE INDEX match_players_by_player ON match_players (player_id);

CREATE TABLE favourites (
  player_id INTEGER NOT NULL REFERENCES players (id),
  match_id INTEGER NOT NULL REFERENCES matches (id),
  label TEXT NOT NULL,
  saved_at TEXT NOT NULL,
  PRIMARY KEY (player_id, match_id)
) WITHOUT ROWID;

CREATE TABLE reports (
  reporter_id INTEGER NOT NULL REFERENCES players (id),
  match_id INTEGER NOT NULL REFERENCES matches (id),
  player_id INTEGER NOT NULL REFERENCES players (id),
  reason TEXT NOT NULL CHECK (reason IN ('toxic', 'leaver', 'cheating')),
  filed_at TEXT NOT NULL,
  PRIMARY KEY (reporter_id, match_id, player_id)
) WITHOUT ROWID;
