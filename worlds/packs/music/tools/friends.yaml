- name: list_friends
  description: List your friends, or any user's, by name. The fields after friend_id describe that friend.
  parameters:
    user_id: {type: integer, description: Omit for yourself.}
  steps:
    - guard: |
        SELECT 'No user ' || :user_id || '. Find ids with list_friends or list_friend_requests.'
        WHERE :user_id NOT IN (SELECT id FROM users)
  page: |
    SELECT f.user_id, f.friend_id, u.name, u.city, u.last_active_on FROM friendships f JOIN users u ON u.id = f.friend_id
    WHERE f.user_id = coalesce(:user_id, :me) ORDER BY u.name, u.id
  shows: {friendships: [user_id, friend_id], users: [friend_id]}

- name: remove_friend
  description: End a friendship, for both of you. Shared playlists and recommendations stay as they are.
  parameters:
    user_id: {type: integer}
  required: [user_id]
  steps:
    - guard: |
        SELECT 'User ' || :user_id || ' is not your friend. Find ids with list_friends.'
        WHERE NOT EXISTS (SELECT 1 FROM friendships WHERE user_id = :me AND friend_id = :user_id)
    - write: DELETE FROM friendships WHERE (user_id = :me AND friend_id = :user_id) OR (user_id = :user_id AND friend_id = :me)
  row: SELECT :user_id AS removed_user_id

- name: list_friend_requests
  description: List the friend requests sent to you, newest first. status is pending, accepted or declined.
  page: |
    SELECT r.id AS request_id, r.sender_id, u.name, u.city, r.message, r.sent_at, r.status
    FROM friend_requests r JOIN users u ON u.id = r.sender_id WHERE r.recipient_id = :me ORDER BY r.sent_at DESC, r.id
  page_size: 15
  shows: {friend_requests: [request_id], users: [sender_id]}

- name: answer_friend_request
  description: Accept or decline a pending friend request. The answer is final.
  parameters:
    request_id: {type: integer}
    answer: {type: string, enum: [accept, decline]}
  required: [request_id, answer]
  steps:
    - let: SELECT sender_id, status FROM friend_requests WHERE id = :request_id AND recipient_id = :me
    - guard: |
        SELECT 'You have no friend request ' || :request_id || '. Find ids with list_friend_requests.' WHERE :status IS NULL
        UNION ALL
        SELECT 'Request ' || :request_id || ' is already ' || :status || '. Only pending ones can be answered.' WHERE :status <> 'pending'
    - write: |
        UPDATE friend_requests SET status = iif(:answer = 'accept', 'accepted', 'declined') WHERE id = :request_id;
        INSERT INTO friendships (user_id, friend_id, since)
        SELECT :me, :sender_id, date('now') WHERE :answer = 'accept' UNION ALL SELECT :sender_id, :me, date('now') WHERE :answer = 'accept';
  row: SELECT id AS request_id, sender_id, status FROM friend_requests WHERE id = :request_id

- name: list_recommendations
  description: List the songs that friends recommended to you (inbox) or you to them (sent), newest first. status is unread, saved or dismissed.
  parameters:
    box: {type: string, enum: [inbox, sent], default: inbox}
  page: |
    SELECT id AS recommendation_id, sender_id, recipient_id, song_id, note, sent_at, status FROM (
      SELECT * FROM recommendations WHERE :box = 'inbox' AND recipient_id = :me
      UNION ALL SELECT * FROM recommendations WHERE :box = 'sent' AND sender_id = :me)
    ORDER BY sent_at DESC, id DESC
  shows: {recommendations: [recommendation_id]}

- name: send_recommendations
  description: Recommend songs to a friend, each with the same note. Every call sends anew and cannot be undone. Delisted songs cannot be sent.
  parameters:
    user_id: {type: integer}
    song_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    note: {type: string, maxLength: 200, default: ''}
  required: [user_id, song_ids]
  steps:
    - guard: |
        SELECT 'User ' || :user_id || ' is not your friend. Find ids with list_friends.'
        WHERE NOT EXISTS (SELECT 1 FROM friendships WHERE user_id = :me AND friend_id = :user_id)
        UNION ALL
        SELECT iif(s.id IS NULL, 'No song ' || j.value, 'Song ' || s.id || ' is delisted') || '. Nothing was sent: call again without it.'
        FROM json_each(:song_ids) j LEFT JOIN songs s ON s.id = j.value WHERE s.status IS NOT 'available'
    - write: |
        INSERT INTO recommendations (sender_id, recipient_id, song_id, note, sent_at, status)
        SELECT :me, :user_id, value, :note, datetime('now'), 'unread' FROM json_each(:song_ids)
  row: SELECT json_array_length(:song_ids) AS sent

- name: mark_recommendations
  description: Set the status of recommendations in your inbox. It changes nothing else, so saved adds the song nowhere.
  parameters:
    recommendation_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 20}
    status: {type: string, enum: [unread, saved, dismissed]}
  required: [recommendation_ids, status]
  steps:
    - guard: |
        SELECT 'Your inbox has no recommendation ' || value || '. Find ids with list_recommendations.'
        FROM json_each(:recommendation_ids) WHERE value NOT IN (SELECT id FROM recommendations WHERE recipient_id = :me)
    - write: UPDATE recommendations SET status = :status WHERE id IN (SELECT value FROM json_each(:recommendation_ids))
  row: SELECT count(DISTINCT value) AS marked, :status AS status FROM json_each(:recommendation_ids)
