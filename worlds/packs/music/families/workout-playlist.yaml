summary: Build a playlist from the favourites within a tempo range and a length.
capabilities: [full-retrieval, filtering, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, low.value AS low, low.value + 40 AS high, minutes.value AS minutes, name.value AS name
  FROM users u, json_each('[90, 100, 110, 120]') low, json_each('[4, 5]') minutes,
       json_each('["Tempo run", "Spin class", "Rowing machine"]') name
  WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(s.id) FILTER (WHERE s.status = 'available') AS picked, sum(s.status = 'delisted') AS delisted
    FROM favourites f JOIN songs s ON s.id = f.song_id
    WHERE f.user_id = :me
      AND s.bpm BETWEEN :low + (:miss = 'low') AND :high - (:miss = 'high')
      AND s.seconds <= :minutes * 60 - (:miss = 'length')
      AND (:miss = 'explicit' OR NOT s.explicit)
      AND (:miss = 'live' OR s.version <> 'live')
require: SELECT json_array_length(:picked) >= 10
leave_alone: SELECT 1 WHERE :delisted > 0
instructions:
  - >-
    Make me a private playlist called "{{name}}" with all my favourites from {{low}} to {{high}} bpm, both included,
    that last {{minutes}} minutes or less. Leave out explicit songs, live versions and anything delisted.
  - >-
    I need workout music. Go through my favourites and put each one that is at least {{low}} and at most {{high}} bpm,
    and no longer than {{minutes}} minutes, into a new private playlist named "{{name}}". Nothing explicit, no live
    versions, and skip delisted songs.
  - >-
    Create the private playlist "{{name}}". It should hold every favourite of mine that is still available, is neither
    explicit nor a live version, runs for at most {{minutes}}:00, and has a tempo between {{low}} and {{high}} bpm
    inclusive.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  songs: SELECT value FROM json_each(:picked)
clauses: [low, high, length, explicit, live]
gather:
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const picked = e.songs.filter(s => s.status === 'available'
    && (miss('low') ? s.bpm > p.low : s.bpm >= p.low) && (miss('high') ? s.bpm < p.high : s.bpm <= p.high)
    && (miss('length') ? s.seconds < p.minutes * 60 : s.seconds <= p.minutes * 60)
    && (miss('explicit') || !s.explicit) && (miss('live') || s.version !== 'live'));
  const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
  for (const add of chunks(picked.map(s => s.song_id), 20)) edit_playlist_songs({playlist_id, add});
python:
  gather:
    favourites: all_pages(list_favourites)
    songs: |
      [s for ids in chunks(unique([f['song_id'] for f in e['favourites']]), 20) for s in get_songs(song_ids=ids)['items']]
  act: |
    picked = [s['song_id'] for s in e['songs']
              if s['status'] == 'available' and p['low'] <= s['bpm'] <= p['high'] and s['seconds'] <= p['minutes'] * 60
              and not s['explicit'] and s['version'] != 'live']
    playlist = create_playlist(name=p['name'], visibility='private')
    for ids in chunks(picked, 20):
        edit_playlist_songs(playlist_id=playlist['playlist_id'], add=ids)
