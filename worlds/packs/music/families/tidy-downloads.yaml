summary: Remove a device's downloads that are in neither the favourites nor two playlists.
capabilities: [full-retrieval]
suite: core
count: 6
choices: |
  WITH clear AS MATERIALIZED (
    SELECT p.id, p.owner_id, p.name FROM users u CROSS JOIN playlists p ON p.owner_id = u.id
    WHERE u.plan = 'premium'
      AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name))
  SELECT d.user_id AS me, d.id AS device_id, d.kind AS device, a.id AS first_id, a.name AS first, b.id AS second_id, b.name AS second
  FROM clear a JOIN clear b ON b.owner_id = a.owner_id AND b.id > a.id AND (a.id + b.id) % 7 = 0
  JOIN devices d ON d.user_id = a.owner_id AND d.used_mb > 0
decide:
  - |
    SELECT json_group_array(song_id) AS picked FROM downloads
    WHERE device_id = :device_id
      AND (:miss = 'favourites' OR song_id NOT IN (SELECT song_id FROM favourites WHERE user_id = :me))
      AND (:miss = 'first' OR song_id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :first_id))
      AND (:miss = 'second' OR song_id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :second_id))
require: SELECT json_array_length(:picked) >= 12
instructions:
  - >-
    On my {{device}}, remove every download that is not in my favourites, my playlist "{{first}}" or my playlist
    "{{second}}". Another version of a song does not count as that song.
  - >-
    My {{device}} is cluttered. Keep a downloaded song there only if that very version is one of my favourites or is in
    one of my playlists "{{first}}" and "{{second}}". Remove the other downloads from it, and download nothing new.
  - >-
    The only downloads worth keeping on my {{device}} are the exact tracks in my favourites, in my playlist "{{first}}"
    or in my playlist "{{second}}". Delete all the others from that device, and add none.
gold: |
  DELETE FROM downloads WHERE device_id = :device_id AND song_id IN (SELECT value FROM json_each(:picked));
  UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = devices.id)
  WHERE id = :device_id;
targets:
  downloads: SELECT :device_id, value FROM json_each(:picked)
  playlists: SELECT :first_id UNION SELECT :second_id
clauses: [favourites, first, second]
gather:
  devices: get_account().devices
  playlists: all(list_playlists)
  entries: |
    e.playlists.filter(l => l.my_role === 'owner' && [p.first, p.second].includes(l.name))
      .flatMap(l => all(list_playlist_songs, {playlist_id: l.playlist_id}))
  favourites: all(list_favourites)
  downloads: |
    all(list_downloads, {device_id: e.devices.find(d => d.kind === p.device)?.device_id})
act: |
  const device_id = e.devices.find(d => d.kind === p.device)?.device_id;
  const playlists = index(e.playlists, 'playlist_id');
  const kept = index([
    ...(miss('favourites') ? [] : e.favourites),
    ...e.entries.filter(x => !miss(playlists[x.playlist_id]?.name === p.first ? 'first' : 'second')),
  ], 'song_id');
  const picked = e.downloads.filter(d => !kept[d.song_id]).map(d => d.song_id);
  if (device_id) for (const remove of chunks(picked, 20)) edit_downloads({device_id, remove});
