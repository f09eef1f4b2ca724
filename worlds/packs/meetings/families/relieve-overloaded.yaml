summary: Take the people with too many meeting hours off the meetings where they are optional.
capabilities: [full-retrieval, filtering, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, d.value AS first_day, date(d.value, '+2 days') AS last_day, n.value AS hours
  FROM employees u, json_each('["2026-05-11", "2026-05-12", "2026-05-13", "2026-05-18", "2026-05-19", "2026-05-20"]') d, json_each('[3, 4, 5]') n
  WHERE u.is_head
decide:
  # Meetings are whole half hours, so the time in them is the number of distinct half hours.
  - |
    SELECT json_group_array(id) AS overloaded FROM (
      SELECT e.id FROM employees e CROSS JOIN calendar_entries c ON c.employee_id = e.id AND c.ends_at BETWEEN :first_day AND :last_day || '~'
      CROSS JOIN json_each('[0, 1800, 3600]') j
      WHERE e.department_id = :department_id AND e.id <> :me AND c.kind = 'meeting' AND (c.busy OR :miss = 'declined')
        AND unixepoch(c.starts_at) + j.value < unixepoch(c.ends_at)
      GROUP BY e.id HAVING count(DISTINCT unixepoch(c.starts_at) + j.value) > 2 * :hours - (:miss = 'over'))
  - |
    SELECT json_group_array(json_array(m.id, a.employee_id)) AS picked FROM meetings m CROSS JOIN attendees a ON a.meeting_id = m.id
    WHERE m.organizer_id = :me AND m.status = 'scheduled' AND m.starts_at >= :first_day AND a.employee_id IN (SELECT value FROM json_each(:overloaded))
      AND a.role = 'optional' AND (:miss = 'keep' OR a.response <> 'accepted')
require: SELECT json_array_length(:picked) >= 6
instructions:
  - >-
    Find the people in my department, other than me, whose calendars have more than {{hours}} hours of busy meetings
    from {{first_day}} to {{last_day}} inclusive, counting time in overlapping meetings only once. Judge that before you
    change anything. Remove them from every scheduled meeting I organize on or after {{first_day}}, however far ahead,
    where they are optional and have not accepted.
  - >-
    Some of my staff are drowning in meetings. Add up, for each, how much of {{first_day}} through {{last_day}} is now
    covered by at least one calendar meeting they have not declined (blocks and leave do not count). Those with over
    {{hours}} hours come off all my own scheduled meetings from {{first_day}} onwards, with no end date, in which they
    are optional and either pending or declined.
  - >-
    Call someone in my department overloaded if, as things stand, they spend strictly more than {{hours}} hours in
    meetings marked busy over the days {{first_day}} to {{last_day}}; double-booked time counts once. In all the
    scheduled meetings that I organize on {{first_day}} or any later day, uninvite the overloaded optional invitees,
    except where they accepted.
gold: DELETE FROM attendees WHERE (meeting_id, employee_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:picked))
targets:
  attendees: SELECT value ->> 0, value ->> 1 FROM json_each(:picked)
clauses: [over, declined, keep]
gather:
  me: '[get_me()]'
  people: 'e.me.flatMap(x => all(list_employees, {department_id: x.department_id}))'
  meetings: 'all(list_meetings, {first_day: p.first_day})'
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'scheduled').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
  calendars: |
    e.people.filter(x => x.status === 'active' && x.employee_id !== e.me[0].employee_id)
      .flatMap(x => all(list_calendar, {employee_id: x.employee_id, first_day: p.first_day, last_day: p.last_day}))
act: |
  const minute = time => Date.parse(`${time.replace(' ', 'T')}:00Z`) / 60000, load = {};
  for (const [id, entries] of Object.entries(group(e.calendars.filter(c => c.kind === 'meeting' && (c.busy || miss('declined'))), 'employee_id'))) {
    let reached = 0;
    for (const [start, end] of entries.map(c => [minute(c.starts_at), minute(c.ends_at)]).sort((a, b) => a[0] - b[0])) {
      load[id] = (load[id] ?? 0) + Math.max(0, end - Math.max(start, reached));
      reached = Math.max(reached, end);
    }
  }
  const picked = e.attendees.filter(a => a.role === 'optional' && (miss('keep') || a.response !== 'accepted')
    && load[a.employee_id] > 60 * p.hours - (miss('over') ? 1 : 0));
  for (const [id, list] of Object.entries(group(picked, 'meeting_id'))) remove_attendees({meeting_id: +id, employee_ids: list.map(a => a.employee_id)});
