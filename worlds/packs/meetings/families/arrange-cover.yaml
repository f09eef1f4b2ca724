summary: Replace one colleague with another in one's meetings and their chats, where the stand-in is free.
capabilities: [filtering, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, a.id AS absent_id, a.name AS absent, b.id AS cover_id, b.name AS cover
  FROM employees u CROSS JOIN employees a ON a.department_id = u.department_id CROSS JOIN employees b ON b.department_id = u.department_id
  WHERE u.is_head AND a.status = 'active' AND b.status = 'active' AND u.id NOT IN (a.id, b.id) AND a.id <> b.id
decide:
  - |
    SELECT json_group_array(json_array(id, role)) FILTER (WHERE NOT invited AND (free OR :miss = 'busy')) AS swaps,
           json_group_array(id) FILTER (WHERE invited) AS shared
    FROM (SELECT m.id, iif(:miss = 'role', 'required', a.role) AS role,
                 EXISTS (SELECT 1 FROM attendees WHERE meeting_id = m.id AND employee_id = :cover_id) AS invited,
                 NOT EXISTS (SELECT 1 FROM calendar_entries WHERE employee_id = :cover_id AND busy AND ends_at > m.starts_at AND starts_at < m.ends_at) AS free
          FROM meetings m CROSS JOIN attendees a ON a.meeting_id = m.id AND a.employee_id = :absent_id
          WHERE m.organizer_id = :me AND m.status = 'scheduled')
require: SELECT json_array_length(:swaps) >= 5
ties: |
  SELECT 1 FROM employees WHERE department_id = (SELECT department_id FROM employees WHERE id = :me) AND name IN (:absent, :cover) AND id NOT IN (:absent_id, :cover_id)
  UNION ALL
  SELECT 1 FROM meetings a, meetings b WHERE a.id IN (SELECT value ->> 0 FROM json_each(:swaps)) AND b.id IN (SELECT value ->> 0 FROM json_each(:swaps))
    AND a.id < b.id AND a.starts_at < b.ends_at AND a.ends_at > b.starts_at
leave_alone: SELECT value FROM json_each(:shared)
instructions:
  - >-
    {{cover}} is taking over from {{absent}}; both are in my department. In every scheduled meeting I organize that
    {{absent}} is invited to, whatever the response, swap them: {{cover}} gets the same role, and also replaces
    {{absent}} in the meeting's chat if it has one. Leave a meeting and its chat untouched if {{cover}} is already
    invited to it or has something busy that overlaps it.
  - >-
    Two people in my department are trading duties. Go through my own upcoming meetings that list {{absent}} (declined or
    not) but not {{cover}}. Where nothing busy on the calendar of {{cover}} overlaps the meeting, invite {{cover}} in
    the role {{absent}} had, remove {{absent}}, and make the same swap in the linked chat, if any. Change no other
    meeting or chat.
  - >-
    Put {{cover}} in the place of {{absent}} (both on my staff) in the scheduled meetings that I organize, required or
    optional just as {{absent}} was and however they answered, and in those meetings' chats. Make the swap only where
    {{cover}} is not yet an invitee and has no busy entry during the meeting; elsewhere {{absent}} stays on.
gold: |
  INSERT INTO attendees (meeting_id, employee_id, role) SELECT value ->> 0, :cover_id, value ->> 1 FROM json_each(:swaps);
  DELETE FROM attendees WHERE employee_id = :absent_id AND meeting_id IN (SELECT value ->> 0 FROM json_each(:swaps));
  INSERT INTO chat_members (chat_id, employee_id)
  SELECT id, :cover_id FROM chats WHERE :miss <> 'chats' AND meeting_id IN (SELECT value ->> 0 FROM json_each(:swaps));
  DELETE FROM chat_members WHERE employee_id = :absent_id AND :miss <> 'chats'
    AND chat_id IN (SELECT id FROM chats WHERE meeting_id IN (SELECT value ->> 0 FROM json_each(:swaps)));
targets:
  attendees: SELECT value ->> 0, :absent_id FROM json_each(:swaps)
  employees: SELECT :cover_id
clauses: [busy, role, chats]
gather:
  people: 'all(list_employees, {department_id: get_me().department_id})'
  chats: all(list_chats)
  meetings: 'all(list_meetings, {first_day: now.slice(0, 10)})'
  calendar: |
    e.people.filter(x => x.name === p.cover).flatMap(x =>
      all(list_calendar, {employee_id: x.employee_id, first_day: now.slice(0, 10), last_day: `${now.slice(0, 4)}-12-31`}))
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'scheduled').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
act: |
  const names = index(e.people, 'name'), absent = names[p.absent]?.employee_id, cover = names[p.cover]?.employee_id;
  for (const {meeting_id, starts_at, ends_at} of cover ? e.meetings : []) {
    const invited = index(e.attendees.filter(a => a.meeting_id === meeting_id), 'employee_id');
    if (!invited[absent] || invited[cover]) continue;
    if (!miss('busy') && e.calendar.some(c => c.busy && c.starts_at < ends_at && c.ends_at > starts_at)) continue;
    invite_attendees({meeting_id, employee_ids: [cover], role: miss('role') ? 'required' : invited[absent].role});
    remove_attendees({meeting_id, employee_ids: [absent]});
    const chat = e.chats.find(c => c.meeting_id === meeting_id);
    if (chat && !miss('chats')) edit_chat_members({chat_id: chat.chat_id, add: [cover], remove: [absent]});
  }
