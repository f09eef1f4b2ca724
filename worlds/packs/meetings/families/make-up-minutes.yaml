summary: Total the meeting minutes that each person missed, and have the deepest in debt work them off in coming meetings.
capabilities: [full-retrieval, filtering, aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, s.value AS since, d.value AS first_day, date(d.value, '+4 days') AS last_day, n.value AS places
  FROM employees u, json_each('["2026-04-27", "2026-04-28", "2026-04-29", "2026-04-30"]') s, json_each('["2026-05-11", "2026-05-18"]') d, json_each('[2, 3]') n
  WHERE u.is_head
decide:
  - |
    WITH RECURSIVE
      past AS MATERIALIZED (
        SELECT a.*, m.starts_at, m.ends_at, (unixepoch(m.ends_at) - unixepoch(m.starts_at)) / 60 AS minutes
        FROM attendees i CROSS JOIN meetings m ON m.id = i.meeting_id CROSS JOIN attendees a ON a.meeting_id = m.id
        WHERE i.employee_id = :me AND m.status = 'held' AND m.starts_at >= :since),
      debtor AS MATERIALIZED (
        SELECT e.id, e.hired_on, e.work_starts, e.work_ends, total(x.minutes) AS debt FROM past x CROSS JOIN employees e ON e.id = x.employee_id
        WHERE e.department_id = :department_id AND e.id <> :me AND NOT x.attended
          AND iif(x.role = 'required', :miss <> 'required' OR x.response = 'accepted', x.response = 'accepted' OR :miss = 'optional')
          AND (:miss = 'excused' OR NOT EXISTS (SELECT 1 FROM past y WHERE y.employee_id = e.id AND y.attended AND y.starts_at < x.ends_at AND y.ends_at > x.starts_at))
        GROUP BY e.id),
      coming AS MATERIALIZED (
        SELECT id, starts_at, ends_at, (unixepoch(ends_at) - unixepoch(starts_at)) / 60 AS minutes FROM meetings
        WHERE organizer_id = :me AND status = 'scheduled' AND date(starts_at) BETWEEN :first_day AND :last_day),
      free AS MATERIALIZED (
        SELECT m.id AS meeting_id, d.* FROM coming m, debtor d
        WHERE NOT EXISTS (SELECT 1 FROM attendees WHERE meeting_id = m.id AND employee_id = d.id)
          AND (:miss = 'hours' OR (substr(m.starts_at, 12) >= d.work_starts AND substr(m.ends_at, 12) <= d.work_ends))
          AND (:miss = 'busy' OR NOT EXISTS (SELECT 1 FROM calendar_entries WHERE employee_id = d.id AND busy AND ends_at > m.starts_at AND starts_at < m.ends_at))),
      turn AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY m.starts_at, m.id, k.value) AS n, m.* FROM coming m, json_each('[1, 2, 3]') k WHERE k.value <= :places),
      walk (n, plan) AS (
        SELECT 0, '[]'
        UNION ALL
        SELECT t.n, json_insert(w.plan, '$[#]', json_array(t.id, (
          SELECT id FROM (
            SELECT f.id, f.hired_on, f.debt - (SELECT total(x.value ->> 2) FROM json_each(w.plan) x WHERE x.value ->> 1 = f.id AND :miss <> 'running') AS owed
            FROM free f WHERE f.meeting_id = t.id AND NOT EXISTS (SELECT 1 FROM json_each(w.plan) x WHERE x.value ->> 1 = f.id AND x.value ->> 3 > t.starts_at))
          WHERE owed > 0 ORDER BY owed DESC, hired_on LIMIT 1), t.minutes, t.ends_at))
        FROM walk w JOIN turn t ON t.n = w.n + 1)
    SELECT (SELECT json_group_array(json_array(value ->> 0, value ->> 1)) FROM json_each(w.plan) WHERE value ->> 1 IS NOT NULL) AS plan,
           (SELECT count(*) FROM past) AS seats
    FROM walk w ORDER BY n DESC LIMIT 1
# The attendee lists and the week's calendars must fit in the evidence.
require: |
  SELECT json_array_length(:plan) >= 13 AND 125 * :seats + 175 * count(*) <= 75000
  FROM employees e CROSS JOIN calendar_entries c ON c.employee_id = e.id
  WHERE e.department_id = :department_id AND e.id <> :me AND c.ends_at > :first_day AND c.starts_at < :last_day || '~'
instructions:
  - >-
    People in my department, other than me, owe the minutes of the meetings they missed. Look at every held meeting from {{since}} on that I was on, whoever organized it and
    whatever I answered. Someone who did not attend owes its full length if they were required, whatever they answered, or if they were optional and had accepted; but they are excused if they attended
    another of these meetings that overlaps it. Then take the scheduled meetings I organize from {{first_day}} to {{last_day}} inclusive, by start time (lower id on a tie). To each,
    invite as required the {{places}} people who owe the most at that point (hired first on a tie), or as many as qualify. They must still owe more than zero, not be on that meeting in any way, have all of it
    within their working hours, and have nothing busy overlapping it, your new invitations included. Each invitation takes the meeting's length off what they owe. Back-to-back is no overlap.
  - >-
    Have my department's no-shows make up their time; I am exempt. A person's debt is the total length of the meetings they did not attend, among the held ones on or after {{since}}
    where I am the organizer or any kind of invitee. Count a meeting if they were required (even if they declined), or optional with the response accepted, except when they were
    present at an overlapping meeting of that same set. Work through my own scheduled meetings, those I organize, dated {{first_day}} through {{last_day}}, earliest start first and then lowest id, adding up to
    {{places}} required invitees to each: largest remaining debt first, the longest serving among equals. Pass over anyone whose debt is down to zero or less, who is already on its attendee list (even as declined), whose
    working hours do not cover it, or who is busy during any of it, also through an invitation you have just made. Reduce the debt by the meeting's length each time. Meetings that merely touch do not overlap.
  - >-
    First tally missed minutes for everyone in my department but me, over all the meetings in my list, mine or not, that were held on {{since}} or later. An absence costs the whole
    meeting's minutes, unless the person was optional and had not accepted, or attended another of those meetings that ran at least partly at the same time. Next, for each scheduled meeting that I
    organize between {{first_day}} and {{last_day}}, both included, in order of start and then of id, find who has a tally above zero, is not listed on it with any response, is within working hours from its start
    to its end and has no busy calendar entry during it, counting those you add (back-to-back is fine). Invite the {{places}} of them with the highest tallies as required, or all if there are fewer, preferring the earlier
    hire on equal tallies, and subtract that meeting's minutes from their tallies before going on.
# Sorted, so that the same invitations always give their calendar entries the same ids.
gold: INSERT INTO attendees (meeting_id, employee_id, role) SELECT value ->> 0, value ->> 1, 'required' FROM json_each(:plan) ORDER BY 1, 2
targets:
  employees: SELECT DISTINCT value ->> 1 FROM json_each(:plan)
  meetings: SELECT DISTINCT value ->> 0 FROM json_each(:plan)
  attendees: |
    SELECT a.meeting_id, a.employee_id FROM attendees i CROSS JOIN meetings m ON m.id = i.meeting_id CROSS JOIN attendees a ON a.meeting_id = m.id
    WHERE i.employee_id = :me AND m.status = 'held' AND m.starts_at >= :since AND NOT a.attended AND a.employee_id IN (SELECT value ->> 1 FROM json_each(:plan))
clauses: [excused, hours, optional, required, busy, running]
gather:
  me: '[get_me()]'
  people: |
    e.me.flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id).filter(id => id !== d.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
  calendars: 'e.people.flatMap(x => all(list_calendar, {employee_id: x.employee_id, first_day: p.first_day, last_day: p.last_day}))'
  meetings: |
    [...all(list_meetings, {first_day: p.since, last_day: now.slice(0, 10)}), ...all(list_meetings, {first_day: p.first_day, last_day: p.last_day})]
  attendees: |
    e.meetings.filter(m => m.status === 'held' || (m.status === 'scheduled' && m.my_role === 'organizer')).flatMap(({meeting_id}) => all(list_attendees, {meeting_id}))
act: |
  const meetings = index(e.meetings, 'meeting_id'), seats = group(e.attendees, 'employee_id'), calendars = group(e.calendars.filter(c => c.busy), 'employee_id');
  const at = time => Date.parse(`${time.replace(' ', 'T')}:00Z`), minutes = m => (at(m.ends_at) - at(m.starts_at)) / 6e4;
  const overlap = (a, b) => a.starts_at < b.ends_at && b.starts_at < a.ends_at;
  const people = e.people.map(x => {
    const past = (seats[x.employee_id] ?? []).map(a => ({...meetings[a.meeting_id], ...a})).filter(a => a.status === 'held');
    const missed = past.filter(a => !a.attended && (a.response === 'accepted' || (a.role === 'required' ? !miss('required') : miss('optional')))
      && (miss('excused') || !past.some(b => b.attended && overlap(a, b))));
    return {...x, debt: missed.reduce((sum, a) => sum + minutes(a), 0), busy: miss('busy') ? [] : [...calendars[x.employee_id] ?? []]};
  });
  const coming = e.meetings.filter(m => m.status === 'scheduled' && m.my_role === 'organizer').sort((a, b) => at(a.starts_at) - at(b.starts_at) || a.meeting_id - b.meeting_id);
  for (const m of coming) {
    const picked = people.filter(x => x.debt > 0 && !seats[x.employee_id]?.some(a => a.meeting_id === m.meeting_id) && !x.busy.some(c => overlap(c, m))
      && (miss('hours') || (m.starts_at.slice(11) >= x.work_starts && m.ends_at.slice(11) <= x.work_ends)))
      .sort((a, b) => b.debt - a.debt || (a.hired_on < b.hired_on ? -1 : 1)).slice(0, p.places);
    for (const x of picked) {
      x.busy.push(m);
      if (!miss('running')) x.debt -= minutes(m);
    }
    if (picked.length) invite_attendees({meeting_id: m.meeting_id, employee_ids: picked.map(x => x.employee_id), role: 'required'});
  }
