-- Times are UTC text, YYYY-MM-DD HH:MM:SS; columns that end in _on hold only the date.

CREATE TABLE users (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  handle TEXT NOT NULL,
  city TEXT NOT NULL,
  country TEXT NOT NULL,
  plan TEXT NOT NULL CHECK (plan IN ('free', 'premium')),
  joined_on TEXT NOT NULL,
  last_active_on TEXT NOT NULL
);

-- The catalogue.

CREATE TABLE labels (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  country TEXT NOT NULL
);

CREATE TABLE artists (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  genre TEXT NOT NULL,
  country TEXT NOT NULL,
  debut_year INTEGER NOT NULL,
  followers INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE albums (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  artist_id INTEGER NOT NULL REFERENCES artists (id),
  label_id INTEGER NOT NULL REFERENCES labels (id),
  title TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('album', 'ep', 'single', 'live', 'remaster')),
  released_on TEXT NOT NULL,
  track_count INTEGER NOT NULL
);
CREATE INDEX albums_by_artist ON albums (artist_id);

CREATE TABLE songs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  album_id INTEGER NOT NULL REFERENCES albums (id),
  artist_id INTEGER NOT NULL REFERENCES artists (id),
  original_id INTEGER NOT NULL REFERENCES songs (id), -- the studio version, which points at itself
  track INTEGER NOT NULL,
  title TEXT NOT NULL,
  version TEXT NOT NULL CHECK (version IN ('studio', 'live', 'remastered', 'acoustic')),
  seconds INTEGER NOT NULL,
  bpm INTEGER NOT NULL,
  explicit INTEGER NOT NULL,
  size_mb INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('available', 'delisted')),
  delisted_on TEXT,
  CHECK ((status = 'delisted') = (delisted_on IS NOT NULL))
);
CREATE INDEX songs_by_album ON songs (album_id);
CREATE INDEX songs_by_original ON songs (original_id);

CREATE TABLE song_credits (
  song_id INTEGER NOT NULL REFERENCES songs (id),
  role TEXT NOT NULL CHECK (role IN ('producer', 'writer', 'featured')),
  artist_id INTEGER NOT NULL REFERENCES artists (id),
  PRIMARY KEY (song_id, role, artist_id)
) WITHOUT ROWID;

-- A listener's library.

CREATE TABLE devices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users (id),
  name TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('phone', 'tablet', 'laptop')),
  limit_mb INTEGER NOT NULL,
  used_mb INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX devices_by_user ON devices (user_id);

CREATE TABLE downloads (
  device_id INTEGER NOT NULL REFERENCES devices (id),
  song_id INTEGER NOT NULL REFERENCES songs (id),
  size_mb INTEGER NOT NULL,
  downloaded_at TEXT NOT NULL,
  PRIMARY KEY (device_id, song_id)
) WITHOUT ROWID;

CREATE TABLE plays (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users (id),
  song_id INTEGER NOT NULL REFERENCES songs (id),
  device_id INTEGER NOT NULL REFERENCES devices (id),
  played_at TEXT NOT NULL,
  seconds_played INTEGER NOT NULL
);
CREATE INDEX plays_by_user ON plays (user_id, played_at);

CREATE TABLE favourites (
  user_id INTEGER NOT NULL REFERENCES users (id),
  song_id INTEGER NOT NULL REFERENCES songs (id),
  added_at TEXT NOT NULL,
  PRIMARY KEY (user_id, song_id)
) WITHOUT ROWID;

CREATE TABLE ratings (
  user_id INTEGER NOT NULL REFERENCES users (id),
  song_id INTEGER NOT NULL REFERENCES songs (id),
  stars INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
  PRIMARY KEY (user_id, song_id)
) WITHOUT ROWID;

CREATE TABLE follows (
  user_id INTEGER NOT NULL REFERENCES users (id),
  artist_id INTEGER NOT NULL REFERENCES artists (id),
  followed_at TEXT NOT NULL,
  PRIMARY KEY (user_id, artist_id)
) WITHOUT ROWID;
CREATE INDEX follows_by_artist ON follows (artist_id);

-- Playlists have no order of their own: they are listed by when each song was added.

CREATE TABLE playlists (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  owner_id INTEGER NOT NULL REFERENCES users (id),
  name TEXT NOT NULL,
  visibility TEXT NOT NULL CHECK (visibility IN ('private', 'public')),
  created_at TEXT NOT NULL,
  last_played_at TEXT,
  song_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX playlists_by_owner ON playlists (owner_id);

CREATE TABLE playlist_songs (
  playlist_id INTEGER NOT NULL REFERENCES playlists (id) ON DELETE CASCADE,
  song_id INTEGER NOT NULL REFERENCES songs (id),
  added_by INTEGER NOT NULL REFERENCES users (id),
  added_at TEXT NOT NULL,
  PRIMARY KEY (playlist_id, song_id)
) WITHOUT ROWID;

CREATE TABLE playlist_members (
  playlist_id INTEGER NOT NULL REFERENCES playlists (id) ON DELETE CASCADE,
  user_id INTEGER NOT NULL REFERENCES users (id),
  role TEXT NOT NULL CHECK (role IN ('viewer', 'editor')),
  shared_at TEXT NOT NULL,
  PRIMARY KEY (playlist_id, user_id)
) WITHOUT ROWID;
CREATE INDEX playlist_members_by_user ON playlist_members (user_id);

-- Friends. A friendship is two rows, one from each side.

CREATE TABLE friendships (
  user_id INTEGER NOT NULL REFERENCES users (id),
  friend_id INTEGER NOT NULL REFERENCES users (id),
  since TEXT NOT NULL,
  PRIMARY KEY (user_id, friend_id),
  CHECK (user_id <> friend_id)
) WITHOUT ROWID;

CREATE TABLE friend_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sender_id INTEGER NOT NULL REFERENCES users (id),
  recipient_id INTEGER NOT NULL REFERENCES users (id),
  message TEXT NOT NULL,
  sent_at TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'accepted', 'declined')),
  UNIQUE (recipient_id, sender_id)
);

CREATE TABLE recommendations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sender_id INTEGER NOT NULL REFERENCES users (id),
  recipient_id INTEGER NOT NULL REFERENCES users (id),
  song_id INTEGER NOT NULL REFERENCES songs (id),
  note TEXT NOT NULL,
  sent_at TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('unread', 'saved', 'dismissed'))
);
CREATE INDEX recommendations_by_sender ON recommendations (sender_id);
CREATE INDEX recommendations_by_recipient ON recommendations (recipient_id);

-- Concerts.

CREATE TABLE venues (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  city TEXT NOT NULL,
  country TEXT NOT NULL
);

CREATE TABLE concerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  artist_id INTEGER NOT NULL REFERENCES artists (id),
  venue_id INTEGER NOT NULL REFERENCES venues (id),
  held_on TEXT NOT NULL,
  price_eur INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('on_sale', 'sold_out', 'cancelled'))
);
CREATE INDEX concerts_by_artist ON concerts (artist_id);

CREATE TABLE rsvps (
  concert_id INTEGER NOT NULL REFERENCES concerts (id),
  user_id INTEGER NOT NULL REFERENCES users (id),
  answer TEXT NOT NULL CHECK (answer IN ('going', 'interested')),
  PRIMARY KEY (concert_id, user_id)
) WITHOUT ROWID;
