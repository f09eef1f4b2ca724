- name: list_playlists
  description: List the playlists that you own or that are shared with you, by name. my_role is owner, editor or viewer. last_played_at is null if never played.
  page: |
    SELECT p.id AS playlist_id, p.name, p.owner_id, mine.role AS my_role, p.visibility, p.song_count, p.created_at, p.last_played_at
    FROM (SELECT id, 'owner' AS role FROM playlists WHERE owner_id = :me
          UNION ALL SELECT playlist_id, role FROM playlist_members WHERE user_id = :me) mine
    CROSS JOIN playlists p ON p.id = mine.id ORDER BY p.name, p.id
  page_size: 15
  shows: {playlists: [playlist_id]}

- name: list_playlist_songs
  description: List a playlist's songs, oldest addition first. added_by is a user id.
  parameters:
    playlist_id: {type: integer}
  required: [playlist_id]
  steps:
    - guard: |
        SELECT 'You have no access to a playlist ' || :playlist_id || '. Find ids with list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND (owner_id = :me OR visibility = 'public'))
          AND NOT EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = :playlist_id AND user_id = :me)
  page: |
    SELECT e.playlist_id, e.song_id, s.title, e.added_by, e.added_at FROM playlist_songs e JOIN songs s ON s.id = e.song_id
    WHERE e.playlist_id = :playlist_id ORDER BY e.added_at, e.song_id
  page_size: 25
  shows: {playlist_songs: [playlist_id, song_id]}

- name: list_playlist_members
  description: List the people that a playlist is shared with. role is viewer or editor. The owner is not a member.
  parameters:
    playlist_id: {type: integer}
  required: [playlist_id]
  steps:
    - guard: |
        SELECT 'You have no access to a playlist ' || :playlist_id || '. Find ids with list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND (owner_id = :me OR visibility = 'public'))
          AND NOT EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = :playlist_id AND user_id = :me)
  page: |
    SELECT m.playlist_id, m.user_id, u.name, m.role, m.shared_at FROM playlist_members m JOIN users u ON u.id = m.user_id
    WHERE m.playlist_id = :playlist_id ORDER BY u.name, m.user_id
  shows: {playlist_members: [playlist_id, user_id]}

- name: create_playlist
  description: Create an empty playlist. A private one is seen only by you and those you share it with.
  parameters:
    name: {type: string, minLength: 1, maxLength: 80}
    visibility: {type: string, enum: [private, public], default: private}
  required: [name]
  steps:
    - guard: |
        SELECT 'Your playlist ' || id || ' already has that name. Use it, or choose another name.'
        FROM playlists WHERE owner_id = :me AND name = :name
    - write: INSERT INTO playlists (owner_id, name, visibility, created_at) VALUES (:me, :name, :visibility, datetime('now'))
    - let: SELECT last_insert_rowid() AS playlist_id
  row: SELECT :playlist_id AS playlist_id, :name AS name, :visibility AS visibility

- name: update_playlist
  description: Rename a playlist that you own, or change its visibility.
  parameters:
    playlist_id: {type: integer}
    name: {type: string, minLength: 1, maxLength: 80}
    visibility: {type: string, enum: [private, public]}
  required: [playlist_id]
  steps:
    - guard: |
        SELECT 'You own no playlist ' || :playlist_id || ', and only the owner can change one. Find yours with list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND owner_id = :me)
    - guard: |
        SELECT 'Give a name, a visibility or both.' WHERE :name IS NULL AND :visibility IS NULL
        UNION ALL
        SELECT 'Your playlist ' || id || ' already has that name. Choose another.'
        FROM playlists WHERE owner_id = :me AND name = :name AND id <> :playlist_id
    - write: UPDATE playlists SET name = coalesce(:name, name), visibility = coalesce(:visibility, visibility) WHERE id = :playlist_id
  row: SELECT id AS playlist_id, name, visibility FROM playlists WHERE id = :playlist_id

- name: delete_playlist
  description: Delete a playlist that you own, with its song list and its members, for good.
  parameters:
    playlist_id: {type: integer}
  required: [playlist_id]
  steps:
    - guard: |
        SELECT 'You own no playlist ' || :playlist_id || ', and only the owner can delete one. Find yours with list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND owner_id = :me)
    - write: DELETE FROM playlists WHERE id = :playlist_id
  row: SELECT :playlist_id AS deleted_playlist_id

- name: edit_playlist_songs
  description: Add songs to a playlist or remove them, by song id, as its owner or editor. Songs already there stay as they are. Delisted songs cannot be added.
  parameters:
    playlist_id: {type: integer}
    add: {type: array, items: {type: integer}, maxItems: 20, default: []}
    remove: {type: array, items: {type: integer}, maxItems: 20, default: []}
  required: [playlist_id]
  steps:
    - guard: |
        SELECT 'You are not the owner or an editor of a playlist ' || :playlist_id || '. See my_role in list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND owner_id = :me)
          AND NOT EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = :playlist_id AND user_id = :me AND role = 'editor')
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
          AND id NOT IN (SELECT song_id FROM playlist_songs WHERE playlist_id = :playlist_id)
    - write: DELETE FROM playlist_songs WHERE playlist_id = :playlist_id AND song_id IN (SELECT value FROM json_each(:remove))
    - let: SELECT changes() AS removed
    - write: |
        INSERT OR IGNORE INTO playlist_songs (playlist_id, song_id, added_by, added_at)
        SELECT :playlist_id, value, :me, datetime('now') FROM json_each(:add)
    - let: SELECT changes() AS added
    - write: UPDATE playlists SET song_count = song_count + :added - :removed WHERE id = :playlist_id
  row: SELECT :added AS added, :removed AS removed, song_count FROM playlists WHERE id = :playlist_id

- name: share_playlist
  description: Give friends a role on a playlist that you own, replacing any role they have. none takes a member's access away; the songs they added stay.
  parameters:
    playlist_id: {type: integer}
    user_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    role: {type: string, enum: [viewer, editor, none]}
  required: [playlist_id, user_ids, role]
  steps:
    - guard: |
        SELECT 'You own no playlist ' || :playlist_id || ', and only the owner can share one. Find yours with list_playlists.'
        WHERE NOT EXISTS (SELECT 1 FROM playlists WHERE id = :playlist_id AND owner_id = :me)
    - guard: |
        SELECT 'User ' || value || ' is neither your friend nor a member. Nothing was changed: find ids with list_friends.'
        FROM json_each(:user_ids)
        WHERE value NOT IN (SELECT friend_id FROM friendships WHERE user_id = :me)
          AND value NOT IN (SELECT user_id FROM playlist_members WHERE playlist_id = :playlist_id)
    - write: |
        DELETE FROM playlist_members WHERE :role = 'none' AND playlist_id = :playlist_id AND user_id IN (SELECT value FROM json_each(:user_ids));
        INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
        SELECT :playlist_id, value, :role, datetime('now') FROM json_each(:user_ids) WHERE :role <> 'none'
        ON CONFLICT DO UPDATE SET role = excluded.role;
  row: SELECT :playlist_id AS playlist_id, count(*) AS members FROM playlist_members WHERE playlist_id = :playlist_id
