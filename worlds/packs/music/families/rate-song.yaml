summary: Rate a song, given its title and artist.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, s.id AS song_id, s.title, a.name AS artist, 3 + s.id % 3 AS stars
  FROM users u, (SELECT * FROM songs WHERE version = 'studio' AND status = 'available' ORDER BY id LIMIT 60) s
  JOIN artists a ON a.id = s.artist_id
  WHERE u.plan = 'premium' AND NOT EXISTS (SELECT 1 FROM ratings WHERE user_id = u.id AND song_id = s.id)
require: SELECT count(*) <= 40 FROM songs WHERE instr(lower(title), lower(:title))
ties: |
  SELECT s.id FROM songs s JOIN artists a ON a.id = s.artist_id WHERE s.title = :title AND a.name = :artist AND s.id <> :song_id
instructions:
  - >-
    Give {{stars}} stars to the song "{{title}}" by {{artist}}, the original version.
  - >-
    Rate the original version of "{{title}}" by {{artist}}: {{stars}} stars.
gold: INSERT INTO ratings (user_id, song_id, stars) VALUES (:me, :song_id, :stars)
targets:
  songs: SELECT :song_id
gather:
  songs: |
    all(search_catalogue, {type: 'song', query: p.title})
act: |
  const song = e.songs.find(s => s.title === p.title && s.artist === p.artist);
  if (song) rate_songs({song_ids: [song.song_id], stars: p.stars});
