summary: Share a playlist's places among record labels by listening time, and fill each place in turn under caps.
capabilities: [full-retrieval, filtering, aggregation, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.id AS device_id, d.kind AS device, n.value AS size, iif(n.value % 2, 'Label parliament', 'Fair shares') AS name
  FROM users u CROSS JOIN devices d ON d.user_id = u.id AND d.used_mb > 0, json_each('[25, 26, 27, 28, 29, 30]') n WHERE u.plan = 'premium'
decide:
  - |
    -- The walk goes one place too far, to learn how narrowly the last real one was won.
    WITH RECURSIVE
      heard AS MATERIALIZED (
        SELECT song_id, sum(seconds_played) AS seconds FROM plays
        WHERE user_id = :me AND seconds_played >= 30 + (:miss = 'thirty') GROUP BY song_id),
      votes AS MATERIALIZED (
        SELECT l.id, l.name, total(h.seconds) AS seconds
        FROM heard h CROSS JOIN songs s ON s.id = h.song_id CROSS JOIN albums a ON a.id = s.album_id CROSS JOIN labels l ON l.id = a.label_id GROUP BY l.id),
      divisor (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM divisor WHERE k <= :size),
      turn AS MATERIALIZED (SELECT row_number() OVER (ORDER BY seconds / k DESC, name) AS n, id AS label_id, seconds / k AS claim FROM votes, divisor),
      song AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY coalesce(h.seconds, 0) DESC, f.added_at, s.id) AS place, s.id, s.artist_id, a.label_id,
               iif(:miss = 'versions', s.id, s.original_id) AS work,
               iif(:miss = 'unfollowed' OR s.artist_id IN (SELECT artist_id FROM follows WHERE user_id = :me), 3 + (:miss = 'three'), 1) AS cap
        FROM favourites f CROSS JOIN songs s ON s.id = f.song_id CROSS JOIN albums a ON a.id = s.album_id LEFT JOIN heard h ON h.song_id = s.id
        WHERE f.user_id = :me AND s.status = 'available'
          AND (:miss = 'downloaded' OR s.id NOT IN (SELECT song_id FROM downloads WHERE device_id = :device_id)
               OR (:miss <> 'stars' AND s.id IN (SELECT song_id FROM ratings WHERE user_id = :me AND stars = 5)))),
      walk (n, places, picked, artists, works, claims) AS (
        SELECT 0, 0, '[]', '[]', '[]', '[]'
        UNION ALL
        SELECT t.n, places + (s.id IS NOT NULL), iif(s.id AND places < :size, json_insert(picked, '$[#]', s.id), picked),
               iif(s.id, json_insert(artists, '$[#]', s.artist_id), artists), iif(s.id, json_insert(works, '$[#]', s.work), works),
               iif(s.id, json_insert(claims, '$[#]', t.claim), claims)
        FROM walk w CROSS JOIN turn t ON t.n = w.n + 1
        CROSS JOIN json_each(json_array((
          SELECT min(c.place) FROM song c WHERE c.label_id = t.label_id AND c.work NOT IN (SELECT value FROM json_each(w.works))
            AND c.cap > (SELECT count(*) FROM json_each(w.artists) WHERE value = c.artist_id)))) best
        LEFT JOIN song s ON s.place = best.value
        WHERE places <= :size)
    SELECT picked, places, (claims ->> '$[#-1]') / (claims ->> '$[#-2]') AS closeness FROM walk ORDER BY n DESC LIMIT 1
require: SELECT :places > :size AND :closeness >= 0.97 AND :closeness < 1
instructions:
  - >-
    Make a private playlist "{{name}}" of {{size}} of my available favourites, shared out among record labels. A track's
    time is the total seconds played over its plays of 30 seconds or more in my whole history, each version on its own. A label's
    time is that of all the tracks on its releases, favourite or not, delisted or not. Fill one place at a time: it goes to the label with the
    highest time divided by one more than the places it has so far (alphabetical on a tie), passing over labels with no eligible favourite
    left. That label adds its eligible favourite with the most time, even none (the earliest favourited on a tie). A track is not eligible if it is
    downloaded on my {{device}}, unless I rated it 5 stars; if any version of it is in the playlist already; or if its
    main artist already has 3 tracks there, or 1 if I do not follow them.
  - >-
    Let the record labels compete for the {{size}} places of a new private playlist, "{{name}}". Ignore plays under 30 seconds, and add up
    the seconds played of all my other plays, by track (versions apart) and by the label of the track's release, whatever the track's status and
    whether or not it is a favourite. Round by round, among the labels that can still field a track, the one whose seconds divided by (its
    places so far + 1) are greatest wins a place; ties go alphabetically. It fields my favourite on that label with the most seconds, zero
    included, and among equals the one I favourited first. It cannot field a delisted track, a song that is already in the playlist in any version, or a
    download on my {{device}} that I have not rated 5 stars. Across the playlist, a main artist I follow may have 3 tracks, and any other just 1.
  - >-
    I want {{size}} favourites in a new private playlist called "{{name}}", picked one after another. Candidates are my favourites that are not delisted
    and not downloaded on my {{device}}, though a download that I rated 5 stars stays a candidate. A candidate drops out once it or another version of
    it is picked, or once its main artist has reached their limit: three picks if I follow them, otherwise one. For each pick, take the
    labels that still have a candidate on one of their releases and choose the one with the largest quotient, or the first by name among equals: all the seconds I have played of
    any track on its releases, over its picks so far plus one. Then pick its candidate that I have played for the most seconds (that very
    version; it may be none), the oldest favourite among equals. Throughout, only plays of at least 30 seconds count.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  plays: SELECT id FROM plays WHERE user_id = :me AND seconds_played >= 30
  albums: SELECT DISTINCT album_id FROM songs WHERE id IN (SELECT value FROM json_each(:picked))
clauses: [unfollowed, thirty, versions, three, stars, downloaded]
gather:
  devices: get_account().devices
  downloads: |
    all(list_downloads, {device_id: e.devices.find(d => d.kind === p.device)?.device_id})
  follows: all(list_follows)
  favourites: all(list_favourites)
  plays: all(list_plays)
  songs: |
    chunks(unique([...e.favourites, ...e.plays].map(x => x.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  albums: |
    chunks(unique(e.songs.map(s => s.album_id)), 10).flatMap(album_ids => get_albums({album_ids}).items)
act: |
  const songs = index(e.songs, 'song_id'), albums = index(e.albums, 'album_id');
  const followed = index(e.follows, 'artist_id'), downloaded = index(e.downloads, 'song_id');
  const label = id => albums[songs[id]?.album_id]?.label, heard = {}, votes = {};
  for (const y of e.plays.filter(y => y.seconds_played >= 30 + miss('thirty'))) {
    heard[y.song_id] = (heard[y.song_id] ?? 0) + y.seconds_played;
    if (label(y.song_id)) votes[label(y.song_id)] = (votes[label(y.song_id)] ?? 0) + y.seconds_played;
  }
  let open = [...e.favourites]
    .sort((a, b) => (heard[b.song_id] ?? 0) - (heard[a.song_id] ?? 0) || (a.added_at < b.added_at ? -1 : 1))
    .map(f => songs[f.song_id])
    .filter(s => s?.status === 'available' && (miss('downloaded') || !downloaded[s.song_id] || (!miss('stars') && s.my_stars === 5)));
  const picked = [], claim = l => votes[l] / (1 + picked.filter(s => label(s.song_id) === l).length);
  while (picked.length < p.size) {
    const [winner] = unique(open.map(s => label(s.song_id))).filter(l => votes[l]).sort((a, b) => claim(b) - claim(a) || (a < b ? -1 : 1));
    if (!winner) break;
    const song = open.find(s => label(s.song_id) === winner);
    picked.push(song);
    const cap = miss('unfollowed') || followed[song.artist_id] ? 3 + miss('three') : 1;
    const full = picked.filter(s => s.artist_id === song.artist_id).length >= cap;
    open = open.filter(s => s !== song && (miss('versions') || !song.other_versions.includes(s.song_id)) && !(full && s.artist_id === song.artist_id));
  }
  const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
  for (const add of chunks(picked.map(s => s.song_id), 20)) edit_playlist_songs({playlist_id, add});
