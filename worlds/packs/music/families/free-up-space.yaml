summary: Remove a device's least played downloads until it is under a size, sparing one playlist.
capabilities: [full-retrieval, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.id AS device_id, d.kind AS device, d.used_mb AS used, p.id AS playlist_id, p.name AS playlist
  FROM users u CROSS JOIN devices d ON d.user_id = u.id AND d.used_mb > 0 CROSS JOIN playlists p ON p.owner_id = u.id
  WHERE u.plan = 'premium' AND p.song_count BETWEEN 20 AND 45
    AND NOT EXISTS (SELECT 1 FROM playlist_members m JOIN playlists o ON o.id = m.playlist_id WHERE m.user_id = u.id AND o.name = p.name)
decide:
  - |
    -- The goal is met exactly by one of the removals, three quarters of the way down the queue.
    WITH queue AS MATERIALIZED (
      SELECT d.song_id, d.size_mb,
             sum(d.size_mb) OVER (ORDER BY coalesce(y.plays, 0), d.downloaded_at) AS freed
      FROM downloads d
      LEFT JOIN (SELECT song_id, count(*) AS plays FROM plays WHERE user_id = :me AND device_id = :device_id GROUP BY song_id) y USING (song_id)
      WHERE d.device_id = :device_id AND d.song_id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :playlist_id))
    SELECT :used - freed AS goal FROM queue ORDER BY freed LIMIT 1 OFFSET (SELECT count(*) * 3 / 4 FROM queue)
  - |
    WITH queue AS (
      SELECT d.song_id, d.size_mb,
             sum(d.size_mb) OVER (ORDER BY coalesce(y.plays, 0), unixepoch(d.downloaded_at) * iif(:miss = 'oldest', -1, 1)) AS freed
      FROM downloads d
      LEFT JOIN (SELECT song_id, count(*) AS plays FROM plays WHERE user_id = :me AND (:miss = 'device' OR device_id = :device_id) GROUP BY song_id) y USING (song_id)
      WHERE d.device_id = :device_id AND (:miss = 'spare' OR d.song_id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :playlist_id)))
    SELECT json_group_array(song_id) AS picked FROM queue WHERE :used - freed + size_mb > :goal - (:miss = 'goal')
require: SELECT json_array_length(:picked) >= 15
ties: SELECT 1 FROM downloads WHERE device_id = :device_id GROUP BY downloaded_at HAVING count(*) > 1
instructions:
  - >-
    Get the downloads on my {{device}} down to {{goal}} MB or less. Remove songs one at a time, starting with those
    played the fewest times on that device (every play in my history counts, however short), and the oldest download
    first among equals. Stop as soon as the goal is met. Never remove a song that is in my playlist "{{playlist}}".
  - >-
    My {{device}} should use at most {{goal}} MB for downloads. Tracks in my playlist "{{playlist}}" must stay. Rank its
    other downloads by how many plays, skips included, they have on the {{device}} itself, lowest first, breaking ties
    by earliest download, and delete from the top of that ranking only until the limit is respected.
  - >-
    Free some space on my {{device}}: keep removing its least-played download until no more than {{goal}} MB is used,
    then stop. Count only plays made on that device, of any length, and when counts are equal remove the one downloaded
    longest ago. Downloads that are in my playlist "{{playlist}}" are off limits.
gold: |
  DELETE FROM downloads WHERE device_id = :device_id AND song_id IN (SELECT value FROM json_each(:picked));
  UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = devices.id)
  WHERE id = :device_id;
targets:
  downloads: SELECT :device_id, value FROM json_each(:picked)
  plays: SELECT id FROM plays WHERE user_id = :me AND device_id = :device_id AND song_id IN (SELECT value FROM json_each(:picked))
clauses: [spare, device, oldest, goal]
gather:
  devices: get_account().devices
  playlists: all(list_playlists)
  entries: |
    all(list_playlist_songs, {playlist_id: e.playlists.find(l => l.my_role === 'owner' && l.name === p.playlist)?.playlist_id})
  plays: all(list_plays)
  downloads: |
    all(list_downloads, {device_id: e.devices.find(d => d.kind === p.device)?.device_id})
act: |
  const device = e.devices.find(d => d.kind === p.device), spared = index(e.entries, 'song_id');
  const plays = group(e.plays.filter(y => miss('device') || y.device_id === device?.device_id), 'song_id');
  const count = d => plays[d.song_id]?.length ?? 0;
  const queue = e.downloads.filter(d => miss('spare') || !spared[d.song_id])
    .sort((a, b) => count(a) - count(b) || ((a.downloaded_at < b.downloaded_at) !== miss('oldest') ? -1 : 1));
  const picked = [];
  let used = device?.used_mb ?? 0;
  for (const d of queue) {
    if (miss('goal') ? used < p.goal : used <= p.goal) break;
    picked.push(d.song_id);
    used -= d.size_mb;
  }
  for (const remove of chunks(picked, 20)) edit_downloads({device_id: device.device_id, remove});
