summary: Add to a playlist the songs listened to often enough since a date.
capabilities: [full-retrieval, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, p.id AS playlist_id, p.name AS playlist, t.value AS times,
         date('2026-01-01', (p.id % 21) || ' days') AS since
  FROM users u CROSS JOIN playlists p ON p.owner_id = u.id, json_each('[3, 4]') t
  WHERE u.plan = 'premium' AND p.song_count < 30
    AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name)
decide:
  - |
    SELECT json_group_array(song_id) FILTER (WHERE addable) AS picked, sum(NOT addable) AS skipped
    FROM (SELECT y.song_id,
                 (SELECT status = 'available' FROM songs WHERE id = y.song_id)
                   AND y.song_id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :playlist_id) AS addable
          FROM plays y
          WHERE y.user_id = :me AND y.played_at >= iif(:miss = 'since', '', :since)
            AND (:miss = 'skips' OR y.seconds_played >= 30 + (:miss = 'thirty'))
          GROUP BY y.song_id HAVING count(*) >= :times + (:miss = 'times'))
require: SELECT json_array_length(:picked) >= 7
leave_alone: SELECT 1 WHERE :skipped > 0
instructions:
  - >-
    Add to my playlist "{{playlist}}" every song that I have listened to at least {{times}} times since {{since}}, that
    day included. A play counts as a listen only if it ran for 30 seconds or more, and each version of a song is counted
    on its own. Skip songs that are delisted or already in it.
  - >-
    Look at my play history from the start of {{since}} until now, ignoring plays shorter than 30 seconds. Any song with
    {{times}} or more plays left belongs in my playlist "{{playlist}}": add the missing ones, unless they are delisted.
    Each version of a song counts separately.
  - >-
    What have I had on repeat? Counting only plays of at least 30 seconds on or after {{since}}, find the songs I played
    {{times}} times or more (each version on its own), and add those that are still available to my playlist
    "{{playlist}}". Keep what is in it already.
gold: |
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT :playlist_id, value, :me, datetime('now') FROM json_each(:picked);
  UPDATE playlists SET song_count = (SELECT count(*) FROM playlist_songs WHERE playlist_id = playlists.id)
  WHERE id = :playlist_id;
targets:
  playlists: SELECT :playlist_id
  plays: |
    SELECT id FROM plays WHERE user_id = :me AND played_at >= :since AND seconds_played >= 30 AND song_id IN (SELECT value FROM json_each(:picked))
clauses: [since, skips, thirty, times]
gather:
  playlists: all(list_playlists)
  plays: all(list_plays)
  songs: |
    chunks(Object.values(group(e.plays, 'song_id')).filter(ys => ys.length > 1).map(ys => ys[0].song_id), 20)
      .flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const playlist_id = e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id;
  const listens = group(e.plays.filter(y => (miss('since') || y.played_at >= p.since)
    && (miss('skips') || y.seconds_played >= (miss('thirty') ? 31 : 30))), 'song_id');
  const picked = e.songs.filter(s => s.status === 'available' && listens[s.song_id]?.length >= p.times + (miss('times') ? 1 : 0));
  if (playlist_id) for (const add of chunks(picked.map(s => s.song_id), 20)) edit_playlist_songs({playlist_id, add});
python:
  gather:
    playlists: all_pages(list_playlists)
    plays: all_pages(list_plays)
    songs: |
      [s for ids in chunks(unique([ys[0]['song_id'] for ys in group(e['plays'], 'song_id').values() if len(ys) > 1]), 20) for s in get_songs(song_ids=ids)['items']]
  act: |
    playlist = next(x for x in e['playlists'] if x['my_role'] == 'owner' and x['name'] == p['playlist'])
    listens = [y['song_id'] for y in e['plays'] if y['played_at'] >= p['since'] and y['seconds_played'] >= 30]
    picked = [s['song_id'] for s in e['songs'] if s['status'] == 'available' and listens.count(s['song_id']) >= p['times']]
    for ids in chunks(picked, 20):
        edit_playlist_songs(playlist_id=playlist['playlist_id'], add=ids)
