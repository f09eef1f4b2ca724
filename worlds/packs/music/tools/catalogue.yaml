- name: search_catalogue
  description: Find artists, albums or songs whose name contains a text, ignoring the case of A to Z. Fields below the type searched for are null.
  parameters:
    type: {type: string, enum: [artist, album, song]}
    query: {type: string, minLength: 1, maxLength: 100}
  required: [type, query]
  page: |
    SELECT artist_id, artist, album_id, album, song_id, title FROM (
      SELECT id AS artist_id, name AS artist, NULL AS album_id, NULL AS album, NULL AS song_id, NULL AS title
      FROM artists WHERE :type = 'artist' AND instr(lower(name), lower(:query))
      UNION ALL
      SELECT r.id, r.name, a.id, a.title, NULL, NULL FROM albums a CROSS JOIN artists r ON r.id = a.artist_id
      WHERE :type = 'album' AND instr(lower(a.title), lower(:query))
      UNION ALL
      SELECT r.id, r.name, a.id, a.title, s.id, s.title
      FROM songs s CROSS JOIN albums a ON a.id = s.album_id CROSS JOIN artists r ON r.id = s.artist_id
      WHERE :type = 'song' AND instr(lower(s.title), lower(:query)))
    ORDER BY length(coalesce(title, album, artist)), coalesce(song_id, album_id, artist_id)
  shows: {artists: [artist_id], albums: [album_id], songs: [song_id]}

- name: get_songs
  description: >-
    Details of songs. artist is the main artist. version is studio, live, remastered or acoustic: each has its own id,
    plays and rating, and other_versions has the others' ids. status is available or delisted. my_stars is your rating, or null.
  parameters:
    song_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 20}
  required: [song_ids]
  steps:
    - guard: |
        SELECT 'No song ' || value || '. Find ids with search_catalogue.'
        FROM json_each(:song_ids) WHERE value NOT IN (SELECT id FROM songs)
  rows: |
    SELECT s.id AS song_id, s.title, s.artist_id, r.name AS artist, s.album_id, s.version,
           (SELECT json_group_array(o.id) FROM songs o WHERE o.original_id = s.original_id AND o.id <> s.id) AS "other_versions:json",
           s.seconds, s.bpm, s.explicit AS "explicit:bool", s.status,
           (SELECT stars FROM ratings WHERE user_id = :me AND song_id = s.id) AS my_stars
    FROM songs s JOIN artists r ON r.id = s.artist_id
    WHERE s.id IN (SELECT value FROM json_each(:song_ids)) ORDER BY s.id
  shows: {songs: [song_id], ratings: [me, song_id]}

- name: get_song_credits
  description: Who is credited on songs besides the main artist, one item a credit. role is producer, writer or featured.
  parameters:
    song_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 20}
  required: [song_ids]
  steps:
    - guard: |
        SELECT 'No song ' || value || '. Find ids with search_catalogue.'
        FROM json_each(:song_ids) WHERE value NOT IN (SELECT id FROM songs)
  rows: |
    SELECT c.song_id, c.role, c.artist_id, r.name AS artist
    FROM song_credits c JOIN artists r ON r.id = c.artist_id
    WHERE c.song_id IN (SELECT value FROM json_each(:song_ids)) ORDER BY c.song_id, c.role, c.artist_id
  shows: {song_credits: [song_id, role, artist_id]}

- name: get_albums
  description: Details of releases, with their songs in track order. kind is album, ep, single, live or remaster.
  parameters:
    album_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [album_ids]
  steps:
    - guard: |
        SELECT 'No album ' || value || '. Find ids with search_catalogue or get_songs.'
        FROM json_each(:album_ids) WHERE value NOT IN (SELECT id FROM albums)
  rows: |
    SELECT a.id AS album_id, a.title, a.artist_id, a.kind, l.name AS label, a.released_on,
           (SELECT json_group_array(id) FROM (SELECT id FROM songs WHERE album_id = a.id ORDER BY track)) AS "song_ids:json"
    FROM albums a JOIN labels l ON l.id = a.label_id
    WHERE a.id IN (SELECT value FROM json_each(:album_ids)) ORDER BY a.id
  shows: {albums: [album_id]}

- name: get_artists
  description: Details of artists, with the ids of all their releases.
  parameters:
    artist_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [artist_ids]
  steps:
    - guard: |
        SELECT 'No artist ' || value || '. Find ids with search_catalogue.'
        FROM json_each(:artist_ids) WHERE value NOT IN (SELECT id FROM artists)
  rows: |
    SELECT r.id AS artist_id, r.name, r.genre, r.country, r.debut_year, r.followers,
           (SELECT json_group_array(id) FROM albums WHERE artist_id = r.id) AS "album_ids:json"
    FROM artists r WHERE r.id IN (SELECT value FROM json_each(:artist_ids)) ORDER BY r.id
  shows: {artists: [artist_id]}
