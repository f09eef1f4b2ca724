summary: Make a playlist's viewers the friends who follow an artist, who has a near namesake.
capabilities: [full-retrieval, filtering]
suite: core
count: 6
choices: |
  WITH namesake AS MATERIALIZED (
    SELECT * FROM (SELECT id, name, lead(id) OVER names AS namesake_id, lead(name) OVER names AS next FROM artists
                   WINDOW names AS (ORDER BY name, id))
    WHERE instr(next, name || ' ') = 1)
  SELECT u.id AS me, n.id AS artist_id, n.name AS artist, n.namesake_id
  FROM namesake n CROSS JOIN follows f ON f.artist_id = n.id CROSS JOIN friendships x ON x.user_id = f.user_id
  CROSS JOIN users u ON u.id = x.friend_id AND u.plan = 'premium'
  GROUP BY 1, 2, 4 HAVING count(*) >= 5
decide:
  - |
    -- A playlist that an editor who is a fan, an editor who is not, and a viewer who is not are all members of.
    SELECT p.id AS playlist_id, p.name AS playlist
    FROM playlists p JOIN playlist_members m ON m.playlist_id = p.id LEFT JOIN follows f ON f.user_id = m.user_id AND f.artist_id = :artist_id
    WHERE p.owner_id = :me
      AND NOT EXISTS (SELECT 1 FROM playlist_members x JOIN playlists o ON o.id = x.playlist_id WHERE x.user_id = :me AND o.name = p.name)
    GROUP BY p.id
    HAVING sum(m.role = 'editor' AND f.user_id IS NOT NULL) AND sum(m.role = 'editor' AND f.user_id IS NULL) AND sum(m.role = 'viewer' AND f.user_id IS NULL)
    ORDER BY p.id LIMIT 1
  - |
    SELECT json_group_array(id) FILTER (WHERE fan AND (role IS NULL OR :miss = 'keep_role')) AS invited,
           json_group_array(id) FILTER (WHERE NOT fan AND (role = 'viewer' OR (:miss = 'editors' AND role = 'editor')) AND :miss <> 'revoke') AS dropped,
           sum(fan AND role IS NOT NULL) AS members
    FROM (SELECT x.friend_id AS id, m.role,
                 EXISTS (SELECT 1 FROM follows WHERE user_id = x.friend_id AND artist_id IN (:artist_id, iif(:miss = 'exact', :namesake_id, 0))) AS fan
          FROM friendships x LEFT JOIN playlist_members m ON m.playlist_id = :playlist_id AND m.user_id = x.friend_id WHERE x.user_id = :me)
require: SELECT :playlist_id IS NOT NULL AND json_array_length(:invited) >= 3
ties: SELECT id FROM artists WHERE name = :artist AND id <> :artist_id
leave_alone: SELECT 1 WHERE :members > 0
instructions:
  - >-
    Share my playlist "{{playlist}}", as viewers, with all my friends who follow the artist "{{artist}}"; any of them
    who has access already keeps their role. Then take access away from its viewers who do not follow that artist.
    Editors stay either way.
  - >-
    My playlist "{{playlist}}" is meant for fans of "{{artist}}" (exactly that artist). Add as a viewer each friend who
    follows them and is not a member yet, and remove each viewer who does not follow them. Do not change any editor.
  - >-
    Leave the editors of my playlist "{{playlist}}" as they are, and fix its viewers: they should be exactly those of my
    other friends who follow the artist named "{{artist}}".
gold: |
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT :playlist_id, value, 'viewer', datetime('now') FROM json_each(:invited) WHERE true ON CONFLICT DO UPDATE SET role = 'viewer';
  DELETE FROM playlist_members WHERE playlist_id = :playlist_id AND user_id IN (SELECT value FROM json_each(:dropped));
targets:
  follows: SELECT value, :artist_id FROM json_each(:invited)
  playlist_members: SELECT :playlist_id, value FROM json_each(:dropped)
clauses: [exact, keep_role, revoke, editors]
gather:
  playlists: all(list_playlists)
  members: |
    all(list_playlist_members, {playlist_id: e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id})
  friends: all(list_friends)
  follows: |
    e.friends.flatMap(f => all(list_follows, {user_id: f.friend_id}))
act: |
  const playlist_id = e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id;
  const fans = unique(e.follows.filter(f => miss('exact') ? f.artist.startsWith(p.artist) : f.artist === p.artist).map(f => f.user_id));
  const members = index(e.members, 'user_id');
  const invited = fans.filter(id => miss('keep_role') || !members[id]);
  const dropped = e.members.filter(m => !miss('revoke') && !fans.includes(m.user_id) && (miss('editors') || m.role === 'viewer'));
  if (playlist_id) {
    for (const user_ids of chunks(invited, 10)) share_playlist({playlist_id, user_ids, role: 'viewer'});
    for (const user_ids of chunks(dropped.map(m => m.user_id), 10)) share_playlist({playlist_id, user_ids, role: 'none'});
  }
