summary: Drop a label's songs from favourites, ratings and a device, and unfollow the artists left with none.
capabilities: [full-retrieval, filtering, cascade]
suite: core
count: 6
choices: |
  SELECT d.user_id AS me, d.id AS device_id, d.kind AS device, l.id AS label_id, l.name AS label, o.id AS namesake_id
  FROM devices d, labels l JOIN labels o ON o.id <> l.id AND substr(o.name, 1, 8) = substr(l.name, 1, 8) WHERE d.used_mb > 0
decide:
  - |
    SELECT json_group_array(s.id) AS picked
    FROM favourites f CROSS JOIN songs s ON s.id = f.song_id CROSS JOIN albums a ON a.id = s.album_id
    WHERE f.user_id = :me AND a.label_id IN (:label_id, iif(:miss = 'label', :namesake_id, 0))
      AND (:miss = 'stars' OR NOT EXISTS (SELECT 1 FROM ratings WHERE user_id = :me AND song_id = s.id AND stars = 5))
  - |
    SELECT json_group_array(artist_id) AS emptied
    FROM (SELECT s.artist_id FROM favourites f CROSS JOIN songs s ON s.id = f.song_id WHERE f.user_id = :me GROUP BY s.artist_id
          HAVING sum(s.id IN (SELECT value FROM json_each(:picked))) >= iif(:miss = 'emptied', 1, count(*)))
    WHERE :miss <> 'unfollow'
require: SELECT json_array_length(:picked) >= 7
instructions:
  - >-
    I am boycotting the label "{{label}}" (that exact one). Remove from my favourites every song on one of its releases,
    except songs I rated 5 stars. For each song you remove, also clear my rating and delete its download from my
    {{device}}. If that takes away the last favourite I had by some main artist, unfollow that artist. Touch nothing
    else.
  - >-
    Unfavourite all my favourites whose album is on the label named exactly "{{label}}", apart from those I gave 5
    stars. Those same songs, and no others, should also end up unrated and not downloaded on my {{device}}. Finally,
    stop following any main artist of those songs who no longer has a song in my favourites.
  - >-
    Purge the label "{{label}}", and not any with a similar name, from my favourites: a favourite goes if the release it
    is on came out on that label, unless it has 5 stars from me. Wipe my ratings of the songs that go, and take them off
    my {{device}} if they are downloaded there. Unfollow each artist who was the main artist of some of my favourites
    before this and of none after it.
gold: |
  DELETE FROM favourites WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM ratings WHERE :miss <> 'ratings' AND user_id = :me AND song_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM downloads WHERE :miss <> 'downloads' AND device_id = :device_id AND song_id IN (SELECT value FROM json_each(:picked));
  UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = devices.id)
  WHERE id = :device_id;
  DELETE FROM follows WHERE user_id = :me AND artist_id IN (SELECT value FROM json_each(:emptied));
  UPDATE artists SET followers = (SELECT count(*) FROM follows WHERE artist_id = artists.id) WHERE id IN (SELECT value FROM json_each(:emptied));
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  albums: SELECT DISTINCT album_id FROM songs WHERE id IN (SELECT value FROM json_each(:picked))
clauses: [label, stars, ratings, downloads, unfollow, emptied]
gather:
  devices: get_account().devices
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  albums: chunks(unique(e.songs.map(s => s.album_id)), 10).flatMap(album_ids => get_albums({album_ids}).items)
act: |
  const device_id = e.devices.find(d => d.kind === p.device)?.device_id, albums = index(e.albums, 'album_id');
  const onLabel = label => miss('label') ? label?.startsWith(p.label.slice(0, 8)) : label === p.label;
  const goes = s => onLabel(albums[s.album_id]?.label) && (miss('stars') || s.my_stars !== 5);
  // Removing what is not there changes nothing, so downloads and follows need not be read.
  for (const ids of chunks(e.songs.filter(goes).map(s => s.song_id), 20)) {
    edit_favourites({remove: ids});
    if (!miss('ratings')) rate_songs({song_ids: ids, stars: 0});
    if (device_id && !miss('downloads')) edit_downloads({device_id, remove: ids});
  }
  const emptied = Object.values(group(e.songs, 'artist_id')).filter(songs => miss('emptied') ? songs.some(goes) : songs.every(goes));
  if (!miss('unfollow')) for (const unfollow of chunks(emptied.map(songs => songs[0].artist_id), 20)) edit_follows({unfollow});
