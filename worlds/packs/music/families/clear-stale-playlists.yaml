summary: Delete the unplayed playlists that nobody shares, and archive the shared ones.
capabilities: [filtering, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS cutoff, t.value AS tag
  FROM users u, json_each('["2025-10-01", "2025-11-01", "2025-12-01", "2026-01-01"]') d, json_each('["[archived]", "(retired)"]') t
  WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE NOT shared) AS deleted, json_group_array(id) FILTER (WHERE shared) AS archived
    FROM (SELECT id, :miss <> 'shared' AND EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = p.id) AS shared
          FROM playlists p
          WHERE owner_id = :me AND (:miss = 'stale' OR last_played_at < :cutoff OR (:miss <> 'never' AND last_played_at IS NULL)))
require: SELECT json_array_length(:deleted) >= 2 AND json_array_length(:archived) >= 2
instructions:
  - >-
    Clear out the playlists I own that were last played before {{cutoff}} or have never been played. Delete those that
    have no members. If one is shared with somebody, keep it instead, but make it private and add a space and "{{tag}}"
    to the end of its name.
  - >-
    Some of my own playlists have not been played on or after {{cutoff}}, or ever. Each of those that is shared with at
    least one person should become private and be renamed to its current name followed by a space and "{{tag}}". Those
    of them that have no members should be deleted, public or not.
  - >-
    Spring cleaning, for playlists that I own: one is stale if it was never played, or last played before {{cutoff}}. A
    stale playlist without members gets deleted. A stale playlist with members keeps them, is set to private, and gets
    "{{tag}}" appended to its name after a space.
gold: |
  DELETE FROM playlists WHERE id IN (SELECT value FROM json_each(:deleted));
  UPDATE playlists SET name = name || ' ' || :tag, visibility = iif(:miss = 'private', visibility, 'private')
  WHERE id IN (SELECT value FROM json_each(:archived));
targets:
  playlists: SELECT value FROM json_each(:deleted) UNION SELECT value FROM json_each(:archived)
  playlist_members: |
    SELECT playlist_id, user_id FROM playlist_members WHERE playlist_id IN (SELECT value FROM json_each(:archived))
clauses: [stale, never, shared, private]
gather:
  playlists: all(list_playlists)
  members: |
    e.playlists.filter(l => l.my_role === 'owner').flatMap(l => all(list_playlist_members, {playlist_id: l.playlist_id}))
act: |
  const members = group(e.members, 'playlist_id');
  for (const {playlist_id, name, my_role, last_played_at} of e.playlists) {
    const stale = miss('stale') || (last_played_at === null ? !miss('never') : last_played_at < p.cutoff);
    if (my_role !== 'owner' || !stale) continue;
    if (miss('shared') || !members[playlist_id]) delete_playlist({playlist_id});
    else update_playlist({playlist_id, name: `${name} ${p.tag}`, ...(miss('private') ? {} : {visibility: 'private'})});
  }
