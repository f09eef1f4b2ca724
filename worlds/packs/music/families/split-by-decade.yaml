summary: Move a playlist's songs into a new playlist for each decade that has enough, shared alike.
capabilities: [aggregation, step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, p.id AS playlist_id, p.name AS playlist
  FROM users u CROSS JOIN playlists p ON p.owner_id = u.id
  WHERE u.plan = 'premium' AND p.song_count >= 28 AND EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = p.id AND role = 'editor')
    AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name)
decide:
  - |
    SELECT json_group_array(json_object('song', s.id, 'decade', substr(a.released_on, 1, 3) || '0s')) FILTER (WHERE s.status = 'available') AS dated,
           sum(s.status = 'delisted') AS delisted
    FROM playlist_songs e JOIN songs s ON s.id = e.song_id JOIN albums a ON a.id = s.album_id WHERE e.playlist_id = :playlist_id
  - |
    -- The third largest decade is exactly large enough.
    SELECT count(*) AS least FROM json_each(:dated) GROUP BY value ->> 'decade' ORDER BY 1 DESC LIMIT 1 OFFSET 2
  - |
    SELECT json_group_array(decade) AS decades
    FROM (SELECT value ->> 'decade' AS decade FROM json_each(:dated) GROUP BY 1
          HAVING :miss = 'small' OR count(*) >= :least + (:miss = 'least'))
require: SELECT :least >= 4
leave_alone: SELECT 1 WHERE :delisted > 0
instructions:
  - >-
    Split my playlist "{{playlist}}" by decade, going by the date of the release that each track is on, even for
    remasters and live versions. For each decade with at least {{least}} available songs in it, create a private
    playlist named with the old name, a space and the decade (as in "{{playlist}} 1970s"), and move those songs there.
    Delisted songs and smaller decades stay in the original. Share each new playlist with the same people as the
    original, in the same roles.
  - >-
    My playlist "{{playlist}}" mixes too many eras. Ignore its delisted songs, and group the others by the decade in
    which their own album came out (a remaster or live album has its own date). Every group of {{least}} or more should
    be taken out of it and put in a new private playlist, named like "{{playlist}} 1970s" for 1970 to 1979, that has the
    same members and roles as the original. The original keeps everything else.
  - >-
    For each decade in which at least {{least}} of the available tracks in my playlist "{{playlist}}" were released,
    make a private playlist following the pattern "{{playlist}} 1970s", add those tracks to it and remove them from the
    original. Use the release date of the album the track is on, not of an earlier version. Members of the original
    stay, and get the same role on each new playlist.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at)
  SELECT :me, :playlist || ' ' || value, 'private', datetime('now') FROM json_each(:decades);
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT p.id, d.value ->> 'song', :me, datetime('now')
  FROM json_each(:dated) d CROSS JOIN playlists p ON p.owner_id = :me AND p.name = :playlist || ' ' || (d.value ->> 'decade');
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT p.id, m.user_id, iif(:miss = 'roles', 'viewer', m.role), datetime('now')
  FROM playlists p, playlist_members m WHERE p.owner_id = :me AND p.created_at = datetime('now') AND m.playlist_id = :playlist_id;
  DELETE FROM playlist_songs
  WHERE :miss <> 'move' AND playlist_id = :playlist_id
    AND song_id IN (SELECT value ->> 'song' FROM json_each(:dated) WHERE value ->> 'decade' IN (SELECT value FROM json_each(:decades)));
  UPDATE playlists SET song_count = (SELECT count(*) FROM playlist_songs WHERE playlist_id = playlists.id)
  WHERE owner_id = :me;
targets:
  playlist_songs: |
    SELECT :playlist_id, value ->> 'song' FROM json_each(:dated) WHERE value ->> 'decade' IN (SELECT value FROM json_each(:decades))
  playlist_members: SELECT playlist_id, user_id FROM playlist_members WHERE playlist_id = :playlist_id
clauses: [least, small, roles, move]
gather:
  playlists: all(list_playlists)
  members: |
    all(list_playlist_members, {playlist_id: e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id})
  entries: |
    all(list_playlist_songs, {playlist_id: e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id})
  songs: chunks(unique(e.entries.map(x => x.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  albums: chunks(unique(e.songs.map(s => s.album_id)), 10).flatMap(album_ids => get_albums({album_ids}).items)
act: |
  const original = e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id;
  const albums = index(e.albums, 'album_id');
  const dated = e.songs.filter(s => s.status === 'available' && albums[s.album_id])
    .map(s => ({id: s.song_id, decade: `${albums[s.album_id].released_on.slice(0, 3)}0s`}));
  const roles = group(e.members.map(m => ({...m, role: miss('roles') ? 'viewer' : m.role})), 'role');
  for (const [decade, songs] of Object.entries(group(dated, 'decade'))) {
    if (!miss('small') && songs.length < p.least + (miss('least') ? 1 : 0)) continue;
    const {playlist_id} = create_playlist({name: `${p.playlist} ${decade}`, visibility: 'private'});
    for (const ids of chunks(songs.map(s => s.id), 20)) {
      edit_playlist_songs({playlist_id, add: ids});
      if (original && !miss('move')) edit_playlist_songs({playlist_id: original, remove: ids});
    }
    for (const [role, members] of Object.entries(roles)) share_playlist({playlist_id, user_ids: members.map(m => m.user_id), role});
  }
