summary: Delete a playlist.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, p.id AS playlist_id, p.name AS playlist
  FROM users u JOIN playlists p ON p.owner_id = u.id
  WHERE u.plan = 'premium' AND (SELECT count(*) FROM playlist_members WHERE user_id = u.id) <= 16
    AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name)
instructions:
  - >-
    Delete my playlist "{{playlist}}".
  - >-
    I no longer want my playlist "{{playlist}}". Please delete it.
gold: DELETE FROM playlists WHERE id = :playlist_id
targets:
  playlists: SELECT :playlist_id
gather:
  playlists: all(list_playlists)
act: |
  const playlist_id = e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id;
  if (playlist_id) delete_playlist({playlist_id});
