summary: Rename a playlist.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, p.id AS playlist_id, p.name AS playlist, n.value AS name
  FROM users u JOIN playlists p ON p.owner_id = u.id, json_each('["Keepers", "Old flames", "Für später"]') n
  WHERE u.plan = 'free' AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name)
instructions:
  - >-
    Rename my playlist "{{playlist}}" to "{{name}}".
  - >-
    My playlist "{{playlist}}" should be called "{{name}}" from now on.
gold: UPDATE playlists SET name = :name WHERE id = :playlist_id
targets:
  playlists: SELECT :playlist_id
gather:
  playlists: all(list_playlists)
act: |
  const playlist_id = e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id;
  if (playlist_id) update_playlist({playlist_id, name: p.name});
