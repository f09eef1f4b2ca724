summary: Find the producer of most top-rated favourites, follow them and collect their work.
capabilities: [full-retrieval, filtering, aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, s.value AS stars, v.value AS visibility
  FROM users u, json_each('[3, 4]') s, json_each('["private", "public"]') v WHERE u.plan = 'premium'
decide:
  - |
    SELECT artist_id AS producer_id, songs = lead(songs) OVER (ORDER BY songs DESC, artist_id) AS tied
    FROM (SELECT c.artist_id, count(*) AS songs
          FROM favourites f CROSS JOIN song_credits c ON c.song_id = f.song_id AND c.role = 'producer'
          LEFT JOIN ratings r ON r.user_id = :me AND r.song_id = f.song_id
          WHERE f.user_id = :me AND (:miss = 'stars' OR r.stars >= :stars) GROUP BY c.artist_id)
    ORDER BY songs DESC, artist_id LIMIT 1
  - |
    SELECT json_group_array(s.id) AS picked FROM favourites f CROSS JOIN songs s ON s.id = f.song_id
    WHERE f.user_id = :me AND s.status = 'available'
      AND (:miss <> 'any_rating' OR EXISTS (SELECT 1 FROM ratings WHERE user_id = :me AND song_id = s.id AND stars >= :stars))
      AND EXISTS (SELECT 1 FROM song_credits WHERE song_id = s.id AND artist_id = :producer_id AND (:miss = 'role' OR role = 'producer'))
require: SELECT json_array_length(:picked) >= 7
ties: SELECT 1 WHERE :tied
instructions:
  - >-
    Among my favourites that I rated {{stars}} stars or more, delisted or not, who is credited as producer on the most?
    Follow them, and create a {{visibility}} playlist called "Produced by " plus their name, with every available
    favourite of mine that they produced, whatever its rating. Writer and featured credits do not count.
  - >-
    Work out my favourite producer: the artist with the most producer credits (no other role) on songs that are in my
    favourites and have at least {{stars}} stars from me, counting delisted songs too. Follow that artist. Then put all
    my favourites that they produced, rated or not, in a new {{visibility}} playlist named "Produced by NAME", with
    their name for NAME. Skip delisted songs there.
  - >-
    Take all the favourites I gave at least {{stars}} stars, including delisted ones, and count them by producer. I want
    to follow the producer who comes top, and have a {{visibility}} playlist "Produced by NAME" (their exact name in
    place of NAME) holding each of my favourites, of any rating or none, that is still available and credits them as its
    producer.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, 'Produced by ' || (SELECT name FROM artists WHERE id = :producer_id), :visibility, datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
  INSERT OR IGNORE INTO follows (user_id, artist_id, followed_at) SELECT :me, :producer_id, datetime('now') WHERE :miss <> 'follow';
  UPDATE artists SET followers = (SELECT count(*) FROM follows WHERE artist_id = :producer_id) WHERE id = :producer_id;
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  song_credits: SELECT value, 'producer', :producer_id FROM json_each(:picked)
clauses: [stars, role, any_rating, follow]
gather:
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  credits: chunks(e.favourites.map(f => f.song_id), 20).flatMap(song_ids => get_song_credits({song_ids}).items)
act: |
  const songs = index(e.songs, 'song_id');
  const loved = c => songs[c.song_id]?.my_stars >= p.stars;
  const counted = e.credits.filter(c => c.role === 'producer' && (miss('stars') || loved(c)));
  const producer = Object.values(group(counted, 'artist_id')).sort((a, b) => b.length - a.length || a[0].artist_id - b[0].artist_id)[0]?.[0];
  if (producer) {
    const picked = e.credits.filter(c => c.artist_id === producer.artist_id && (miss('role') || c.role === 'producer')
      && songs[c.song_id]?.status === 'available' && (!miss('any_rating') || loved(c)));
    if (!miss('follow')) edit_follows({follow: [producer.artist_id]});
    const {playlist_id} = create_playlist({name: `Produced by ${producer.artist}`, visibility: p.visibility});
    for (const add of chunks(unique(picked.map(c => c.song_id)), 20)) edit_playlist_songs({playlist_id, add});
  }
