- name: get_account
  description: Your profile and your devices. A device has device_id, name, kind, and limit_mb and used_mb for downloads.
  row: |
    SELECT id AS user_id, name, handle, city, country, plan, joined_on,
           (SELECT json_group_array(json_object('device_id', id, 'name', name, 'kind', kind, 'limit_mb', limit_mb, 'used_mb', used_mb))
            FROM devices WHERE user_id = :me) AS "devices:json"
    FROM users WHERE id = :me
  shows: {users: [user_id], devices: [devices.device_id]}

- name: list_plays
  description: List your play history, newest first. Skipped songs are plays too, with few seconds_played.
  parameters:
    since: {type: string, description: 'First day to include, as YYYY-MM-DD.'}
    until: {type: string, description: 'Last day to include, as YYYY-MM-DD.'}
  steps:
    - guard: |
        SELECT 'Write since and until as dates, such as 2026-01-31.' WHERE date(:since) IS NOT :since OR date(:until) IS NOT :until
  page: |
    SELECT id AS play_id, song_id, device_id, played_at, seconds_played FROM plays
    WHERE user_id = :me AND played_at >= coalesce(:since, '') AND played_at <= coalesce(:until, '9999-12-31') || ' 23:59:59'
    ORDER BY played_at DESC, id DESC
  page_size: 25
  shows: {plays: [play_id]}

- name: list_favourites
  description: List your favourite songs, or a friend's, newest first.
  parameters:
    user_id: {type: integer, description: A friend. Omit for yourself.}
  steps:
    - guard: |
        SELECT 'User ' || :user_id || ' is not your friend, so their favourites are hidden. Find friends with list_friends.'
        WHERE :user_id <> :me AND NOT EXISTS (SELECT 1 FROM friendships WHERE user_id = :me AND friend_id = :user_id)
  page: |
    SELECT f.user_id, f.song_id, s.title, f.added_at FROM favourites f JOIN songs s ON s.id = f.song_id
    WHERE f.user_id = coalesce(:user_id, :me) ORDER BY f.added_at DESC, f.song_id
  page_size: 25
  shows: {favourites: [user_id, song_id]}

- name: edit_favourites
  description: Add songs to your favourites or remove them, by song id. Songs already there stay as they are. Delisted songs cannot be added.
  parameters:
    add: {type: array, items: {type: integer}, maxItems: 20, default: []}
    remove: {type: array, items: {type: integer}, maxItems: 20, default: []}
  steps:
    - guard: |
        SELECT 'Give at least one id in add or remove.' WHERE json_array_length(:add) + json_array_length(:remove) = 0
        UNION ALL
        SELECT 'Song ' || value || ' is in both add and remove. Keep it in one.'
        FROM json_each(:add) WHERE value IN (SELECT value FROM json_each(:remove))
        UNION ALL
        SELECT 'No song ' || value || '. Find ids with search_catalogue.'
        FROM (SELECT value FROM json_each(:add) UNION ALL SELECT value FROM json_each(:remove)) WHERE value NOT IN (SELECT id FROM songs)
        UNION ALL
        SELECT 'Song ' || id || ' is delisted and cannot be added. Nothing was changed: call again without it.' FROM songs
        WHERE id IN (SELECT value FROM json_each(:add)) AND status = 'delisted'
          AND id NOT IN (SELECT song_id FROM favourites WHERE user_id = :me)
    - write: DELETE FROM favourites WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:remove))
    - let: SELECT changes() AS removed
    - write: INSERT OR IGNORE INTO favourites (user_id, song_id, added_at) SELECT :me, value, datetime('now') FROM json_each(:add)
    - let: SELECT changes() AS added
  row: SELECT :added AS added, :removed AS removed

- name: rate_songs
  description: Give songs a rating of 1 to 5 stars, replacing any earlier one. 0 clears it.
  parameters:
    song_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 20}
    stars: {type: integer, minimum: 0, maximum: 5}
  required: [song_ids, stars]
  steps:
    - guard: |
        SELECT 'No song ' || value || '. Find ids with search_catalogue.'
        FROM json_each(:song_ids) WHERE value NOT IN (SELECT id FROM songs)
    - write: |
        DELETE FROM ratings WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:song_ids));
        INSERT INTO ratings (user_id, song_id, stars) SELECT DISTINCT :me, value, :stars FROM json_each(:song_ids) WHERE :stars > 0;
  row: SELECT count(DISTINCT value) AS songs, :stars AS stars FROM json_each(:song_ids)

- name: list_follows
  description: List the artists that you follow, or that a friend does, newest first.
  parameters:
    user_id: {type: integer, description: A friend. Omit for yourself.}
  steps:
    - guard: |
        SELECT 'User ' || :user_id || ' is not your friend, so their follows are hidden. Find friends with list_friends.'
        WHERE :user_id <> :me AND NOT EXISTS (SELECT 1 FROM friendships WHERE user_id = :me AND friend_id = :user_id)
  page: |
    SELECT f.user_id, f.artist_id, r.name AS artist, f.followed_at FROM follows f JOIN artists r ON r.id = f.artist_id
    WHERE f.user_id = coalesce(:user_id, :me) ORDER BY f.followed_at DESC, f.artist_id
  shows: {follows: [user_id, artist_id]}

- name: edit_follows
  description: Follow or unfollow artists, by artist id. Artists already followed stay as they are.
  parameters:
    follow: {type: array, items: {type: integer}, maxItems: 20, default: []}
    unfollow: {type: array, items: {type: integer}, maxItems: 20, default: []}
  steps:
    - guard: |
        SELECT 'Give at least one id in follow or unfollow.' WHERE json_array_length(:follow) + json_array_length(:unfollow) = 0
        UNION ALL
        SELECT 'Artist ' || value || ' is in both follow and unfollow. Keep it in one.'
        FROM json_each(:follow) WHERE value IN (SELECT value FROM json_each(:unfollow))
        UNION ALL
        SELECT 'No artist ' || value || '. Find ids with search_catalogue.'
        FROM (SELECT value FROM json_each(:follow) UNION ALL SELECT value FROM json_each(:unfollow)) WHERE value NOT IN (SELECT id FROM artists)
    - write: DELETE FROM follows WHERE user_id = :me AND artist_id IN (SELECT value FROM json_each(:unfollow))
    - let: SELECT changes() AS unfollowed
    - write: INSERT OR IGNORE INTO follows (user_id, artist_id, followed_at) SELECT :me, value, datetime('now') FROM json_each(:follow)
    - let: SELECT changes() AS followed
    - write: |
        UPDATE artists SET followers = (SELECT count(*) FROM follows WHERE artist_id = artists.id)
        WHERE id IN (SELECT value FROM json_each(:follow) UNION SELECT value FROM json_each(:unfollow))
  row: SELECT :followed AS followed, :unfollowed AS unfollowed

- name: list_downloads
  description: List the songs downloaded to one of your devices, by title.
  parameters:
    device_id: {type: integer}
  required: [device_id]
  steps:
    - guard: |
        SELECT 'You have no device ' || :device_id || '. Find ids with get_account.'
        WHERE NOT EXISTS (SELECT 1 FROM devices WHERE id = :device_id AND user_id = :me)
  page: |
    SELECT d.device_id, d.song_id, s.title, d.size_mb, d.downloaded_at FROM downloads d JOIN songs s ON s.id = d.song_id
    WHERE d.device_id = :device_id ORDER BY s.title, d.song_id
  page_size: 25
  shows: {downloads: [device_id, song_id]}

- name: edit_downloads
  description: Download songs to one of your devices or remove them, by song id. Songs already there stay as they are. Delisted songs cannot be added.
  parameters:
    device_id: {type: integer}
    add: {type: array, items: {type: integer}, maxItems: 20, default: []}
    remove: {type: array, items: {type: integer}, maxItems: 20, default: []}
  required: [device_id]
  steps:
    - guard: |
        SELECT 'You have no device ' || :device_id || '. Find ids with get_account.'
        WHERE NOT EXISTS (SELECT 1 FROM devices WHERE id = :device_id AND user_id = :me)
    - guard: |
        SELECT 'Give at least one id in add or remove.' WHERE json_array_length(:add) + json_array_length(:remove) = 0
        UNION ALL
        SELECT 'Song ' || value || ' is in both add and remove. Keep it in one.'
        FROM json_each(:add) WHERE value IN (SELECT value FROM json_each(:remove))
        UNION ALL
        SELECT 'No song ' || value || '. Find ids with search_catalogue.'
        FROM (SELECT value FROM json_each(:add) UNION ALL SELECT value FROM json_each(:remove)) WHERE value NOT IN (SELECT id FROM songs)
        UNION ALL
        SELECT 'Song ' || id || ' is delisted and cannot be added. Nothing was changed: call again without it.' FROM songs
        WHERE id IN (SELECT value FROM json_each(:add)) AND status = 'delisted'
          AND id NOT IN (SELECT song_id FROM downloads WHERE device_id = :device_id)
    - write: DELETE FROM downloads WHERE device_id = :device_id AND song_id IN (SELECT value FROM json_each(:remove))
    - let: SELECT changes() AS removed
    - write: |
        INSERT OR IGNORE INTO downloads (device_id, song_id, size_mb, downloaded_at)
        SELECT :device_id, id, size_mb, datetime('now') FROM songs WHERE id IN (SELECT value FROM json_each(:add))
    - let: SELECT changes() AS added
    - write: UPDATE devices SET used_mb = (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = :device_id) WHERE id = :device_id
    - guard: |
        SELECT 'That needs ' || used_mb || ' MB and the device allows ' || limit_mb || '. Nothing was changed: remove downloads or add fewer.'
        FROM devices WHERE id = :device_id AND used_mb > limit_mb
  row: SELECT :added AS added, :removed AS removed, used_mb FROM devices WHERE id = :device_id
