summary: Swap studio favourites for their remasters, with their ratings and downloads.
capabilities: [full-retrieval, filtering, step-dependency, cascade]
suite: core
count: 6
choices: SELECT user_id AS me, id AS device_id, kind AS device FROM devices WHERE used_mb > 0
decide:
  - |
    SELECT json_group_array(json_object('old', s.id, 'new', r.id)) FILTER (WHERE r.status = 'available') AS swaps,
           sum(r.status = 'delisted') AS delisted
    FROM favourites f CROSS JOIN songs s ON s.id = f.song_id
    CROSS JOIN songs r ON r.original_id = s.original_id AND r.version = 'remastered' AND r.id <> s.id
    WHERE f.user_id = :me AND (:miss = 'studio' OR s.version = 'studio')
require: SELECT json_array_length(:swaps) >= 6
leave_alone: SELECT 1 WHERE :delisted > 0
instructions:
  - >-
    For each studio version in my favourites whose remastered version is available, favourite the remaster (if I have
    not already) and unfavourite the studio one. If I rated the studio one and not the remaster, give the remaster the
    same stars; the old rating stays. And if the studio one is downloaded on my {{device}}, make the same swap there.
    Other favourites, downloads and ratings stay as they are.
  - >-
    I prefer remasters. Wherever a favourite of mine is a studio version (not live or acoustic) and has a remaster that
    is not delisted, I want the remaster in my favourites instead of it. For each of those songs, copy my rating of the
    studio version, if any, to the remaster unless that has a rating of its own, and clear no rating. Also, for those of
    them whose studio version is downloaded on my {{device}}, I want the remaster there in its place.
  - >-
    Upgrade my favourites: each studio-version favourite with an available remastered version is removed, and the
    remaster is added if it is missing. Carry my stars over to the remaster only when it is unrated, and leave the stars
    on the original. When an original you replace is among the downloads on my {{device}}, remove it there and download
    its remaster, if not yet there.
gold: |
  INSERT OR IGNORE INTO favourites (user_id, song_id, added_at) SELECT :me, value ->> 'new', datetime('now') FROM json_each(:swaps);
  DELETE FROM favourites WHERE user_id = :me AND song_id IN (SELECT value ->> 'old' FROM json_each(:swaps));
  INSERT INTO ratings (user_id, song_id, stars)
  SELECT :me, value ->> 'new', r.stars FROM json_each(:swaps) CROSS JOIN ratings r ON r.user_id = :me AND r.song_id = value ->> 'old'
  WHERE :miss <> 'stars' ON CONFLICT DO UPDATE SET stars = excluded.stars WHERE :miss = 'unrated';
  INSERT OR IGNORE INTO downloads (device_id, song_id, size_mb, downloaded_at)
  SELECT :device_id, s.id, s.size_mb, datetime('now') FROM json_each(:swaps) CROSS JOIN songs s ON s.id = value ->> 'new'
  WHERE :miss = 'downloaded' OR EXISTS (SELECT 1 FROM downloads WHERE device_id = :device_id AND song_id = value ->> 'old');
  DELETE FROM downloads WHERE device_id = :device_id AND song_id IN (SELECT value ->> 'old' FROM json_each(:swaps));
  UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = devices.id)
  WHERE id = :device_id;
targets:
  favourites: SELECT :me, value ->> 'old' FROM json_each(:swaps)
  songs: SELECT value ->> 'old' FROM json_each(:swaps) UNION SELECT value ->> 'new' FROM json_each(:swaps)
clauses: [studio, stars, unrated, downloaded]
gather:
  devices: get_account().devices
  downloads: |
    all(list_downloads, {device_id: e.devices.find(d => d.kind === p.device)?.device_id})
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  other_versions: |
    chunks(unique(e.songs.flatMap(s => s.other_versions)).filter(id => !e.songs.some(s => s.song_id === id)), 20)
      .flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const device_id = e.devices.find(d => d.kind === p.device)?.device_id;
  const songs = index([...e.songs, ...e.other_versions], 'song_id'), downloads = index(e.downloads, 'song_id');
  const swaps = e.songs.filter(s => miss('studio') || s.version === 'studio')
    .map(old => ({old, remaster: old.other_versions.map(id => songs[id]).find(s => s?.version === 'remastered' && s.status === 'available')}))
    .filter(x => x.remaster);
  const ids = batch => ({add: unique(batch.map(x => x.remaster.song_id)), remove: batch.map(x => x.old.song_id)});
  for (const batch of chunks(swaps, 20)) edit_favourites(ids(batch));
  const rated = swaps.filter(x => !miss('stars') && x.old.my_stars && (miss('unrated') || !x.remaster.my_stars));
  for (const same of Object.values(group(rated.map(x => ({id: x.remaster.song_id, stars: x.old.my_stars})), 'stars')))
    for (const song_ids of chunks(same.map(x => x.id), 20)) rate_songs({song_ids, stars: same[0].stars});
  if (device_id) for (const batch of chunks(swaps.filter(x => miss('downloaded') || downloads[x.old.song_id]), 20))
    edit_downloads({device_id, ...ids(batch)});
