- name: list_meetings
  description: >-
    List the meetings that you organize or are invited to. status is scheduled (still to come), held or cancelled.
    my_role is organizer, required or optional. my_response is pending, accepted or declined.
  parameters:
    first_day: {type: string, description: YYYY-MM-DD}
    last_day: {type: string, description: Inclusive.}
  steps:
    - guard: |
        SELECT 'Write first_day and last_day as YYYY-MM-DD, the earlier one first.'
        WHERE date(:first_day, '+0 days') IS NOT :first_day OR date(:last_day, '+0 days') IS NOT :last_day OR :first_day > :last_day
  page: |
    SELECT m.id AS meeting_id, m.title, m.organizer_id, m.starts_at, m.ends_at, m.status, m.booking_id,
           a.role AS my_role, a.response AS my_response, a.invited_at
    FROM attendees a CROSS JOIN meetings m ON m.id = a.meeting_id
    WHERE a.employee_id = :me AND date(m.starts_at) BETWEEN ifnull(:first_day, '0') AND ifnull(:last_day, '9') ORDER BY m.starts_at, m.id
  page_size: 15
  shows: {meetings: [meeting_id], attendees: [meeting_id, me]}

- name: list_attendees
  description: List everyone on one of your meetings, the organizer too. attended is null unless it was held.
  parameters:
    meeting_id: {type: integer}
  required: [meeting_id]
  steps:
    - guard: |
        SELECT 'You are on no meeting ' || :meeting_id || '. Find ids with list_meetings.'
        WHERE NOT EXISTS (SELECT 1 FROM attendees WHERE meeting_id = :meeting_id AND employee_id = :me)
  page: |
    SELECT a.meeting_id, a.employee_id, e.name, a.role, a.response, a.attended AS "attended:bool"
    FROM attendees a JOIN employees e ON e.id = a.employee_id WHERE a.meeting_id = :meeting_id ORDER BY e.name, e.id
  shows: {attendees: [meeting_id, employee_id]}

- name: create_meeting
  description: Create a meeting with you as organizer, on your calendar. It has no room without booking_id. Clashes are not checked.
  parameters:
    title: {type: string, minLength: 1, maxLength: 100}
    starts_at: {type: string, description: 'YYYY-MM-DD HH:MM'}
    ends_at: {type: string}
    booking_id: {type: integer}
  required: [title, starts_at, ends_at]
  steps:
    - let: SELECT strftime('%Y-%m-%d %H:%M', :starts_at, '+0 days') AS t0, strftime('%Y-%m-%d %H:%M', :ends_at, '+0 days') AS t1
    - guard: |
        SELECT 'Write times as YYYY-MM-DD HH:MM, with no time zone.'
        WHERE replace(:starts_at, 'T', ' ') NOT IN (ifnull(:t0, '?'), ifnull(:t0, '?') || ':00')
           OR replace(:ends_at, 'T', ' ') NOT IN (ifnull(:t1, '?'), ifnull(:t1, '?') || ':00')
        UNION ALL SELECT 'Give a start in the future and an end after it.' WHERE :t0 < datetime('now') OR :t1 <= :t0
    - guard: |
        SELECT 'Booking ' || :booking_id || ' must be yours, cover the meeting and have no other meeting. Make one with book_room.'
        WHERE :booking_id IS NOT NULL AND (EXISTS (SELECT 1 FROM meetings WHERE booking_id = :booking_id)
          OR NOT EXISTS (SELECT 1 FROM bookings WHERE id = :booking_id AND booked_by = :me AND starts_at <= :t0 AND ends_at >= :t1))
    - write: INSERT INTO meetings (organizer_id, title, starts_at, ends_at, booking_id) VALUES (:me, :title, :t0, :t1, :booking_id)
  row: SELECT last_insert_rowid() AS meeting_id

- name: update_meeting
  description: Change a meeting that you organize. Calendars follow and responses stay. A replaced booking is not released.
  parameters:
    meeting_id: {type: integer}
    title: {type: string, minLength: 1, maxLength: 100}
    starts_at: {type: string, description: 'YYYY-MM-DD HH:MM'}
    ends_at: {type: string}
    booking_id: {type: integer}
  required: [meeting_id]
  steps:
    - guard: |
        SELECT 'You organize no scheduled meeting ' || :meeting_id || '. Check organizer_id and status in list_meetings.'
        WHERE NOT EXISTS (SELECT 1 FROM meetings WHERE id = :meeting_id AND organizer_id = :me AND status = 'scheduled')
    - guard: SELECT 'Give both starts_at and ends_at, or neither.' WHERE (:starts_at IS NULL) <> (:ends_at IS NULL)
    - let: SELECT strftime('%Y-%m-%d %H:%M', :starts_at, '+0 days') AS t0, strftime('%Y-%m-%d %H:%M', :ends_at, '+0 days') AS t1
    - guard: |
        SELECT 'Write times as YYYY-MM-DD HH:MM, with no time zone.'
        WHERE replace(:starts_at, 'T', ' ') NOT IN (ifnull(:t0, '?'), ifnull(:t0, '?') || ':00')
           OR replace(:ends_at, 'T', ' ') NOT IN (ifnull(:t1, '?'), ifnull(:t1, '?') || ':00')
        UNION ALL SELECT 'Give a start in the future and an end after it.' WHERE :t0 < datetime('now') OR :t1 <= :t0
    - let: |
        SELECT ifnull(:t0, starts_at) AS new_start, ifnull(:t1, ends_at) AS new_end, ifnull(:booking_id, booking_id) AS booking
        FROM meetings WHERE id = :meeting_id
    - guard: |
        SELECT 'Booking ' || :booking || ' must be yours, cover the meeting and have no other meeting. Pass a new one from book_room, or release it.'
        WHERE :booking IS NOT NULL AND (EXISTS (SELECT 1 FROM meetings WHERE booking_id = :booking AND id <> :meeting_id)
          OR NOT EXISTS (SELECT 1 FROM bookings WHERE id = :booking AND booked_by = :me AND starts_at <= :new_start AND ends_at >= :new_end))
    - write: |
        UPDATE meetings SET title = ifnull(:title, title), starts_at = :new_start, ends_at = :new_end, booking_id = :booking WHERE id = :meeting_id
  row: SELECT id AS meeting_id, title, starts_at, ends_at, booking_id FROM meetings WHERE id = :meeting_id

- name: cancel_meetings
  description: Cancel scheduled meetings that you organize, for good. They leave all calendars; their bookings and chats stay.
  parameters:
    meeting_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [meeting_ids]
  steps:
    - guard: |
        SELECT 'You organize no scheduled meeting ' || value || '. Check organizer_id and status in list_meetings.' FROM json_each(:meeting_ids)
        WHERE value NOT IN (SELECT id FROM meetings WHERE organizer_id = :me AND status = 'scheduled')
    - write: UPDATE meetings SET status = 'cancelled' WHERE id IN (SELECT value FROM json_each(:meeting_ids))
  row: SELECT changes() AS cancelled

- name: invite_attendees
  description: Invite people to a scheduled meeting that you organize, which puts it on their calendars. For someone already invited, this only sets the role.
  parameters:
    meeting_id: {type: integer}
    employee_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    role: {type: string, enum: [required, optional]}
  required: [meeting_id, employee_ids, role]
  steps:
    - guard: |
        SELECT 'You organize no scheduled meeting ' || :meeting_id || '. Check organizer_id and status in list_meetings.'
        WHERE NOT EXISTS (SELECT 1 FROM meetings WHERE id = :meeting_id AND organizer_id = :me AND status = 'scheduled')
    - guard: |
        SELECT iif(value = :me, 'You are the organizer already. Leave yourself out.', 'No active employee ' || value || '. Check list_employees.')
        FROM json_each(:employee_ids) j WHERE value = :me OR NOT EXISTS (SELECT 1 FROM employees WHERE id = j.value AND status = 'active')
    - write: |
        INSERT INTO attendees (meeting_id, employee_id, role) SELECT DISTINCT :meeting_id, value, :role FROM json_each(:employee_ids) WHERE true
        ON CONFLICT DO UPDATE SET role = :role
  row: SELECT count(*) AS attendees FROM attendees WHERE meeting_id = :meeting_id

- name: remove_attendees
  description: Take people off a scheduled meeting that you organize, and it off their calendars. Its chat is not changed.
  parameters:
    meeting_id: {type: integer}
    employee_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [meeting_id, employee_ids]
  steps:
    - guard: |
        SELECT 'You organize no scheduled meeting ' || :meeting_id || '. Check organizer_id and status in list_meetings.'
        WHERE NOT EXISTS (SELECT 1 FROM meetings WHERE id = :meeting_id AND organizer_id = :me AND status = 'scheduled')
    - guard: |
        SELECT 'Employee ' || value || ' is not an invitee of this meeting. Check list_attendees.' FROM json_each(:employee_ids)
        WHERE value NOT IN (SELECT employee_id FROM attendees WHERE meeting_id = :meeting_id AND role <> 'organizer')
    - write: DELETE FROM attendees WHERE meeting_id = :meeting_id AND employee_id IN (SELECT value FROM json_each(:employee_ids))
  row: SELECT count(*) AS attendees FROM attendees WHERE meeting_id = :meeting_id

- name: respond_to_meetings
  description: Set your response to scheduled meetings that others organize.
  parameters:
    meeting_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    response: {type: string, enum: [accepted, declined, pending]}
  required: [meeting_ids, response]
  steps:
    - guard: |
        SELECT 'You are not an invitee of a scheduled meeting ' || value || '. Check my_role and status in list_meetings.' FROM json_each(:meeting_ids) j
        WHERE NOT EXISTS (SELECT 1 FROM attendees a JOIN meetings m ON m.id = a.meeting_id
                          WHERE m.id = j.value AND m.status = 'scheduled' AND a.employee_id = :me AND a.role <> 'organizer')
    - write: UPDATE attendees SET response = :response WHERE employee_id = :me AND meeting_id IN (SELECT value FROM json_each(:meeting_ids))
  row: SELECT changes() AS answered

- name: list_action_items
  description: List the action items of a meeting, of a person, or both. status is open, done or dropped. hours is the estimated effort.
  parameters:
    meeting_id: {type: integer}
    assignee_id: {type: integer}
  steps:
    - guard: |
        SELECT 'Give a meeting_id or an assignee_id.' WHERE :meeting_id IS NULL AND :assignee_id IS NULL
        UNION ALL SELECT 'No meeting ' || :meeting_id || '. Find ids with list_meetings.' WHERE :meeting_id NOT IN (SELECT id FROM meetings)
        UNION ALL SELECT 'No employee ' || :assignee_id || '. Find ids with list_employees.' WHERE :assignee_id NOT IN (SELECT id FROM employees)
  page: |
    SELECT id AS item_id, meeting_id, assignee_id, title, priority, hours, status, due_on FROM action_items
    WHERE (meeting_id = :meeting_id OR assignee_id = :assignee_id)
      AND meeting_id IS ifnull(:meeting_id, meeting_id) AND assignee_id = ifnull(:assignee_id, assignee_id)
    ORDER BY created_at, id
  shows: {action_items: [item_id]}

- name: update_action_items
  description: Change action items of meetings that you organize or of people in the department you head. meeting_id moves them to another meeting of yours.
  parameters:
    item_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    assignee_id: {type: integer}
    meeting_id: {type: integer}
    due_on: {type: string, description: YYYY-MM-DD}
    status: {type: string, enum: [open, done, dropped]}
  required: [item_ids]
  steps:
    - guard: |
        SELECT 'No action item ' || value || ' of your meetings or your department. Check list_action_items.' FROM json_each(:item_ids) j
        WHERE NOT EXISTS (SELECT 1 FROM action_items i JOIN employees e ON e.id = i.assignee_id LEFT JOIN meetings m ON m.id = i.meeting_id
                          WHERE i.id = j.value AND (m.organizer_id = :me OR e.department_id = (SELECT department_id FROM employees WHERE id = :me AND is_head)))
        UNION ALL SELECT 'Write due_on as YYYY-MM-DD.' WHERE date(:due_on, '+0 days') IS NOT :due_on
        UNION ALL SELECT 'No active employee ' || :assignee_id || '. Check list_employees.'
        WHERE :assignee_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM employees WHERE id = :assignee_id AND status = 'active')
        UNION ALL SELECT 'Meeting ' || :meeting_id || ' is cancelled or not one that you organize. Check list_meetings.'
        WHERE :meeting_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM meetings WHERE id = :meeting_id AND organizer_id = :me AND status <> 'cancelled')
    - write: |
        UPDATE action_items SET assignee_id = ifnull(:assignee_id, assignee_id), meeting_id = ifnull(:meeting_id, meeting_id),
                                due_on = ifnull(:due_on, due_on), status = ifnull(:status, status)
        WHERE id IN (SELECT value FROM json_each(:item_ids))
  row: SELECT changes() AS updated
