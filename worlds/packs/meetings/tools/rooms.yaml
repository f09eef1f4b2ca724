- name: list_rooms
  description: List the meeting rooms of an office (yours by default).
  parameters:
    office_id: {type: integer}
  steps:
    - guard: SELECT 'No office ' || :office_id || '. Find ids with list_departments.' WHERE :office_id NOT IN (SELECT id FROM offices)
  page: |
    SELECT id AS room_id, name, floor, seats, (SELECT json_group_array(item) FROM room_equipment WHERE room_id = r.id) AS "equipment:json"
    FROM rooms r WHERE office_id = ifnull(:office_id, (SELECT office_id FROM employees WHERE id = :me)) ORDER BY name
  shows: {rooms: [room_id]}

- name: list_bookings
  description: List a room's bookings or, without room_id, your own. meeting_id is null if no meeting is attached.
  parameters:
    room_id: {type: integer}
    first_day: {type: string, description: YYYY-MM-DD}
    last_day: {type: string, description: Inclusive.}
  steps:
    - guard: |
        SELECT 'Write first_day and last_day as YYYY-MM-DD, the earlier one first.'
        WHERE date(:first_day, '+0 days') IS NOT :first_day OR date(:last_day, '+0 days') IS NOT :last_day OR :first_day > :last_day
    - guard: SELECT 'No room ' || :room_id || '. Find ids with list_rooms.' WHERE :room_id NOT IN (SELECT id FROM rooms)
  page: |
    SELECT b.id AS booking_id, b.room_id, b.starts_at, b.ends_at, m.id AS meeting_id
    FROM bookings b LEFT JOIN meetings m ON m.booking_id = b.id
    WHERE (b.room_id = :room_id OR b.booked_by = iif(:room_id IS NULL, :me, NULL))
      AND date(b.starts_at) BETWEEN ifnull(:first_day, '0') AND ifnull(:last_day, '9')
    ORDER BY b.starts_at, b.id
  shows: {bookings: [booking_id]}

- name: book_room
  description: Book a free room. Attach the booking to a meeting with create_meeting or update_meeting.
  parameters:
    room_id: {type: integer}
    starts_at: {type: string, description: 'YYYY-MM-DD HH:MM'}
    ends_at: {type: string}
  required: [room_id, starts_at, ends_at]
  steps:
    - let: SELECT strftime('%Y-%m-%d %H:%M', :starts_at, '+0 days') AS t0, strftime('%Y-%m-%d %H:%M', :ends_at, '+0 days') AS t1
    - guard: |
        SELECT 'Write times as YYYY-MM-DD HH:MM, with no time zone.'
        WHERE replace(:starts_at, 'T', ' ') NOT IN (ifnull(:t0, '?'), ifnull(:t0, '?') || ':00')
           OR replace(:ends_at, 'T', ' ') NOT IN (ifnull(:t1, '?'), ifnull(:t1, '?') || ':00')
        UNION ALL SELECT 'Give a start in the future and an end after it.' WHERE :t0 < datetime('now') OR :t1 <= :t0
    - guard: |
        SELECT 'No room ' || :room_id || '. Find ids with list_rooms.' WHERE :room_id NOT IN (SELECT id FROM rooms)
        UNION ALL SELECT 'A booking must end on the day it starts.' WHERE date(:t0) <> date(:t1)
        UNION ALL SELECT 'The room is taken from ' || starts_at || ' to ' || ends_at || '. Choose another room or time.'
        FROM bookings WHERE room_id = :room_id AND starts_at < :t1 AND ends_at > :t0
    - write: INSERT INTO bookings (room_id, booked_by, starts_at, ends_at) VALUES (:room_id, :me, :t0, :t1)
  row: SELECT last_insert_rowid() AS booking_id

- name: release_bookings
  description: Delete your own future bookings. A meeting attached to one stays, with no room.
  parameters:
    booking_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [booking_ids]
  steps:
    - guard: |
        SELECT 'You have no future booking ' || value || '. Find yours with list_bookings.' FROM json_each(:booking_ids)
        WHERE value NOT IN (SELECT id FROM bookings WHERE booked_by = :me AND starts_at > datetime('now'))
    - write: DELETE FROM bookings WHERE id IN (SELECT value FROM json_each(:booking_ids))
  row: SELECT changes() AS released
