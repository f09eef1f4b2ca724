summary: Create an empty playlist.
capabilities: []
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, n.value AS name, v.value AS visibility
  FROM users u, json_each('["Lazy Saturday", "Songs for cooking", "Noches de verano"]') n, json_each('["public", "private"]') v
  WHERE u.plan = 'premium'
instructions:
  - >-
    Create an empty {{visibility}} playlist called "{{name}}".
  - >-
    I need a new playlist, "{{name}}". Make it {{visibility}}, with no songs for now.
gold: INSERT INTO playlists (owner_id, name, visibility, created_at) VALUES (:me, :name, :visibility, datetime('now'))
act: |
  create_playlist({name: p.name, visibility: p.visibility});
