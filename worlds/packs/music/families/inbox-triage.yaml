summary: Sort unread recommendations into a new shared playlist, and dismiss the rest.
capabilities: [full-retrieval, filtering, step-dependency, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, n.value AS name FROM users u, json_each('["From my friends", "Word of mouth", "Bouche à oreille"]') n
  WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE keep) AS saved, json_group_array(id) FILTER (WHERE NOT keep) AS dismissed,
           json_group_array(DISTINCT song_id) FILTER (WHERE keep) AS picked,
           json_group_array(DISTINCT sender_id) FILTER (WHERE keep OR :miss = 'senders') AS senders
    FROM (SELECT r.id, r.song_id, r.sender_id,
                 s.status = 'available'
                   AND (:miss = 'followed' OR s.artist_id IN (SELECT artist_id FROM follows WHERE user_id = :me))
                   AND (:miss = 'new' OR s.id NOT IN (SELECT song_id FROM favourites WHERE user_id = :me)) AS keep
          FROM recommendations r JOIN songs s ON s.id = r.song_id WHERE r.recipient_id = :me AND (:miss = 'unread' OR r.status = 'unread'))
require: SELECT json_array_length(:picked) >= 6
leave_alone: SELECT id FROM recommendations WHERE recipient_id = :me AND status <> 'unread'
instructions:
  - >-
    Clear my unread recommendations. One is a keeper if the song is available, its main artist is someone I follow, and
    that version of it is not in my favourites. Put the keepers in a new private playlist "{{name}}", mark them saved,
    and share the playlist, view-only, with everyone who sent a keeper. Dismiss the other unread ones.
  - >-
    Go through the unread recommendations in my inbox. Dismiss those where the track is delisted, is itself already a
    favourite of mine, or is by a main artist I do not follow. Mark the remaining ones as saved and collect their songs
    in a new private playlist called "{{name}}", with the friends who sent those as its viewers.
  - >-
    Create a private playlist named "{{name}}" from my unread recommendations: it gets each still-available track by an
    artist I follow (as main artist), unless that exact track is in my favourites. Every unread recommendation of a
    track that made it in becomes saved and its sender a viewer of the playlist; every other unread one becomes
    dismissed.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT (SELECT max(id) FROM playlists), value, 'viewer', datetime('now') FROM json_each(:senders);
  UPDATE recommendations SET status = 'saved' WHERE id IN (SELECT value FROM json_each(:saved));
  UPDATE recommendations SET status = 'dismissed' WHERE id IN (SELECT value FROM json_each(:dismissed));
targets:
  recommendations: SELECT value FROM json_each(:saved) UNION SELECT value FROM json_each(:dismissed)
  songs: SELECT value FROM json_each(:picked)
clauses: [unread, followed, new, senders]
gather:
  inbox: all(list_recommendations)
  follows: all(list_follows)
  favourites: all(list_favourites)
  songs: chunks(unique(e.inbox.map(r => r.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const songs = index(e.songs, 'song_id'), follows = index(e.follows, 'artist_id'), favourites = index(e.favourites, 'song_id');
  const open = e.inbox.filter(r => miss('unread') || r.status === 'unread');
  const keepers = open.filter(r => songs[r.song_id]?.status === 'available'
    && (miss('followed') || follows[songs[r.song_id].artist_id]) && (miss('new') || !favourites[r.song_id]));
  const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
  for (const add of chunks(unique(keepers.map(r => r.song_id)), 20)) edit_playlist_songs({playlist_id, add});
  for (const user_ids of chunks(unique((miss('senders') ? open : keepers).map(r => r.sender_id)), 10))
    share_playlist({playlist_id, user_ids, role: 'viewer'});
  for (const [status, list] of [['saved', keepers], ['dismissed', open.filter(r => !keepers.includes(r))]])
    for (const recommendation_ids of chunks(list.map(r => r.recommendation_id), 20)) mark_recommendations({recommendation_ids, status});
