summary: Cancel the meetings that too few required invitees accepted, free their rooms and tell their chats.
capabilities: [aggregation, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS last_day, n.value AS percent
  FROM employees u, json_each('["2026-05-19", "2026-05-20", "2026-05-22"]') d, json_each('[40, 50, 60]') n WHERE u.is_head
decide:
  - |
    SELECT json_group_array(id) AS picked FROM (
      SELECT m.id FROM meetings m CROSS JOIN attendees a ON a.meeting_id = m.id
      WHERE m.organizer_id = :me AND m.status = 'scheduled' AND date(m.starts_at) <= :last_day
        AND (a.role = 'required' OR (:miss = 'required' AND a.role = 'optional'))
      GROUP BY m.id HAVING 100 * sum(a.response = 'accepted') < :percent * count(*) + (:miss = 'under'))
require: SELECT json_array_length(:picked) >= 3
ties: |
  SELECT id FROM meetings m WHERE organizer_id = :me AND status = 'scheduled' AND date(starts_at) <= :last_day
    AND NOT EXISTS (SELECT 1 FROM attendees WHERE meeting_id = m.id AND role = 'required')
instructions:
  - >-
    Cancel every scheduled meeting that I organize up to and including {{last_day}} where fewer than {{percent}}% of the
    required invitees have accepted (I do not count as one). Release the rooms of the meetings you cancel, and where one
    has a linked chat, post "Cancelled: no quorum" there.
  - >-
    My meetings only go ahead if at least {{percent}}% of their required invitees, leaving me aside, have said yes; no
    answer is not a yes. Apply that to the ones I organize that are scheduled through {{last_day}}. For each that falls
    short: cancel it, give up its booking if it has one, and send "Cancelled: no quorum" to its chat if it has one.
  - >-
    For each upcoming meeting of my own on or before {{last_day}}, work out what share of the people with the role
    required have accepted. If it is strictly below {{percent}}%, call the meeting off, free any room booked for
    it, and write "Cancelled: no quorum" in any chat linked to it. Ignore meetings that were already cancelled.
gold: |
  UPDATE meetings SET status = 'cancelled' WHERE id IN (SELECT value FROM json_each(:picked));
  DELETE FROM bookings WHERE :miss <> 'rooms' AND id IN (SELECT booking_id FROM meetings WHERE id IN (SELECT value FROM json_each(:picked)));
  INSERT INTO messages (chat_id, sender_id, text)
  SELECT id, :me, 'Cancelled: no quorum' FROM chats WHERE :miss <> 'chats' AND meeting_id IN (SELECT value FROM json_each(:picked));
targets:
  attendees: SELECT meeting_id, employee_id FROM attendees WHERE role = 'required' AND meeting_id IN (SELECT value FROM json_each(:picked))
  chats: SELECT id FROM chats WHERE meeting_id IN (SELECT value FROM json_each(:picked))
clauses: [under, required, rooms, chats]
gather:
  chats: all(list_chats)
  meetings: 'all(list_meetings, {first_day: now.slice(0, 10), last_day: p.last_day})'
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
act: |
  const voters = group(e.attendees.filter(a => a.role === 'required' || (miss('required') && a.role === 'optional')), 'meeting_id');
  const short = list => 100 * list.filter(a => a.response === 'accepted').length < p.percent * list.length + (miss('under') ? 1 : 0);
  for (const {meeting_id, booking_id} of e.meetings.filter(m => m.status === 'scheduled' && voters[m.meeting_id] && short(voters[m.meeting_id]))) {
    cancel_meetings({meeting_ids: [meeting_id]});
    if (booking_id && !miss('rooms')) release_bookings({booking_ids: [booking_id]});
    const chat = e.chats.find(c => c.meeting_id === meeting_id);
    if (chat && !miss('chats')) post_message({chat_id: chat.chat_id, text: 'Cancelled: no quorum'});
  }
