# The world is :scale shards of 800 players. Nobody deals with another shard, so a player's share does not grow with the
# scale. In a shard, k is 1 to 16 for the team captains, as whom tasks act; up to 480 for their teammates; and above
# that for players with no team. Ids are row numbers times a prime, modulo another, so their order says nothing.
#
# The timeline keeps every timestamp in order. Heroes are released by 2022, players join in 2023, and friendships and
# teams form by November 2025. Lapsed players were last seen from December to February, and matches start on 2026-03-01.
#
# Ratings, honour, points and prices move in coarse steps, so that many values fall exactly on a task's boundary.

- table: players
  sql: |
    CREATE TEMP TABLE roles AS SELECT key AS r, value AS role FROM json_each('["tank", "fighter", "mage", "marksman", "support"]');
    CREATE TEMP TABLE person (n INTEGER PRIMARY KEY, id INTEGER, shard INTEGER, k INTEGER, team INTEGER, lapsed INTEGER, taste INTEGER);
    INSERT INTO person
    SELECT n, 100000 + n * 7919 % 99991, (n - 1) / 800, k, iif(k <= 480, (k - 1) % 16, NULL), k BETWEEN 417 AND 480 OR k > 757,
           roll(0, 3199999, 'taste', n)
    FROM (SELECT value AS n, (value - 1) % 800 + 1 AS k FROM json_each(series(800 * :scale)));
    CREATE TEMP TABLE captain AS SELECT * FROM person WHERE k <= 16;

    -- Every tenth player is named almost like the one before.
    INSERT INTO players (id, name, region, level, rating, main_role, honour, joined_on, last_seen_on)
    SELECT id,
           iif(m % 7 = 0, nth_word('tags_abroad', m / 7) || (m / 7 + 10),
               nth_word('tag_heads', m) || nth_word('tag_tails', m + m / 40) || iif(m >= 1600, m / 1600, '')) || iif(m < n, '_x', ''),
           word('regions', 'region', n), roll(12, 240, 'level', n), 25 * roll(iif(k <= 16, 80, 40), 96, 'rating', n), role,
           5 * roll(11, 20, 'honour', n), date('2023-01-01', roll(0, 360, 'joined', n) || ' days'),
           iif(lapsed, date('2025-12-01', (6 * roll(0, 14, 'seen', n)) || ' days'), date('now', -(k > 16 AND chance(50, 'seen', n)) || ' days'))
    FROM (SELECT *, n - (n % 10 = 0) AS m, roll(0, 4, 'role', n) AS main FROM person) CROSS JOIN roles ON r = main;

    -- A captain's circle is the rest of the shard, by kind, shuffled into slots. Later steps give each relation its
    -- own range of slots, so two relations overlap only where that is meant. The rivals are two teams with like names.
    CREATE TEMP TABLE circle (me INTEGER, kind TEXT, slot INTEGER, id INTEGER, n INTEGER, PRIMARY KEY (me, kind, slot)) WITHOUT ROWID;
    INSERT INTO circle
    SELECT me, kind, row_number() OVER (PARTITION BY me, kind ORDER BY draw, id), id, n
    FROM (SELECT c.id AS me, p.id, p.n, (p.taste + 1) * (c.taste + 7) % 1000003 AS draw,
                 CASE WHEN p.team = c.team THEN iif(p.lapsed, 'idle', 'own') WHEN p.lapsed THEN 'lapsed' WHEN p.team IS NULL THEN 'free'
                      WHEN p.team / 2 = (c.team / 2 + 3) % 8 THEN 'rival' ELSE 'other' END AS kind
          FROM captain c CROSS JOIN person p ON p.n BETWEEN c.shard * 800 + 17 AND c.shard * 800 + 800);

- table: friend_groups
  sql: |
    INSERT INTO friend_groups (id, owner_id, name)
    SELECT 200000 + (n * 3 + value) * 7919 % 99991, captain.id, nth_word('groups', n * 3 + value) FROM captain, json_each(series(3));

- table: friendships
  sql: |
    INSERT INTO friendships (player_id, friend_id, since, group_id)
    SELECT me, c.id, date('2024-01-01', roll(0, 690, 'since', me, c.id) || ' days'),
           iif(chance(40, 'grouped', me, c.id), 200000 + (captain.n * 3 + roll(1, 3, 'group', me, c.id)) * 7919 % 99991, NULL)
    FROM circle c JOIN captain ON captain.id = me
    WHERE slot <= CASE kind WHEN 'own' THEN 12 WHEN 'rival' THEN 18 WHEN 'other' THEN 20 WHEN 'free' THEN 24 ELSE 30 END;
    INSERT INTO friendships (player_id, friend_id, since) SELECT friend_id, player_id, since FROM friendships;

- table: blocks
  sql: |
    INSERT INTO blocks (player_id, blocked_id, reason, blocked_on)
    SELECT me, id, iif(kind = 'free' AND slot <= 85, 'spam', field('toxic|toxic|toxic|leaver|leaver|personal|cheating', roll(1, 7, 'why', me, id))),
           date('2025-06-02', (14 * roll(0, 22, 'blocked', me, id)) || ' days')
    FROM circle WHERE (kind = 'free' AND slot BETWEEN 81 AND 105) OR (kind = 'other' AND slot BETWEEN 71 AND 95);

- table: friend_requests
  sql: |
    -- Some requests advertise one of two sites. Some are still pending from players who were blocked afterwards.
    CREATE TEMP TABLE request AS
    SELECT me, id, incoming, status, advert AND chance(88, 'advert', me, id) AS advert,
           CASE WHEN status = 'accepted' THEN (SELECT unixepoch(since) FROM friendships WHERE player_id = me AND friend_id = id) - 86400
                WHEN blocked THEN unixepoch('2025-05-31') - 86400 * roll(0, 20, 'day', me, id)
                ELSE unixepoch('2026-05-19') - 86400 * roll(0, 60, 'day', me, id) END + roll(0, 86399, 'time', me, id) AS sent
    FROM (SELECT column1 AS of_kind, column2 AS low, column3 AS high, column4 AS incoming, column5 AS status, column6 AS advert, column7 AS blocked
          FROM (VALUES ('free', 1, 4, 1, 'accepted', 0, 0), ('free', 31, 56, 1, 'pending', 1, 0), ('free', 57, 60, 1, 'declined', 1, 0),
                       ('free', 81, 85, 1, 'pending', 1, 1), ('other', 26, 33, 1, 'pending', 0, 0), ('other', 73, 84, 1, 'pending', 0, 1),
                       ('other', 1, 5, 0, 'accepted', 0, 0), ('free', 61, 80, 0, 'pending', 0, 0), ('other', 43, 62, 0, 'pending', 0, 0),
                       ('other', 63, 68, 0, 'declined', 0, 0)))
    CROSS JOIN (SELECT id AS boss FROM captain) CROSS JOIN circle ON me = boss AND kind = of_kind AND slot BETWEEN low AND high;
    INSERT INTO friend_requests (id, sender_id, recipient_id, message, sent_at, status)
    SELECT 1000000 + row_number() OVER (ORDER BY sent, me, id) * 104729 % 999983, iif(incoming, id, me), iif(incoming, me, id),
           iif(advert, replace(word('adverts', 'text', me, id), '@', iif(chance(50, 'site', me, id), 'cheapgold.example', 'rankboost.example')),
               word('greetings', 'text', me, id)),
           datetime(sent, 'unixepoch'), status
    FROM request;

- table: rooms
  sql: |
    -- A captain hosts three rooms a day for six days, is in six rooms of others, and is invited to more.
    CREATE TEMP TABLE room (n INTEGER PRIMARY KEY, id INTEGER, me INTEGER, host INTEGER, relation TEXT, name TEXT, starts INTEGER, guests INTEGER);
    INSERT INTO room (me, host, relation, name, starts, guests)
    SELECT c.id, c.id, 'host', nth_word('rooms', n + value - (value % 6 = 0)) || iif(value % 6 = 0, ' 2', ''),
           unixepoch('2026-05-21 10:00:00') + 86400 * (value % 6) + 18000 * ((value - 1) / 6) + 1800 * roll(0, 2, 'start', n, value),
           roll(3, 9, 'guests', n, value)
    FROM captain c, json_each(series(18)) ORDER BY n, value;
    INSERT INTO room (me, host, relation, name, starts, guests)
    SELECT me, id, CASE kind WHEN 'own' THEN 'member' WHEN 'rival' THEN 'declined' ELSE 'pending' END, word('rooms', 'name', me, id),
           unixepoch('2026-05-21 08:00:00') + iif(kind = 'own', 86400 * (slot - 1), 86400 * roll(0, 3, 'day', me, id) + 1800 * roll(2, 28, 'start', me, id)),
           roll(1, 4, 'guests', me, id)
    FROM circle
    WHERE (kind = 'own' AND slot <= 6) OR (kind = 'rival' AND slot <= 3) OR (kind = 'other' AND slot <= 20) OR (kind = 'free' AND slot BETWEEN 39 AND 51)
    ORDER BY me, kind, slot;
    UPDATE room SET id = 2000000 + n * 104729 % 999983;

    -- Steps of a fixed length round a ring of prime size never meet, so a room's guests differ.
    CREATE TEMP TABLE guest AS
    SELECT room_id, i, c.id, status
    FROM (SELECT r.id AS room_id, me AS boss, relation, value AS i,
                 (roll(0, 46, 'first', r.n) + value * roll(1, 46, 'step', r.n)) % 47 + 1 AS x,
                 iif(relation <> 'host' OR chance(50, 'joined', r.n, value), 'member', iif(chance(70, 'open', r.n, value), 'pending', 'declined')) AS status
          FROM room r CROSS JOIN json_each(series(r.guests)))
    CROSS JOIN circle c ON c.me = boss
         AND c.kind = CASE WHEN relation <> 'host' THEN 'free' WHEN x <= 19 THEN 'own' WHEN x <= 37 THEN 'rival' ELSE 'other' END
         AND c.slot = CASE WHEN relation <> 'host' THEN x + 150 WHEN x <= 19 THEN x WHEN x <= 37 THEN x - 19 ELSE x - 37 END;
    CREATE INDEX temp.guest_by_room ON guest (room_id, i);

    -- Most of a captain's rooms ask for exactly the rating of one guest. A room of five may be full.
    INSERT INTO rooms (id, host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
    SELECT id, host, name, field('ranked|normal|brawl', roll(1, 3, 'mode', n)), datetime(starts, 'unixepoch'), 30 * roll(2, 3, 'minutes', n),
           iif(relation = 'host', 10 + 2 * chance(30, 'seats', n), iif(relation = 'member', 10, 5)),
           iif(relation = 'host' AND chance(75, 'gated', n),
               (SELECT min(rating, 1900) FROM guest g JOIN players p ON p.id = g.id WHERE room_id = room.id AND i = 1), 0),
           0, datetime('2026-05-12', roll(0, 250000, 'created', n) || ' seconds')
    FROM room;

- table: room_members
  sql: |
    INSERT INTO room_members (room_id, player_id, joined_at) SELECT id, host_id, created_at FROM rooms;
    INSERT INTO room_members (room_id, player_id, joined_at)
    SELECT room_id, id, datetime('2026-05-16', roll(0, 340000, 'joined', room_id, id) || ' seconds')
    FROM (SELECT room_id, id FROM guest WHERE status = 'member' UNION ALL SELECT id, me FROM room WHERE relation = 'member');

- table: invitations
  sql: |
    INSERT INTO invitations (room_id, player_id, sent_at, status)
    SELECT room_id, id, datetime('2026-05-15', roll(0, 86399, 'sent', room_id, id) || ' seconds'), status
    FROM (SELECT room_id, id, status FROM guest WHERE status <> 'member'
          UNION ALL SELECT id, me, iif(relation = 'member', 'accepted', relation) FROM room WHERE relation <> 'host');

- table: teams
  sql: |
    INSERT INTO teams (id, captain_id, name, capacity, member_count, founded_on)
    SELECT 300000 + n * 7919 % 99991, id,
           nth_word('teams', team / 2 + 1) || iif(shard, ' ' || (shard + 1), '') || iif(team % 2, ' ' || word('team_suffixes', 'suffix', n), ''),
           roll(40, 44, 'seats', n), 30, date('2024-01-01', roll(0, 60, 'founded', n) || ' days')
    FROM captain;

- table: team_members
  sql: |
    INSERT INTO team_members (player_id, team_id, rank, joined_on) SELECT captain_id, id, 'captain', founded_on FROM teams;
    INSERT INTO team_members (player_id, team_id, rank, joined_on)
    SELECT c.id, t.id, field('officer|member|member|member|trial', roll(1, 5, 'rank', c.id)),
           date('2024-04-01', (20 * ((c.n - 1) % 800 / 16) + roll(0, 19, 'joined', c.id)) || ' days')
    FROM teams t CROSS JOIN circle c ON c.me = t.captain_id AND c.kind IN ('own', 'idle');

- table: team_points
  sql: |
    INSERT INTO team_points (team_id, player_id, week_of, points)
    SELECT team_id, person.id, date('2026-03-30', (7 * value) || ' days'), 50 * (roll(0, 4, 'keen', n) + roll(1, 3, 'points', n, value))
    FROM person JOIN team_members ON player_id = person.id CROSS JOIN json_each(series(6)) w
    WHERE NOT lapsed AND chance(88, 'active', n, value);

- table: team_applications
  sql: |
    -- Applicants include advertisers, blocked players and players who already have a team.
    INSERT INTO team_applications (id, team_id, player_id, message, applied_at, status)
    SELECT 3000000 + row_number() OVER (ORDER BY applied_at, team_id, id) * 104729 % 999983, team_id, id, word('pitches', 'pitch', team_id, id),
           applied_at, status
    FROM (SELECT t.id AS team_id, c.id, iif(kind = 'own', 'approved', iif(slot >= 132, 'rejected', 'pending')) AS status,
                 datetime(iif(kind = 'own', (SELECT date(joined_on, '-22 days') FROM team_members WHERE player_id = c.id), '2026-04-28'),
                          roll(0, 1850000, 'applied', t.id, c.id) || ' seconds') AS applied_at
          FROM teams t CROSS JOIN circle c ON c.me = t.captain_id
          WHERE (kind = 'own' AND slot <= 3) OR (kind = 'other' AND slot BETWEEN 100 AND 104)
             OR (kind = 'free' AND (slot BETWEEN 31 AND 43 OR slot BETWEEN 85 AND 90 OR slot BETWEEN 110 AND 136)));

- table: heroes
  sql: |
    INSERT INTO heroes (id, name, epithet, role, price, status, released_on)
    SELECT 400000 + value * 7919 % 99991, nth_word('hero_heads', value) || nth_word('hero_tails', value + (value - 1) / 20),
           word('epithets', 'epithet', value), role, 250 * roll(4, 22, 'price', value), iif(chance(14, 'vaulted', value), 'vaulted', 'available'),
           date('2019-01-01', roll(0, 1400, 'released', value) || ' days')
    FROM json_each(series(100)) CROSS JOIN roles ON r = (value - 1) / 20;

    -- Each player has an order of their own for a role's 20 heroes: they own the first few and wish for the next.
    CREATE TEMP TABLE shelf (player INTEGER, r INTEGER, j INTEGER, hero INTEGER, owned INTEGER, k INTEGER, PRIMARY KEY (player, r, j)) WITHOUT ROWID;
    INSERT INTO shelf
    SELECT p.id, r, j.key, 400000 + (r * 20 + (taste / (1 + r * r * r * 37) + j.key * 7) % 20 + 1) * 7919 % 99991, j.key <= iif(k <= 16, 10, 2), k
    FROM person p CROSS JOIN roles CROSS JOIN json_each(iif(k <= 16, series(16), '[0, 1, 2, 3]')) j;

- table: owned_heroes
  sql: |
    -- A captain's last four heroes of each role are recent, and some were bought at a discount.
    INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on)
    SELECT player, hero, iif(draw % 5, 'purchase', 'reward'), iif(draw % 5, price - 500 * (draw % 3 = 0), 0),
           CASE WHEN j >= 9 THEN date('now', -(1 + draw % 26) || ' days') WHEN j >= 7 THEN date('now', -(16 + draw % 19) || ' days')
                ELSE date('2024-01-01', (draw % 691) || ' days') END
    FROM (SELECT *, roll(0, 999999, 'owned', player, hero) AS draw FROM shelf WHERE owned LIMIT -1) CROSS JOIN heroes ON id = hero;

- table: wishes
  sql: |
    INSERT INTO wishes (player_id, hero_id, priority, added_on)
    SELECT player, hero, row_number() OVER (PARTITION BY player ORDER BY draw, hero), date('2025-01-01', (draw % 331) || ' days')
    FROM (SELECT *, roll(0, 999999, 'wish', player, hero) AS draw FROM shelf WHERE NOT owned LIMIT -1) WHERE draw % 10 > 0;

- table: wallets
  sql: INSERT INTO wallets (player_id, gold) SELECT id, 250 * iif(k <= 16, roll(140, 200, 'gold', n), skewed(0, 120, 'gold', n)) FROM person;

- sql: |
    CREATE TEMP TABLE entry AS
    SELECT player_id, 'purchase' AS kind, hero_id, -paid AS amount, acquired_on AS booked_on
    FROM captain CROSS JOIN owned_heroes ON player_id = id WHERE source = 'purchase' AND acquired_on >= '2026-04-01';
    INSERT INTO entry
    SELECT player_id, 'carry_over', NULL, sum(amount), '2026-04-01'
    FROM (SELECT player_id, gold AS amount FROM wallets UNION ALL SELECT player_id, -amount FROM entry) GROUP BY player_id;
    INSERT INTO ledger (id, player_id, kind, hero_id, amount, booked_on)
    SELECT 4000000 + row_number() OVER (ORDER BY booked_on, player_id, hero_id), player_id, kind, hero_id, amount, booked_on FROM entry;

- table: matches
  sql: |
    -- A captain plays once a day, at an hour that no other captain of the shard uses, so nobody is in two matches at once.
    CREATE TEMP TABLE game AS
    SELECT 5000000 + ((shard * 16 + team) * 80 + value) * 104729 % 999983 AS id, c.id AS me, shard, team, value AS day,
           roll(0, 999999999, 'game', n, value) AS draw, roll(0, 1, 'side', n, value) AS red, chance(55, 'won', n, value) AS won
    FROM captain c, json_each(series(80));
    INSERT INTO matches (id, mode, started_at, seconds, winner)
    SELECT id, field('ranked|ranked|ranked|ranked|normal|normal|brawl', roll(1, 7, 'mode', id)),
           datetime('2026-02-28', day || ' days', (team * 5100 + roll(0, 1500, 'start', id)) || ' seconds'), roll(960, 2900, 'length', id),
           iif(red = won, 'red', 'blue')
    FROM game;

- table: match_players
  sql: |
    -- A captain's 31 regulars: friends, people with a request pending either way, blocked players and strangers.
    CREATE TEMP TABLE regular (me INTEGER, x INTEGER, id INTEGER, PRIMARY KEY (me, x)) WITHOUT ROWID;
    INSERT INTO regular
    SELECT me, row_number() OVER (PARTITION BY me ORDER BY id) - 1, id FROM circle
    WHERE (kind = 'own' AND slot <= 4)
       OR (kind = 'other' AND (slot BETWEEN 26 AND 30 OR slot BETWEEN 43 AND 45 OR slot BETWEEN 71 AND 73 OR slot BETWEEN 110 AND 125));

    -- Seat 0 is the captain's, 1 to 4 are allies and 5 to 9 opponents. Regulars take seats 1 to 5, and some often leave.
    -- A seat's deaths are the kills of the seat opposite, so the two sides' totals agree.
    CREATE TEMP TABLE seat AS
    SELECT g.id AS match_id, s.key AS seat, day, (s.key + draw) % 5 AS r, red = (s.key < 5) AS red, won = (s.key < 5) AS won,
           CASE WHEN s.key = 0 THEN me
                WHEN s.key <= 5 THEN (SELECT id FROM regular WHERE me = g.me AND x = (draw / 5 + s.key * (draw / 155 % 30 + 1)) % 31)
                ELSE 100000 + (shard * 800 + 481 + (draw / 7 + s.key * (draw / 4650 % 276 + 1)) % 277) * 7919 % 99991 END AS player,
           roll(0, 999999999999, 'seat', g.id, s.key) AS luck, roll(0, 999999999999, 'seat', g.id, (s.key + 5) % 10) AS their_luck
    FROM game g CROSS JOIN json_each('[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]') s;
    INSERT INTO match_players (match_id, player_id, side, hero_id, kills, deaths, assists, damage, minions, left_early)
    SELECT match_id, s.player, iif(red, 'red', 'blue'), hero, 1 + luck % 10 + 2 * won, 1 + their_luck % 10 + 2 * (1 - won),
           luck / 99 % 15 + 2 * won, 6000 + luck / 1485 % 42000, 20 + luck / 7 % 241,
           seat > 0 AND luck / 62370000 % 100 < iif(seat <= 5 AND s.player % 2, 32, 3)
    FROM seat s CROSS JOIN shelf h ON h.player = s.player AND h.r = s.r
         AND h.j = iif(seat > 0, luck / 13 % 3, iif(day > 66 AND luck / 17 % 2, 7 + luck / 13 % 2, luck / 13 % 5))
    ORDER BY match_id, s.player;

- table: favourites
  sql: |
    INSERT INTO favourites (player_id, match_id, label, saved_at)
    SELECT me, id, word('labels', 'label', id), datetime(started_at, (seconds + roll(30, 900, 'saved', id)) || ' seconds')
    FROM game JOIN matches USING (id) WHERE chance(32, 'favourite', id);

- sql: |
    INSERT INTO reports (reporter_id, match_id, player_id, reason, filed_at)
    SELECT me, id, player_id, iif(left_early, 'leaver', 'toxic'), datetime(started_at, (seconds + 45) || ' seconds')
    FROM game JOIN matches USING (id) CROSS JOIN match_players ON match_id = id
    WHERE player_id <> me AND iif(left_early, chance(20, 'reported', id, player_id), damage % 97 = 0);
    UPDATE rooms SET member_count = (SELECT count(*) FROM room_members WHERE room_id = rooms.id);
