summary: Accept one invitation, given its title and day.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, m.id AS meeting_id, m.title, date(m.starts_at) AS day
  FROM employees u CROSS JOIN attendees a ON a.employee_id = u.id CROSS JOIN meetings m ON m.id = a.meeting_id
  WHERE u.is_head AND a.response = 'pending' AND m.status = 'scheduled'
ties: |
  SELECT m.id FROM attendees a JOIN meetings m ON m.id = a.meeting_id
  WHERE a.employee_id = :me AND m.title = :title AND date(m.starts_at) = :day AND m.id <> :meeting_id
instructions:
  - Accept my invitation to "{{title}}" on {{day}}.
  - I will be at "{{title}}" on {{day}}. Please accept the invitation for me.
gold: UPDATE attendees SET response = 'accepted' WHERE meeting_id = :meeting_id AND employee_id = :me
targets:
  meetings: SELECT :meeting_id
gather:
  meetings: 'all(list_meetings, {first_day: p.day, last_day: p.day})'
act: |
  const meeting = e.meetings.find(m => m.title === p.title);
  if (meeting) respond_to_meetings({meeting_ids: [meeting.meeting_id], response: 'accepted'});
