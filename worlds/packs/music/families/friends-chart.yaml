summary: Chart the songs that several of a city's friends have favourited, and share it by contribution.
capabilities: [full-retrieval, aggregation, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, o.city, 2 + (count(*) >= 9) AS fans, 'Big in ' || o.city AS name
  FROM users u CROSS JOIN friendships f ON f.user_id = u.id CROSS JOIN users o ON o.id = f.friend_id
  WHERE u.plan = 'premium' GROUP BY u.id, o.city HAVING count(*) >= 5 AND sum(o.plan = 'premium') <= 2
decide:
  - |
    SELECT json_group_array(o.id) AS locals FROM friendships f JOIN users o ON o.id = f.friend_id WHERE f.user_id = :me AND o.city = :city
  - |
    WITH hit AS MATERIALIZED (
      SELECT song_id, count(*) AS fans, song_id IN (SELECT song_id FROM favourites WHERE user_id = :me) AS known
      FROM favourites WHERE user_id IN (SELECT value FROM json_each(:locals)) GROUP BY song_id HAVING count(*) >= :fans),
    open AS MATERIALIZED (SELECT hit.* FROM hit JOIN songs s ON s.id = song_id WHERE s.status = 'available')
    SELECT (SELECT json_group_array(song_id) FROM open WHERE fans >= :fans + (:miss = 'fans') AND (:miss = 'new' OR NOT known)) AS picked,
           -- The bar for editors is the middle friend's count, so that somebody is exactly on it.
           (SELECT count(*) FROM favourites WHERE user_id IN (SELECT value FROM json_each(:locals)) AND song_id IN (SELECT song_id FROM open WHERE NOT known)
            GROUP BY user_id ORDER BY 1 LIMIT 1 OFFSET json_array_length(:locals) / 2) AS bar
  - |
    SELECT json_group_array(id) FILTER (WHERE songs >= :bar + (:miss = 'bar')) AS editors,
           json_group_array(id) FILTER (WHERE songs < :bar + (:miss = 'bar')) AS viewers
    FROM (SELECT l.value AS id, (SELECT count(*) FROM favourites WHERE user_id = l.value AND song_id IN (SELECT value FROM json_each(:picked))) AS songs
          FROM json_each(:locals) l)
require: SELECT json_array_length(:picked) >= 7 AND :bar >= 2 AND json_array_length(:viewers) > 0
instructions:
  - >-
    Make a private playlist "{{name}}" of the songs that at least {{fans}} of my friends in {{city}} have in their
    favourites, leaving out delisted songs and my own favourites. Each version counts as its own song. Share it with all
    my friends in {{city}}: as an editor if {{bar}} or more of its songs are among their favourites, otherwise as a
    viewer.
  - >-
    What are my friends in {{city}} into that I am missing? Collect, in a new private playlist called "{{name}}", every
    available track that is a favourite of {{fans}} or more of them but not of mine (different versions are different
    tracks). Those of them who have favourited at least {{bar}} tracks of the finished playlist become its editors, and
    the rest of them its viewers.
  - >-
    Create the private playlist "{{name}}". A track goes in if it is not delisted, is not in my favourites, and is in
    the favourites of no fewer than {{fans}} of my friends who live in {{city}}; do not pool versions of a song. Then
    give each of those {{city}} friends access: viewer if fewer than {{bar}} of the tracks in it are favourites of
    theirs, else editor.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT (SELECT max(id) FROM playlists), value, 'editor', datetime('now') FROM json_each(:editors);
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT (SELECT max(id) FROM playlists), value, 'viewer', datetime('now') FROM json_each(:viewers);
targets:
  users: SELECT value FROM json_each(:locals)
  favourites: |
    SELECT user_id, song_id FROM favourites WHERE user_id IN (SELECT value FROM json_each(:locals)) AND song_id IN (SELECT value FROM json_each(:picked))
clauses: [fans, new, bar]
gather:
  friends: all(list_friends)
  favourites: all(list_favourites)
  their_favourites: |
    e.friends.filter(f => f.city === p.city).flatMap(f => all(list_favourites, {user_id: f.friend_id}))
  songs: |
    chunks(Object.values(group(e.their_favourites, 'song_id')).filter(fs => fs.length > 1).map(fs => fs[0].song_id), 20)
      .flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const mine = index(e.favourites, 'song_id'), fans = group(e.their_favourites, 'song_id');
  const picked = e.songs.filter(s => s.status === 'available' && (miss('new') || !mine[s.song_id])
    && fans[s.song_id]?.length >= p.fans + (miss('fans') ? 1 : 0)).map(s => s.song_id);
  const liked = group(e.their_favourites.filter(f => picked.includes(f.song_id)), 'user_id');
  const locals = e.friends.filter(f => f.city === p.city).map(f => f.friend_id);
  const editors = locals.filter(id => liked[id]?.length >= p.bar + (miss('bar') ? 1 : 0));
  const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
  for (const add of chunks(picked, 20)) edit_playlist_songs({playlist_id, add});
  for (const user_ids of chunks(editors, 10)) share_playlist({playlist_id, user_ids, role: 'editor'});
  for (const user_ids of chunks(locals.filter(id => !editors.includes(id)), 10)) share_playlist({playlist_id, user_ids, role: 'viewer'});
