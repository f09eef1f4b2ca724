# The world is :scale blocks, each of 180 listeners and 150 artists. Friends and tastes stay inside a block, so a
# listener's share does not grow with the scale. A block's first 30 listeners are premium and have large libraries:
# tasks act as them. Ids are row numbers times a prime, modulo another, so their order says nothing.
#
# The timeline keeps every timestamp in order. People join by 2023, make friends in 2024 and create playlists in 2025.
# The last release is on 2025-12-10, play history starts on 2025-12-12, and delisting starts on 2026-01-15.
# The TEMP tables hold times in Unix seconds: `opens` and `closes` bound when a song or a listener can be active.

- table: users
  sql: |
    CREATE TEMP TABLE listener (n INTEGER PRIMARY KEY, id INTEGER, block INTEGER, k INTEGER, premium INTEGER, closes INTEGER);
    INSERT INTO listener
    SELECT n, 100000 + n * 7919 % 99991, (n - 1) / 180, k, k <= 30,
           CASE WHEN k > 30 AND chance(35, 'lapsed', n) THEN unixepoch('2025-12-15 23:00:00') + 86400 * roll(0, 75, 'lapse', n)
                ELSE unixepoch('2026-03-17 23:00:00') - 86400 * (k > 30) * skewed(0, 12, 'seen', n) END
    FROM (SELECT value AS n, (value - 1) % 180 + 1 AS k FROM json_each(series(180 * :scale)));
    CREATE UNIQUE INDEX temp.listener_by_id ON listener (id);

    -- Every fourth listener is named almost like the one before.
    INSERT INTO users (id, name, handle, city, country, plan, joined_on, last_active_on)
    SELECT id, given || ' ' || field(nth_word('last_names', n - twin), 1 + twin), lower(given) || '_' || (n * 37 % 99991),
           field(place, 1), field(place, 2), iif(premium, 'premium', 'free'),
           date('2023-12-31', -roll(0, 2000, 'joined', n) || ' days'), date(closes, 'unixepoch')
    FROM (SELECT *, n % 4 = 0 AS twin, nth_word('first_names', n - (n % 4 = 0)) AS given, word('cities', 'home', n) AS place
          FROM listener);

- table: labels
  sql: |
    INSERT INTO labels (id, name, country)
    SELECT 300000 + value * 7919 % 99991, field(nth_word('labels', value), 1), field(nth_word('labels', value), 2)
    FROM json_each(series(word_count('labels')));

- table: artists
  sql: |
    CREATE TEMP TABLE act (n INTEGER PRIMARY KEY, id INTEGER, block INTEGER, lang TEXT, country TEXT, debut INTEGER,
                           records INTEGER, x INTEGER, first_song INTEGER, songs INTEGER);
    INSERT INTO act (n, id, block, lang, country, debut, records, x)
    SELECT n, 200000 + n * 7919 % 99991, (n - 1) / 150, field(origin, 1), field(origin, 2), roll(1984, 2017, 'debut', n),
           roll(3, 4, 'records', n), row_number() OVER (PARTITION BY field(origin, 1) ORDER BY n)
    FROM (SELECT value AS n, nth_word('origins', value - (value % 6 = 0)) AS origin FROM json_each(series(150 * :scale)));

    -- A name joins the halves of two lines, a different pair for each x. Every sixth artist is named after the one before.
    INSERT INTO artists (id, name, genre, country, debut_year)
    SELECT id, field(nth_word(list, y), 1) || ' ' || field(nth_word(list, y + y / word_count(list) + 1), 2)
               || iif(n % 6 = 0, ' ' || word('artist_suffixes', 'suffix', n), ''),
           word('genres', 'genre', n), country, debut
    FROM (SELECT *, x - (n % 6 = 0) AS y, 'artists_' || lang AS list FROM act);

- table: albums
  sql: |
    -- Slots 1 to 4 are studio records, 5 is a single, 6 remasters the first record, 7 is live and 8 is acoustic.
    CREATE TEMP TABLE record (n INTEGER PRIMARY KEY, id INTEGER, act INTEGER, slot INTEGER, kind TEXT, tracks INTEGER, opens INTEGER);
    INSERT INTO record (act, slot, kind, tracks, opens)
    SELECT n, slot,
           CASE WHEN slot = 5 THEN 'single' WHEN slot = 6 THEN 'remaster' WHEN slot = 7 THEN 'live' WHEN ep THEN 'ep' ELSE 'album' END,
           CASE WHEN slot = 5 THEN 1 WHEN slot = 7 THEN 6 WHEN ep THEN 4 ELSE roll(6, 10, 'tracks', n, iif(slot = 6, 1, slot)) END,
           start + 86400 * (span * iif(slot <= 5, slot - 1, 4) / 5 + roll(0, iif(slot = 1, 300, span / 5 - 1), 'released', n, slot))
    FROM (SELECT a.n, s.value AS slot, unixepoch(a.debut || '-01-01') AS start,
                 (unixepoch('2025-12-10') - unixepoch(a.debut || '-01-01')) / 86400 AS span,
                 s.value = 8 OR (s.value IN (2, 3, 4) AND chance(25, 'ep', a.n, s.value)) AS ep
          FROM act a CROSS JOIN json_each(series(8)) s
          WHERE s.value <= a.records
             OR (s.value > 4 AND chance(CASE s.value WHEN 6 THEN 65 WHEN 8 THEN 25 ELSE 55 END, 'has', a.n, s.value)))
    ORDER BY n, slot;
    UPDATE record SET id = 400000 + n * 7919 % 99991;
    CREATE UNIQUE INDEX temp.record_by_slot ON record (act, slot);

    -- A record is named after one of its songs: x numbers titles as the songs step does.
    INSERT INTO albums (id, artist_id, label_id, title, kind, released_on, track_count)
    SELECT id, artist_id,
           300000 + roll(1, word_count('labels'), 'label', act, iif(chance(65, 'loyal', n), 0, slot)) * 7919 % 99991,
           CASE slot WHEN 7 THEN 'Live at ' || field(word('venues', 'recorded', n), 1) ELSE
             field(nth_word(list, x), 1) || iif(lang = 'ja', '', ' ') || field(nth_word(list, x + x / word_count(list) + 1), 2)
             || CASE slot WHEN 6 THEN ' (Remastered)' WHEN 8 THEN ' (Acoustic Sessions)' ELSE '' END END,
           kind, date(opens, 'unixepoch'), tracks
    FROM (SELECT r.*, a.id AS artist_id, a.lang, 'titles_' || a.lang AS list,
                 a.x * 53 + 10 * CASE r.slot WHEN 6 THEN 1 WHEN 8 THEN 2 ELSE r.slot END + iif(r.slot = 5, 1, 3) AS x
          FROM record r JOIN act a ON a.n = r.act);

- table: songs
  sql: |
    -- `work` is shared by the versions of one song: ten times the slot of its studio record, plus its track there.
    CREATE TEMP TABLE tune (n INTEGER PRIMARY KEY, id INTEGER, record INTEGER, act INTEGER, slot INTEGER, track INTEGER,
                            work INTEGER, opens INTEGER, closes INTEGER);
    INSERT INTO tune (record, act, slot, track, work, opens, closes)
    SELECT r.n, r.act, r.slot, t.value,
           CASE r.slot WHEN 6 THEN 10 + t.value WHEN 7 THEN iif(t.value <= 4, 10, 16) + t.value WHEN 8 THEN 20 + t.value
                ELSE 10 * r.slot + t.value END,
           r.opens,
           iif(chance(iif(r.slot = 1, 20, 10), 'delisted', r.n, t.value),
               unixepoch('2026-01-15') + 86400 * roll(0, 55, 'gone', r.n), unixepoch('now'))
    FROM record r CROSS JOIN json_each(series(r.tracks)) t ORDER BY r.n, t.value;
    UPDATE tune SET id = 1000000 + n * 7919 % 999983;
    CREATE INDEX temp.tune_by_work ON tune (act, work, slot);
    UPDATE act SET (first_song, songs) = (SELECT min(n), count(*) FROM tune WHERE tune.act = act.n);

    -- Round lengths and tempos are common, so that an instruction's boundary has songs exactly on it.
    INSERT INTO songs (id, album_id, artist_id, original_id, track, title, version, seconds, bpm, explicit, size_mb, status, delisted_on)
    WITH drawn AS MATERIALIZED (
      SELECT t.id, r.id AS album_id, a.id AS artist_id, t.track, t.slot, t.closes, t.act, t.work, a.lang,
             'titles_' || a.lang AS list, a.x * 53 + t.work AS x,
             iif(t.slot <= 5, t.id, (SELECT o.id FROM tune o WHERE o.act = t.act AND o.work = t.work AND o.slot <= 5)) AS original_id,
             iif(chance(30, 'round', t.act, t.work), 180 + 60 * roll(0, 2, 'length', t.act, t.work), roll(128, 345, 'length', t.act, t.work))
               + iif(t.slot >= 7, roll(5, 70, 'encore', t.n), 0) AS seconds
      FROM tune t JOIN record r ON r.n = t.record JOIN act a ON a.n = t.act)
    SELECT id, album_id, artist_id, original_id, track,
           field(nth_word(list, x), 1) || iif(lang = 'ja', '', ' ') || field(nth_word(list, x + x / word_count(list) + 1), 2)
             || CASE slot WHEN 6 THEN ' (Remastered)' WHEN 7 THEN ' (Live)' WHEN 8 THEN ' (Acoustic)' ELSE '' END,
           CASE slot WHEN 6 THEN 'remastered' WHEN 7 THEN 'live' WHEN 8 THEN 'acoustic' ELSE 'studio' END,
           seconds, iif(x % 5 < 2, 10 * roll(8, 16, 'bpm', act, work), roll(72, 168, 'bpm', act, work)),
           chance(20, 'explicit', act, work), seconds / 25 + 1,
           iif(closes < unixepoch('now'), 'delisted', 'available'), iif(closes < unixepoch('now'), date(closes, 'unixepoch'), NULL)
    FROM drawn ORDER BY slot > 5, id;

- table: song_credits
  sql: |
    -- The last 12 artists of a block also produce and write for the others.
    INSERT INTO song_credits (song_id, role, artist_id)
    SELECT song_id, role, 200000 + ((act - 1) / 150 * 150 + k) * 7919 % 99991
    FROM (SELECT id AS song_id, act, 'producer' AS role, roll(139, 150, 'producer', record, iif(n % 5 = 0, track, 0)) AS k FROM tune
          UNION ALL
          SELECT id, act, 'writer', roll(139, 150, 'writer', act, work) FROM tune WHERE chance(35, 'co-written', act, work)
          UNION ALL
          SELECT id, act, 'featured', (act + roll(0, 148, 'guest', n)) % 150 + 1 FROM tune WHERE chance(15, 'has guest', n))
    ORDER BY 1, 2;

- table: devices
  sql: |
    INSERT INTO devices (id, user_id, name, kind, limit_mb)
    SELECT 700000 + (l.n * 3 + d.key) * 7919 % 99991, l.id, word(d.value || 's', 'device', l.n), d.value,
           iif(l.premium, 2000 + 500 * d.key, 0)
    FROM listener l CROSS JOIN json_each('["phone", "tablet", "laptop"]') d WHERE l.premium OR d.key = 0;

# The steps below name no table because they build on each other's TEMP tables, so they must run as written.

# Tastes: a listener's artists, and the pool of songs that all their activity draws on, which makes it overlap.
- sql: |
    CREATE TEMP TABLE taste (listener INTEGER, slot INTEGER, act INTEGER, PRIMARY KEY (listener, slot)) WITHOUT ROWID;
    INSERT INTO taste
    SELECT l.n, s.value,
           l.block * 150 + iif(chance(35, 'popular', l.n, s.value), skewed(1, 60, 'taste', l.n, s.value), roll(1, 150, 'taste', l.n, s.value))
    FROM listener l CROSS JOIN json_each(series(iif(l.premium, 48, 14))) s;

    CREATE TEMP TABLE pool (listener INTEGER, k INTEGER, tune INTEGER, PRIMARY KEY (listener, k)) WITHOUT ROWID;
    INSERT INTO pool
    WITH pick AS MATERIALIZED (
      SELECT l.n, l.block, s.value AS k,
             iif(chance(iif(l.premium, 15, 50), 'hit', l.n, s.value), (skewed(1, 30, 'chart', l.n, s.value) + roll(0, 25, 'rank', l.n, s.value)), 0) AS hit,
             roll(1, iif(chance(30, 'devoted', l.n, s.value), 4, iif(l.premium, 32, 12)), 'slot', l.n, s.value) AS slot
      FROM listener l CROSS JOIN json_each(series(iif(l.premium, 200, 28))) s)
    SELECT p.n, p.k, a.first_song + iif(p.hit, roll(0, a.songs - 1, 'hit song', p.block, p.hit), roll(0, a.songs - 1, 'song', p.n, p.k))
    FROM pick p CROSS JOIN taste t ON t.listener = p.n AND t.slot = p.slot
    CROSS JOIN act a ON a.n = iif(p.hit, p.block * 150 + (p.hit + 1) / 2, t.act);

    -- Every fifth song of a pool is another version of the one before, where there is one.
    UPDATE pool SET tune = coalesce(
      (SELECT max(o.n) FROM pool b CROSS JOIN tune t ON t.n = b.tune CROSS JOIN tune o ON o.act = t.act AND o.work = t.work AND o.n <> t.n
       WHERE b.listener = pool.listener AND b.k = pool.k - 1), tune)
    WHERE k % 5 = 0;

    INSERT OR IGNORE INTO follows (user_id, artist_id, followed_at)
    SELECT l.id, a.id, datetime(roll(unixepoch('2024-01-01'), l.closes, 'followed', l.n, t.slot), 'unixepoch')
    FROM taste t CROSS JOIN listener l ON l.n = t.listener CROSS JOIN act a ON a.n = t.act
    WHERE chance(80, 'follows', l.n, t.slot) ORDER BY l.n, t.slot;
    UPDATE artists SET followers = (SELECT count(*) FROM follows WHERE artist_id = artists.id);

# Favourites, ratings, plays and downloads.
- sql: |
    INSERT OR IGNORE INTO favourites (user_id, song_id, added_at)
    SELECT l.id, t.id, datetime(roll(max(t.opens, unixepoch('2024-06-01')), min(t.closes, l.closes) - 1, 'liked', l.n, t.n), 'unixepoch')
    FROM pool p CROSS JOIN listener l ON l.n = p.listener CROSS JOIN tune t ON t.n = p.tune
    WHERE p.k <= 160 AND chance(iif(l.premium, 64, 90), 'likes', l.n, t.n);

    INSERT OR IGNORE INTO ratings (user_id, song_id, stars)
    SELECT l.id, t.id, min(5, roll(1, 6, 'stars', l.n, t.n))
    FROM pool p CROSS JOIN listener l ON l.n = p.listener CROSS JOIN tune t ON t.n = p.tune
    WHERE p.k <= 160 AND chance(iif(l.premium, 70, 10), 'rates', l.n, t.n);

    -- A play is whole, a skip of under 30 seconds, or exactly 30.
    INSERT INTO plays (id, user_id, song_id, device_id, played_at, seconds_played)
    WITH pick AS MATERIALIZED (
      SELECT l.*, s.value AS i, roll(1, 100, 'ending', l.n, s.value) AS ending,
             roll(1, iif(l.premium AND chance(35, 'explores', l.n, s.value), 130, 28), 'play', l.n, s.value) AS pooled
      FROM listener l CROSS JOIN json_each(series(iif(l.premium, roll(210, 240, 'plays', l.n), 12))) s),
    timed AS MATERIALIZED (
      SELECT k.*, t.id AS song_id, roll(unixepoch('2025-12-12'), min(t.closes, k.closes) - 1, 'played', k.n, k.i) AS at
      FROM pick k CROSS JOIN pool p ON p.listener = k.n AND p.k = k.pooled CROSS JOIN tune t ON t.n = p.tune)
    SELECT 10000000 + row_number() OVER (ORDER BY t.at, t.n, t.i), t.id, t.song_id,
           700000 + (t.n * 3 + iif(t.premium, max(0, t.i % 4 - 1), 0)) * 7919 % 99991, datetime(t.at, 'unixepoch'),
           CASE WHEN t.ending <= 27 THEN t.ending + 2 WHEN t.ending <= 37 THEN 30 ELSE s.seconds END
    FROM timed t CROSS JOIN songs s ON s.id = t.song_id;

    INSERT OR IGNORE INTO downloads (device_id, song_id, size_mb, downloaded_at)
    SELECT 700000 + (l.n * 3 + d.key) * 7919 % 99991, t.id, s.size_mb,
           datetime(roll(max(t.opens, unixepoch('2025-03-01')), min(t.closes, l.closes) - 1, 'saved', l.n, d.key, t.n), 'unixepoch')
    FROM listener l CROSS JOIN json_each('[42, 28]') d CROSS JOIN pool p ON p.listener = l.n
    CROSS JOIN tune t ON t.n = p.tune CROSS JOIN songs s ON s.id = t.id
    WHERE l.premium AND chance(d.value, 'downloads', l.n, d.key, p.tune);
    UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = devices.id);

# Friends, requests and recommendations.
- sql: |
    -- Premium listeners befriend neighbours in pairs, so that near-identical names meet in one list.
    INSERT OR IGNORE INTO friendships (user_id, friend_id, since)
    WITH pair AS MATERIALIZED (
      SELECT l.n AS a, l.block * 180 + 2 * roll(16, 90, 'pair', l.n, s.value) - d.value AS b
      FROM listener l CROSS JOIN json_each(series(10)) s CROSS JOIN json_each('[0, 1]') d WHERE l.premium
      UNION ALL
      SELECT l.n, l.block * 180 + iif(l.premium, roll(1, 30, 'peer', l.n, s.value), roll(31, 180, 'peer', l.n, s.value))
      FROM listener l CROSS JOIN json_each(series(3)) s)
    SELECT iif(side.value, a.id, b.id), iif(side.value, b.id, a.id),
           date('2024-01-02', roll(0, 360, 'since', min(a.n, b.n), max(a.n, b.n)) || ' days')
    FROM pair p CROSS JOIN listener a ON a.n = p.a CROSS JOIN listener b ON b.n = p.b CROSS JOIN json_each('[0, 1]') side
    WHERE p.a <> p.b;

    CREATE TEMP TABLE pal (listener INTEGER, i INTEGER, friend INTEGER, friends INTEGER, PRIMARY KEY (listener, i)) WITHOUT ROWID;
    INSERT INTO pal
    SELECT l.n, row_number() OVER (PARTITION BY l.n ORDER BY f.friend_id), o.n, count(*) OVER (PARTITION BY l.n)
    FROM friendships f JOIN listener l ON l.id = f.user_id JOIN listener o ON o.id = f.friend_id;

    INSERT OR IGNORE INTO friend_requests (id, sender_id, recipient_id, message, sent_at, status)
    WITH ask AS MATERIALIZED (
      SELECT l.n, l.id, l.k, l.block, s.value AS i, l.block * 180 + roll(31, 180, 'asker', l.n, s.value) AS sender
      FROM listener l CROSS JOIN json_each(series(26)) s WHERE l.premium)
    SELECT 900000 + ((a.block * 30 + a.k) * 26 + a.i) * 7919 % 99991, o.id, a.id, word('greetings', 'greeting', a.n, a.i),
           coalesce(datetime(f.since, -roll(600, 80000, 'asked', a.n, a.i) || ' seconds'),
                    datetime(roll(unixepoch('2025-10-01'), o.closes, 'asked', a.n, a.i), 'unixepoch')),
           CASE WHEN f.since IS NOT NULL THEN 'accepted' WHEN chance(15, 'declined', a.n, a.i) THEN 'declined' ELSE 'pending' END
    FROM ask a CROSS JOIN listener o ON o.n = a.sender LEFT JOIN friendships f ON f.user_id = a.id AND f.friend_id = o.id
    ORDER BY a.n, a.i;

    -- Any friend passes on a song of their own, and premium friends pass on favourites by artists that the other follows.
    INSERT INTO recommendations (id, sender_id, recipient_id, song_id, note, sent_at, status)
    WITH tip AS MATERIALIZED (
      SELECT a.friend AS sender, a.listener AS recipient, p.tune, 75 AS unread
      FROM listener l CROSS JOIN pal a ON a.listener = l.n CROSS JOIN pool p ON p.listener = a.friend AND p.k <= 28
      WHERE l.premium AND p.k % 4 = l.n % 4 AND chance(27, 'tip', l.n, a.friend, p.k)
      UNION
      SELECT l.n, o.n, t.n, 15
      FROM listener l CROSS JOIN pal a ON a.listener = l.n CROSS JOIN listener o ON o.n = a.friend AND o.premium
      CROSS JOIN pool p ON p.listener = l.n AND p.k BETWEEN 29 AND 160 AND p.k % 7 = o.n % 7 CROSS JOIN tune t ON t.n = p.tune
      WHERE l.premium AND EXISTS (SELECT 1 FROM follows WHERE user_id = o.id AND artist_id = 200000 + t.act * 7919 % 99991)),
    timed AS MATERIALIZED (
      SELECT s.id AS sender_id, r.id AS recipient_id, t.id AS song_id, max(tip.unread) AS unread,
             roll(unixepoch('2025-12-12'), min(t.closes, s.closes) - 1, 'tipped', s.n, r.n, t.n) AS at
      FROM tip CROSS JOIN listener s ON s.n = tip.sender CROSS JOIN listener r ON r.n = tip.recipient CROSS JOIN tune t ON t.n = tip.tune
      GROUP BY s.n, r.n, t.n)
    SELECT 3000000 + row_number() OVER (ORDER BY at, sender_id, recipient_id, song_id), sender_id, recipient_id, song_id,
           word('notes', 'note', at), datetime(at, 'unixepoch'),
           CASE WHEN chance(unread, 'unread', at) THEN 'unread' WHEN chance(60, 'kept', at) THEN 'saved' ELSE 'dismissed' END
    FROM timed;

# Playlists. A premium listener's first four share a prefix, and the fifth has it in the middle of its name.
- sql: |
    CREATE TEMP TABLE mix (n INTEGER PRIMARY KEY, id INTEGER, listener INTEGER, j INTEGER, opens INTEGER, draws INTEGER, members INTEGER);
    INSERT INTO mix (listener, j, opens, draws, members)
    SELECT l.n, iif(l.premium, s.value, 6), roll(unixepoch('2025-01-01'), unixepoch('2025-11-15'), 'created', l.n, s.value),
           CASE WHEN NOT l.premium THEN 12 WHEN s.value <= 4 THEN roll(36, 56, 'draws', l.n, s.value) ELSE roll(14, 60, 'draws', l.n, s.value) END,
           iif(chance(55, 'shared', l.n, s.value), roll(2, iif(l.premium, 8, 3), 'members', l.n, s.value), 0)
    FROM listener l CROSS JOIN json_each(series(iif(l.premium, 14, 1))) s ORDER BY l.n, s.value;
    UPDATE mix SET id = 500000 + n * 7919 % 99991;

    INSERT INTO playlists (id, owner_id, name, visibility, created_at, last_played_at)
    SELECT m.id, l.id,
           CASE WHEN m.j <= 4 THEN field(word('playlist_series', l.n), 1) || ': ' || field(word('playlist_series', l.n), m.j + 1)
                WHEN m.j = 5 THEN field(word('playlist_series', l.n), 6)
                WHEN m.j = 14 THEN nth_word('playlist_names', l.n * 7 + 13) || ' ' || word('playlist_suffixes', l.n)
                ELSE nth_word('playlist_names', l.n * 7 + m.j) END,
           iif(chance(40, 'public', m.n), 'public', 'private'), datetime(m.opens, 'unixepoch'),
           iif(chance(12, 'unplayed', m.n), NULL, datetime(roll(m.opens + 86400 * 20, l.closes, 'last played', m.n), 'unixepoch'))
    FROM mix m JOIN listener l ON l.n = m.listener;

    CREATE TEMP TABLE guest (mix INTEGER, i INTEGER, id INTEGER, editor INTEGER, closes INTEGER, PRIMARY KEY (mix, i)) WITHOUT ROWID;
    INSERT INTO guest
    SELECT m.n, s.value, o.id, chance(55, 'editor', m.n, o.n), o.closes
    FROM mix m CROSS JOIN pal one ON one.listener = m.listener AND one.i = 1 CROSS JOIN json_each(series(8)) s
    CROSS JOIN pal a ON a.listener = m.listener AND a.i = roll(1, one.friends, 'member', m.n, s.value)
    CROSS JOIN listener o ON o.n = a.friend
    WHERE s.value <= m.members;
    INSERT OR IGNORE INTO playlist_members (playlist_id, user_id, role, shared_at)
    SELECT m.id, g.id, iif(g.editor, 'editor', 'viewer'), datetime(m.opens + roll(60, 86400 * 10, 'invited', m.n, g.id), 'unixepoch')
    FROM guest g JOIN mix m ON m.n = g.mix;

    INSERT OR IGNORE INTO playlist_songs (playlist_id, song_id, added_by, added_at)
    WITH pick AS MATERIALIZED (
      SELECT m.n, m.id, m.listener, m.opens, l.id AS owner_id, l.closes, s.value AS i,
             roll(1, iif(l.premium, 200, 28), 'entry', m.n, s.value) AS k, iif(m.members, roll(1, 14, 'adder', m.n, s.value), 0) AS adder
      FROM mix m CROSS JOIN listener l ON l.n = m.listener CROSS JOIN json_each(series(m.draws)) s)
    SELECT k.id, t.id, coalesce(g.id, k.owner_id),
           datetime(roll(max(t.opens, k.opens + iif(g.id IS NULL, 0, 86400 * 11)), min(t.closes, coalesce(g.closes, k.closes)) - 1, 'added', k.n, k.i), 'unixepoch')
    FROM pick k CROSS JOIN pool p ON p.listener = k.listener AND p.k = k.k CROSS JOIN tune t ON t.n = p.tune
    LEFT JOIN guest g ON g.mix = k.n AND g.i = k.adder AND g.editor;
    UPDATE playlists SET song_count = (SELECT count(*) FROM playlist_songs WHERE playlist_id = playlists.id);

# Concerts, all of them still to come, on Fridays and Saturdays.
- sql: |
    INSERT INTO venues (id, name, city, country)
    SELECT 650000 + value * 7919 % 49999, field(line, 1), field(line, 2), field(line, 3)
    FROM (SELECT value, nth_word('venues', value) AS line FROM json_each(series(word_count('venues'))));

    INSERT INTO concerts (id, artist_id, venue_id, held_on, price_eur, status)
    SELECT 800000 + (a.n * 5 + s.value) * 7919 % 99991, a.id,
           650000 + roll(1, word_count('venues'), 'venue', a.n, s.value) * 7919 % 49999,
           date('2026-03-27', (7 * (3 * s.value - roll(1, 3, 'week', a.n, s.value)) + roll(0, 1, 'day', a.n, s.value)) || ' days'),
           5 * roll(4, 13, 'price', a.n, s.value),
           CASE roll(1, 8, 'sales', a.n, s.value) WHEN 1 THEN 'sold_out' WHEN 2 THEN 'cancelled' ELSE 'on_sale' END
    FROM act a CROSS JOIN json_each(series(5)) s WHERE chance(70, 'tours', a.n, s.value);

    INSERT INTO rsvps (concert_id, user_id, answer)
    SELECT c.id, f.user_id, iif(chance(55, 'going', c.id, f.user_id), 'going', 'interested')
    FROM concerts c CROSS JOIN follows f ON f.artist_id = c.artist_id
    WHERE chance(32, 'answers', c.id, f.user_id);
