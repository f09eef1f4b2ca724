summary: Recommend to a friend the well-rated favourites by artists they follow that are new to them.
capabilities: [full-retrieval, filtering, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, o.id AS friend_id, o.name AS friend, 3 + o.id % 2 AS stars, n.value AS note
  FROM users u CROSS JOIN friendships f ON f.user_id = u.id CROSS JOIN users o ON o.id = f.friend_id,
       json_each('["Made me think of you", "Para el viaje"]') n
  WHERE u.plan = 'premium' AND o.plan = 'premium'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE :miss = 'sent' OR NOT sent) AS picked, sum(sent) AS already
    FROM (SELECT s.id, s.id IN (SELECT song_id FROM recommendations WHERE sender_id = :me AND recipient_id = :friend_id) AS sent
          FROM favourites f CROSS JOIN ratings r ON r.user_id = :me AND r.song_id = f.song_id CROSS JOIN songs s ON s.id = f.song_id
          WHERE f.user_id = :me AND s.status = 'available' AND r.stars >= :stars + (:miss = 'stars')
            AND (:miss = 'followed' OR s.artist_id IN (SELECT artist_id FROM follows WHERE user_id = :friend_id))
            AND (:miss = 'theirs' OR s.id NOT IN (SELECT song_id FROM favourites WHERE user_id = :friend_id)))
require: SELECT json_array_length(:picked) >= 6
ties: |
  SELECT 1 FROM friendships f JOIN users o ON o.id = f.friend_id WHERE f.user_id = :me AND o.name = :friend AND o.id <> :friend_id
leave_alone: SELECT 1 WHERE :already > 0
instructions:
  - >-
    Recommend to my friend {{friend}}, with the note "{{note}}", each of my favourites that I rated {{stars}} stars or
    more and whose main artist they follow. Skip a track if it is delisted, if that same version is in their favourites,
    or if I have recommended that same version to them before.
  - >-
    Send {{friend}} some music, once each and with "{{note}}" as the note: every available track in my favourites with
    at least {{stars}} stars from me, by a main artist whom {{friend}} follows. Leave out the exact tracks they have
    favourited already, and those I sent them earlier, whatever they did with them.
  - >-
    Which of my favourites would be news to my friend {{friend}}? I mean tracks that I gave no fewer than {{stars}}
    stars, that are not delisted, whose main artist they follow, and that are neither in their favourites nor among my
    past recommendations to them (another version of the song does not count). Recommend all of those to them with the
    note "{{note}}".
gold: |
  INSERT INTO recommendations (sender_id, recipient_id, song_id, note, sent_at, status)
  SELECT :me, :friend_id, value, :note, datetime('now'), 'unread' FROM json_each(:picked)
targets:
  users: SELECT :friend_id
  favourites: SELECT :me, value FROM json_each(:picked)
  songs: SELECT value FROM json_each(:picked)
clauses: [stars, followed, theirs, sent]
gather:
  friends: all(list_friends)
  their_follows: |
    all(list_follows, {user_id: e.friends.find(f => f.name === p.friend)?.friend_id})
  their_favourites: |
    all(list_favourites, {user_id: e.friends.find(f => f.name === p.friend)?.friend_id})
  sent: |
    all(list_recommendations, {box: 'sent'})
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const user_id = e.friends.find(f => f.name === p.friend)?.friend_id;
  const followed = index(e.their_follows, 'artist_id'), theirs = index(e.their_favourites, 'song_id');
  const sent = index(e.sent.filter(r => r.recipient_id === user_id), 'song_id');
  const picked = e.songs.filter(s => s.status === 'available' && (miss('stars') ? s.my_stars > p.stars : s.my_stars >= p.stars)
    && (miss('followed') || followed[s.artist_id]) && (miss('theirs') || !theirs[s.song_id]) && (miss('sent') || !sent[s.song_id]));
  if (user_id) for (const song_ids of chunks(picked.map(s => s.song_id), 10)) send_recommendations({user_id, song_ids, note: p.note});
