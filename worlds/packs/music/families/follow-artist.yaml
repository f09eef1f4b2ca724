summary: Follow an artist by name.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, a.id AS artist_id, a.name AS artist
  FROM users u, (SELECT id, name FROM artists ORDER BY id LIMIT 30) a
  WHERE u.plan = 'premium' AND NOT EXISTS (SELECT 1 FROM follows WHERE user_id = u.id AND artist_id = a.id)
ties: SELECT id FROM artists WHERE name = :artist AND id <> :artist_id
instructions:
  - >-
    Follow the artist "{{artist}}" for me.
  - >-
    I want to start following "{{artist}}", the artist with exactly that name.
gold: |
  INSERT INTO follows (user_id, artist_id, followed_at) VALUES (:me, :artist_id, datetime('now'));
  UPDATE artists SET followers = followers + 1 WHERE id = :artist_id;
targets:
  artists: SELECT :artist_id
gather:
  artists: |
    all(search_catalogue, {type: 'artist', query: p.artist})
act: |
  const artist = e.artists.find(a => a.artist === p.artist);
  if (artist) edit_follows({follow: [artist.artist_id]});
