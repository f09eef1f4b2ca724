- name: list_friends
  description: List your friends by name. friend_group is the one group you put them in, or null.
  page: |
    SELECT f.friend_id AS player_id, p.name, f.since, g.name AS friend_group
    FROM friendships f JOIN players p ON p.id = f.friend_id LEFT JOIN friend_groups g ON g.id = f.group_id
    WHERE f.player_id = :me ORDER BY p.name, p.id
  page_size: 25
  shows: {friendships: [me, player_id]}

- name: remove_friends
  description: End friendships, on both sides. Rooms and invitations stay as they are.
  parameters:
    player_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10, uniqueItems: true}
  required: [player_ids]
  steps:
    - guard: &only_friends |
        SELECT 'Player ' || value || ' is not your friend: see list_friends. Nothing changed.'
        FROM json_each(:player_ids) WHERE value NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me)
    - write: |
        DELETE FROM friendships WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:player_ids));
        DELETE FROM friendships WHERE friend_id = :me AND player_id IN (SELECT value FROM json_each(:player_ids));
  row: SELECT json_array_length(:player_ids) AS removed

- name: create_friend_group
  description: Create an empty friend group.
  parameters:
    name: {type: string, minLength: 1, maxLength: 40}
  required: [name]
  steps:
    - guard: SELECT 'You already have that group. Its id is ' || id || '.' FROM friend_groups WHERE owner_id = :me AND name = :name
    - write: INSERT INTO friend_groups (owner_id, name) VALUES (:me, :name)
  row: SELECT id AS group_id, name FROM friend_groups WHERE owner_id = :me AND name = :name

- name: move_friends
  description: Put friends in a group, taking them out of any other.
  parameters:
    player_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10, uniqueItems: true}
    group_id: {type: integer, description: Omit for no group.}
  required: [player_ids]
  steps:
    - guard: |
        SELECT 'You have no group ' || :group_id || '. Find ids with get_account.'
        WHERE :group_id IS NOT NULL AND :group_id NOT IN (SELECT id FROM friend_groups WHERE owner_id = :me)
    - guard: *only_friends
    - write: UPDATE friendships SET group_id = :group_id WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:player_ids))
  row: SELECT json_array_length(:player_ids) AS moved

- name: list_friend_requests
  description: List the friend requests you received or sent, newest first. player_id is the other player. status is pending, accepted, declined or withdrawn.
  parameters:
    box: {type: string, enum: [received, sent], default: received}
  page: |
    SELECT r.id AS request_id, p.id AS player_id, p.name, r.message, r.sent_at, r.status
    FROM (SELECT *, sender_id AS other FROM friend_requests WHERE :box = 'received' AND recipient_id = :me
          UNION ALL SELECT *, recipient_id FROM friend_requests WHERE :box = 'sent' AND sender_id = :me) r
    JOIN players p ON p.id = r.other ORDER BY r.sent_at DESC, r.id
  shows: {friend_requests: [request_id]}

- name: send_friend_request
  description: Send a friend request. Refused for a friend, a player you blocked, or while a request is pending either way.
  parameters:
    player_id: {type: integer}
    message: {type: string, maxLength: 120, default: ''}
  required: [player_id]
  steps:
    - guard: |
        SELECT 'Player ' || :player_id || ' is you or does not exist.' WHERE :player_id = :me OR :player_id NOT IN (SELECT id FROM players)
        UNION ALL SELECT 'You are friends already.' FROM friendships WHERE player_id = :me AND friend_id = :player_id
        UNION ALL SELECT 'You have blocked this player, so no request can be sent.' FROM blocks WHERE player_id = :me AND blocked_id = :player_id
        UNION ALL
        SELECT 'Request ' || id || ' is already pending between you: see list_friend_requests.' FROM friend_requests
        WHERE status = 'pending' AND ((sender_id = :me AND recipient_id = :player_id) OR (sender_id = :player_id AND recipient_id = :me))
    - write: INSERT INTO friend_requests (sender_id, recipient_id, message, sent_at, status) VALUES (:me, :player_id, :message, datetime('now'), 'pending')
  row: SELECT last_insert_rowid() AS request_id

- name: resolve_friend_requests
  description: Accept or decline pending requests you received, or withdraw ones you sent. This is final. A blocked player's request cannot be accepted.
  parameters:
    request_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10, uniqueItems: true}
    action: {type: string, enum: [accept, decline, withdraw]}
  required: [request_ids, action]
  steps:
    - guard: |
        SELECT 'Request ' || value || problem || ' Nothing changed.' FROM (
          SELECT value, CASE WHEN iif(:action = 'withdraw', sender_id, recipient_id) IS NOT :me
                               THEN ' is not one that you ' || iif(:action = 'withdraw', 'sent', 'received') || ': see list_friend_requests.'
                             WHEN status <> 'pending' THEN ' is already ' || status || ': leave it out.'
                             WHEN :action = 'accept' AND sender_id IN (SELECT blocked_id FROM blocks WHERE player_id = :me)
                               THEN ' is from a player you blocked, so it cannot be accepted.' END AS problem
          FROM json_each(:request_ids) LEFT JOIN friend_requests r ON r.id = value)
        WHERE problem IS NOT NULL
    - write: |
        UPDATE friend_requests SET status = CASE :action WHEN 'accept' THEN 'accepted' WHEN 'decline' THEN 'declined' ELSE 'withdrawn' END
        WHERE id IN (SELECT value FROM json_each(:request_ids));
        INSERT INTO friendships (player_id, friend_id, since)
        SELECT iif(side.value, :me, sender_id), iif(side.value, sender_id, :me), date('now') FROM friend_requests r, json_each('[0, 1]') side
        WHERE :action = 'accept' AND r.id IN (SELECT value FROM json_each(:request_ids));
  row: SELECT json_array_length(:request_ids) AS resolved
