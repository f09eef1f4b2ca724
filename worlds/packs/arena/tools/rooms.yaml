- name: list_rooms
  description: List the upcoming rooms that you host or have joined, by start. member_count includes the host.
  page: |
    SELECT r.id AS room_id, r.name, r.host_id = :me AS "hosting:bool", r.starts_at, r.minutes, r.member_count
    FROM room_members m JOIN rooms r ON r.id = m.room_id WHERE m.player_id = :me ORDER BY r.starts_at, r.id
  page_size: 10
  shows: {rooms: [room_id]}

- name: get_room
  description: >-
    Get a room you are in or invited to. members ({player_id, name}) includes the host. invitations ({player_id, name,
    status}) are pending, accepted or declined. min_rating is not enforced.
  parameters:
    room_id: {type: integer}
  required: [room_id]
  steps:
    - guard: |
        SELECT 'You cannot see a room ' || :room_id || '. Find ids with list_rooms or list_invitations.'
        WHERE NOT EXISTS (SELECT 1 FROM room_members WHERE room_id = :room_id AND player_id = :me)
          AND NOT EXISTS (SELECT 1 FROM invitations WHERE room_id = :room_id AND player_id = :me)
  row: |
    SELECT id AS room_id, name, host_id, mode, starts_at, minutes, capacity, min_rating,
           (SELECT json_group_array(json_object('player_id', p.id, 'name', p.name) ORDER BY p.name)
            FROM room_members JOIN players p ON p.id = player_id WHERE room_id = :room_id) AS "members:json",
           (SELECT json_group_array(json_object('player_id', p.id, 'name', p.name, 'status', status) ORDER BY p.name)
            FROM invitations JOIN players p ON p.id = player_id WHERE room_id = :room_id) AS "invitations:json"
    FROM rooms WHERE id = :room_id
  shows: {rooms: [room_id], room_members: [room_id, members.player_id], invitations: [room_id, invitations.player_id]}

- name: create_room
  description: Create a room with you as its host and first member. Its settings cannot be changed later.
  parameters:
    name: {type: string, minLength: 1, maxLength: 60}
    mode: {type: string, enum: [ranked, normal, brawl]}
    starts_at: {type: string, description: 'YYYY-MM-DD HH:MM'}
    minutes: {type: integer, minimum: 15, maximum: 240}
    capacity: {type: integer, minimum: 2, maximum: 12}
    min_rating: {type: integer, minimum: 0, maximum: 3000, default: 0}
  required: [name, mode, starts_at, minutes, capacity]
  steps:
    - guard: |
        SELECT 'Give starts_at as YYYY-MM-DD HH:MM, later than ' || datetime('now') || '.'
        WHERE :starts_at NOT GLOB '????-??-?????:??*' OR coalesce(datetime(:starts_at), '') <= datetime('now')
           OR date(substr(:starts_at, 1, 10), '+0 days') IS NOT substr(:starts_at, 1, 10)
    - write: |
        INSERT INTO rooms (host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
        VALUES (:me, :name, :mode, datetime(:starts_at), :minutes, :capacity, :min_rating, 1, datetime('now'))
    - let: SELECT last_insert_rowid() AS room_id
    - write: INSERT INTO room_members (room_id, player_id, joined_at) VALUES (:room_id, :me, datetime('now'))
  row: SELECT id AS room_id, name, starts_at FROM rooms WHERE id = :room_id

- name: dissolve_room
  description: Delete a room you host, with its memberships and invitations.
  parameters:
    room_id: {type: integer}
  required: [room_id]
  steps:
    - guard: &only_host |
        SELECT 'You host no room ' || :room_id || '. See hosting in list_rooms.' WHERE NOT EXISTS (SELECT 1 FROM rooms WHERE id = :room_id AND host_id = :me)
    - write: DELETE FROM rooms WHERE id = :room_id
  row: SELECT :room_id AS dissolved_room_id

- name: invite_players
  description: Invite players to a room you host. Invitations may outnumber seats. Refused for members, players you blocked, and anyone already invited to it, even if they declined.
  parameters:
    room_id: {type: integer}
    player_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 5, uniqueItems: true}
  required: [room_id, player_ids]
  steps:
    - guard: *only_host
    - guard: |
        SELECT 'Player ' || value || problem || '. Nobody was invited: call again without that id.' FROM (
          SELECT value, CASE WHEN value NOT IN (SELECT id FROM players) THEN ' does not exist'
                             WHEN value IN (SELECT player_id FROM room_members WHERE room_id = :room_id) THEN ' is in the room'
                             WHEN value IN (SELECT player_id FROM invitations WHERE room_id = :room_id) THEN ' was already invited'
                             WHEN value IN (SELECT blocked_id FROM blocks WHERE player_id = :me) THEN ' is on your block list' END AS problem
          FROM json_each(:player_ids))
        WHERE problem IS NOT NULL
    - write: INSERT INTO invitations (room_id, player_id, sent_at, status) SELECT :room_id, value, datetime('now'), 'pending' FROM json_each(:player_ids)
  row: SELECT json_array_length(:player_ids) AS invited

- name: remove_from_room
  description: In a room you host, remove a member or withdraw a pending invitation.
  parameters:
    room_id: {type: integer}
    player_id: {type: integer}
  required: [room_id, player_id]
  steps:
    - guard: *only_host
    - guard: |
        SELECT 'A host cannot leave. Use dissolve_room.' WHERE :player_id = :me
        UNION ALL
        SELECT 'Player ' || :player_id || ' is neither a member nor has a pending invitation: see get_room.'
        WHERE NOT EXISTS (SELECT 1 FROM room_members WHERE room_id = :room_id AND player_id = :player_id)
          AND NOT EXISTS (SELECT 1 FROM invitations WHERE room_id = :room_id AND player_id = :player_id AND status = 'pending')
    - write: |
        DELETE FROM room_members WHERE room_id = :room_id AND player_id = :player_id;
        DELETE FROM invitations WHERE room_id = :room_id AND player_id = :player_id;
        UPDATE rooms SET member_count = (SELECT count(*) FROM room_members WHERE room_id = :room_id) WHERE id = :room_id;
  row: SELECT id AS room_id, member_count FROM rooms WHERE id = :room_id

- name: list_invitations
  description: List the room invitations you received, newest first.
  page: |
    SELECT r.id AS room_id, r.name, r.host_id, p.name AS host, i.sent_at, i.status
    FROM invitations i JOIN rooms r ON r.id = i.room_id JOIN players p ON p.id = r.host_id WHERE i.player_id = :me ORDER BY i.sent_at DESC, r.id
  page_size: 15
  shows: {invitations: [room_id, me]}

- name: answer_invitations
  description: Accept or decline your pending invitations to these rooms. This is final. A full room cannot be joined; clashing times are not checked.
  parameters:
    room_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 5, uniqueItems: true}
    answer: {type: string, enum: [accept, decline]}
  required: [room_ids, answer]
  steps:
    - guard: |
        SELECT 'You have no pending invitation to room ' || value || ': see list_invitations. Nothing changed.' FROM json_each(:room_ids)
        WHERE value NOT IN (SELECT room_id FROM invitations WHERE player_id = :me AND status = 'pending')
        UNION ALL
        SELECT 'Room ' || id || ' is full, so you cannot accept. Nothing changed.' FROM rooms
        WHERE :answer = 'accept' AND id IN (SELECT value FROM json_each(:room_ids)) AND member_count >= capacity
    - write: |
        UPDATE invitations SET status = iif(:answer = 'accept', 'accepted', 'declined')
        WHERE player_id = :me AND room_id IN (SELECT value FROM json_each(:room_ids));
        INSERT INTO room_members (room_id, player_id, joined_at) SELECT value, :me, datetime('now') FROM json_each(:room_ids) WHERE :answer = 'accept';
        UPDATE rooms SET member_count = member_count + 1 WHERE :answer = 'accept' AND id IN (SELECT value FROM json_each(:room_ids));
  row: SELECT json_array_length(:room_ids) AS answered
