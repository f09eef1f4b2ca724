summary: Keep only each playlist's most active editors, demoting or removing the others.
capabilities: [full-retrieval, aggregation]
suite: core
count: 6
choices: SELECT u.id AS me, v.value AS visibility FROM users u, json_each('["private", "public"]') v WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(json_array(playlist_id, user_id)) FILTER (WHERE songs = 0 AND :miss <> 'idle') AS removed,
           json_group_array(json_array(playlist_id, user_id))
             FILTER (WHERE role = 'editor' AND iif(songs = 0, :miss = 'idle', songs < most OR :miss = 'top')) AS demoted
    FROM (SELECT *, max(songs) OVER (PARTITION BY playlist_id) AS most
          FROM (SELECT m.playlist_id, m.user_id, m.role,
                       (SELECT count(*) FROM playlist_songs WHERE playlist_id = p.id AND added_by = m.user_id) AS songs
                FROM playlists p CROSS JOIN playlist_members m ON m.playlist_id = p.id
                WHERE p.owner_id = :me AND (:miss = 'visibility' OR p.visibility = :visibility) AND (:miss = 'viewers' OR m.role = 'editor')))
require: SELECT json_array_length(:demoted) >= 3
instructions:
  - >-
    Review the editors of each {{visibility}} playlist I own, by how many of its songs they added. An editor who added
    none loses access. Of the rest, whoever added the most stays an editor (all of them, if several are level) and the
    others become viewers. My own additions do not count, and existing viewers stay as they are.
  - >-
    Too many people can edit my {{visibility}} playlists. On each one that I own, remove the editors who have not added
    any of its songs, and downgrade to viewer every editor who added some but fewer than another editor of that playlist
    did. I do not count as an editor. Leave its viewers alone.
  - >-
    For every {{visibility}} playlist of my own, count the songs in it that each of its editors added, not counting me.
    Zero songs: take their access away. The highest count on that playlist, shared or not: they remain an editor.
    Anything in between: make them a viewer. People who are viewers now are not affected.
gold: |
  DELETE FROM playlist_members WHERE (playlist_id, user_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:removed));
  UPDATE playlist_members SET role = 'viewer' WHERE (playlist_id, user_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:demoted));
targets:
  playlist_members: |
    SELECT value ->> 0, value ->> 1 FROM json_each(:removed) UNION SELECT value ->> 0, value ->> 1 FROM json_each(:demoted)
  playlist_songs: |
    SELECT playlist_id, song_id FROM json_each(:demoted) CROSS JOIN playlist_songs
    WHERE playlist_id = value ->> 0 AND added_by = value ->> 1
clauses: [visibility, idle, top, viewers]
gather:
  playlists: all(list_playlists)
  members: |
    e.playlists.filter(l => l.my_role === 'owner').flatMap(l => all(list_playlist_members, {playlist_id: l.playlist_id}))
  entries: |
    unique(e.members.filter(m => m.role === 'editor').map(m => m.playlist_id))
      .flatMap(playlist_id => all(list_playlist_songs, {playlist_id}))
act: |
  const members = group(e.members, 'playlist_id'), entries = group(e.entries, 'playlist_id');
  for (const {playlist_id} of e.playlists.filter(l => miss('visibility') || l.visibility === p.visibility)) {
    const added = group(entries[playlist_id] ?? [], 'added_by'), count = m => added[m.user_id]?.length ?? 0;
    const editors = (members[playlist_id] ?? []).filter(m => miss('viewers') || m.role === 'editor');
    const most = Math.max(...editors.map(count));
    const role = m => count(m) === 0 ? (miss('idle') ? 'viewer' : 'none') : count(m) < most || miss('top') ? 'viewer' : 'editor';
    for (const next of ['none', 'viewer']) {
      const user_ids = editors.filter(m => role(m) === next).map(m => m.user_id);
      if (user_ids.length) share_playlist({playlist_id, user_ids, role: next});
    }
  }
