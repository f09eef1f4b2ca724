- name: list_calendar
  description: >-
    List the entries of a person's calendar (yours by default) that touch a range of days. kind is meeting, leave or block.
    Only busy entries take up time; a meeting is busy unless declined. All times are in one time zone, and back-to-back
    entries or bookings do not overlap.
  parameters:
    employee_id: {type: integer}
    first_day: {type: string, description: YYYY-MM-DD}
    last_day: {type: string, description: Inclusive.}
  required: [first_day, last_day]
  steps:
    - guard: |
        SELECT 'Write first_day and last_day as YYYY-MM-DD, the earlier one first.'
        WHERE date(:first_day, '+0 days') IS NOT :first_day OR date(:last_day, '+0 days') IS NOT :last_day OR :first_day > :last_day
    - guard: SELECT 'No employee ' || :employee_id || '. Find ids with list_employees.' WHERE :employee_id NOT IN (SELECT id FROM employees)
  page: |
    SELECT id AS entry_id, employee_id, kind, iif(private AND employee_id <> :me, 'Private', title) AS title, starts_at, ends_at,
           busy AS "busy:bool", meeting_id
    FROM calendar_entries WHERE employee_id = ifnull(:employee_id, :me) AND ends_at > :first_day || ' 00:00' AND starts_at < :last_day || ' 24:00'
    ORDER BY starts_at, id
  shows: {calendar_entries: [entry_id]}

- name: create_block
  description: Add a busy block to your own calendar. It may overlap other entries.
  parameters:
    title: {type: string, minLength: 1, maxLength: 100}
    starts_at: {type: string, description: 'YYYY-MM-DD HH:MM'}
    ends_at: {type: string}
  required: [title, starts_at, ends_at]
  steps:
    - let: SELECT strftime('%Y-%m-%d %H:%M', :starts_at, '+0 days') AS t0, strftime('%Y-%m-%d %H:%M', :ends_at, '+0 days') AS t1
    - guard: |
        SELECT 'Write times as YYYY-MM-DD HH:MM, with no time zone.'
        WHERE replace(:starts_at, 'T', ' ') NOT IN (ifnull(:t0, '?'), ifnull(:t0, '?') || ':00')
           OR replace(:ends_at, 'T', ' ') NOT IN (ifnull(:t1, '?'), ifnull(:t1, '?') || ':00')
        UNION ALL SELECT 'Give a start in the future and an end after it.' WHERE :t0 < datetime('now') OR :t1 <= :t0
    - write: INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at) VALUES (:me, 'block', :title, :t0, :t1)
  row: SELECT last_insert_rowid() AS entry_id

- name: delete_blocks
  description: Delete blocks from your own calendar.
  parameters:
    entry_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [entry_ids]
  steps:
    - guard: |
        SELECT 'Entry ' || value || ' is not a block on your calendar. Check kind in list_calendar.' FROM json_each(:entry_ids) j
        WHERE NOT EXISTS (SELECT 1 FROM calendar_entries WHERE id = j.value AND employee_id = :me AND kind = 'block')
    - write: DELETE FROM calendar_entries WHERE id IN (SELECT value FROM json_each(:entry_ids))
  row: SELECT changes() AS deleted
