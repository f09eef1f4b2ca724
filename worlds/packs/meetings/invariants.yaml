- name: a department's headcount is its active people, within its limit
  sql: |
    SELECT id FROM departments d
    WHERE headcount > headcount_limit OR headcount <> (SELECT count(*) FROM employees WHERE department_id = d.id AND status = 'active')
- name: only a leaver has a last day, and it follows the hiring
  sql: SELECT id FROM employees WHERE (status = 'left') <> (left_on IS NOT NULL) OR left_on < hired_on
- name: a transfer is asked for after hiring, and moves the person only once approved
  sql: |
    SELECT t.id FROM transfers t JOIN employees e ON e.id = t.employee_id
    WHERE t.requested_at < e.hired_on OR e.department_id <> iif(t.status = 'approved', t.to_department_id, t.from_department_id)
- name: leave is asked for in advance, and is on the calendar exactly when approved
  sql: |
    SELECT id FROM leave_requests l WHERE requested_at > first_day OR (status = 'approved') <> EXISTS (
      SELECT 1 FROM calendar_entries WHERE employee_id = l.employee_id AND ends_at = date(l.last_day, '+1 day') || ' 00:00' AND kind = 'leave')
- name: a room is never booked twice at once
  sql: |
    SELECT a.id FROM bookings a CROSS JOIN bookings b
    ON b.room_id = a.room_id AND b.starts_at >= a.starts_at AND b.starts_at < a.ends_at AND b.id <> a.id
- name: a meeting lies within its organizer's booking
  sql: |
    SELECT m.id FROM meetings m JOIN bookings b ON b.id = m.booking_id
    WHERE b.booked_by <> m.organizer_id OR b.starts_at > m.starts_at OR b.ends_at < m.ends_at
- name: a meeting is created before it starts, and is held only in the past
  sql: |
    SELECT id FROM meetings
    WHERE created_at > starts_at OR (status <> 'cancelled' AND (status = 'held') <> (starts_at < datetime('now')))
- name: a meeting is on as many calendars as it has attendees, and on none once cancelled
  sql: |
    SELECT id FROM meetings m WHERE status <> 'held' AND (SELECT count(*) FROM calendar_entries WHERE meeting_id = m.id)
      <> iif(status = 'cancelled', 0, (SELECT count(*) FROM attendees WHERE meeting_id = m.id))
- name: a leaver is invited to nothing
  sql: SELECT e.id FROM employees e WHERE status = 'left' AND EXISTS (SELECT 1 FROM attendees WHERE employee_id = e.id)
- name: a chat's member count is its members, the owner among them
  sql: |
    SELECT id FROM chats c WHERE member_count <> (SELECT count(*) FROM chat_members WHERE chat_id = c.id)
      OR NOT EXISTS (SELECT 1 FROM chat_members WHERE chat_id = c.id AND employee_id = c.owner_id AND role = 'owner')
- name: messages are sent between a chat's creation and now
  sql: |
    SELECT id FROM chats c WHERE created_at > (SELECT min(sent_at) FROM messages WHERE chat_id = c.id)
      OR datetime('now') < (SELECT max(sent_at) FROM messages WHERE chat_id = c.id)
