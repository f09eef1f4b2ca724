summary: Move overdue action items to the next meeting that their assignee accepted, and make the assignee required there.
capabilities: [full-retrieval, filtering, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS cutoff FROM employees u, json_each('["2026-05-06", "2026-05-07", "2026-05-08"]') d WHERE u.is_head
decide:
  - |
    SELECT json_group_array(json_array(id, assignee_id, next)) FILTER (WHERE next) AS moves, count(DISTINCT assignee_id) AS people FROM (
      SELECT i.id, i.assignee_id, (
        SELECT n.id FROM meetings n CROSS JOIN attendees a ON a.meeting_id = n.id AND a.employee_id = i.assignee_id
        WHERE n.organizer_id = :me AND n.starts_at > datetime('now') AND n.status = 'scheduled' AND (:miss = 'accepted' OR a.response = 'accepted')
        ORDER BY n.starts_at LIMIT 1) AS next
      FROM meetings m CROSS JOIN action_items i ON i.meeting_id = m.id
      WHERE m.organizer_id = :me AND m.status = 'held' AND i.status = 'open' AND i.assignee_id <> :me AND (:miss = 'due' OR i.due_on <= :cutoff))
require: SELECT json_array_length(:moves) >= 7
ties: |
  SELECT 1 FROM json_each(:moves) j CROSS JOIN meetings m ON m.id = j.value ->> 2
  CROSS JOIN meetings o ON o.organizer_id = :me AND o.starts_at = m.starts_at AND o.id <> m.id AND o.status = 'scheduled'
instructions:
  - >-
    Carry over the open action items, other than my own, that came from past meetings I organized and were due on or
    before {{cutoff}}. Move each to the earliest scheduled meeting I organize that its assignee has accepted, and set it
    due on that meeting's day. If the assignee is optional there, make them required. Leave an item alone if there is no
    such meeting.
  - >-
    In the meetings I have held as organizer, some action items of other people are still open with a due date of
    {{cutoff}} or earlier. For each, find my next own scheduled meeting to which the assignee said yes. If there is one,
    attach the item to it, change the due date to its date, and make the assignee required in it if they are optional.
  - >-
    I want to go over late work in person. Take every open action item due no later than {{cutoff}} from my past
    meetings (those I organized), skipping the ones assigned to me. Its new meeting is the first upcoming one I organize
    where the assignee's response is accepted, and its new due date is the day of that meeting. Where the assignee is
    optional in it, change them to required. Items with no such meeting stay as they are.
gold: |
  UPDATE action_items SET (meeting_id, due_on) = (
    SELECT m.id, date(m.starts_at) FROM json_each(:moves) j CROSS JOIN meetings m ON m.id = j.value ->> 2 WHERE j.value ->> 0 = action_items.id)
  WHERE id IN (SELECT value ->> 0 FROM json_each(:moves));
  UPDATE attendees SET role = 'required' WHERE :miss <> 'required' AND (meeting_id, employee_id) IN (SELECT value ->> 2, value ->> 1 FROM json_each(:moves));
targets:
  action_items: SELECT value ->> 0 FROM json_each(:moves)
  attendees: SELECT DISTINCT value ->> 2, value ->> 1 FROM json_each(:moves)
clauses: [due, accepted, required]
gather:
  me: '[get_me()]'
  meetings: all(list_meetings)
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'scheduled').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
  items: |
    e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'held').flatMap(m => all(list_action_items, {meeting_id: m.meeting_id}))
act: |
  const meetings = index(e.meetings, 'meeting_id'), start = a => meetings[a.meeting_id]?.starts_at ?? '';
  const seats = group(e.attendees.filter(a => a.role !== 'organizer' && start(a) && (miss('accepted') || a.response === 'accepted'))
    .sort((a, b) => start(a) < start(b) ? -1 : 1), 'employee_id');
  for (const [id, items] of Object.entries(group(e.items.filter(i => i.status === 'open' && (miss('due') || i.due_on <= p.cutoff)), 'assignee_id'))) {
    const seat = seats[id]?.[0];
    if (!seat) continue;
    const {meeting_id, employee_id} = seat;
    for (const item_ids of chunks(items.map(i => i.item_id), 10)) update_action_items({item_ids, meeting_id, due_on: start(seat).slice(0, 10)});
    if (seat.role === 'optional' && !miss('required')) invite_attendees({meeting_id, employee_ids: [employee_id], role: 'required'});
  }
