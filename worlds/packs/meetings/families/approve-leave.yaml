summary: Decide leave in order under a daily cap on absences, and take the absent off one's meetings.
capabilities: [aggregation, step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, n.value AS cap FROM employees u, json_each('[2, 3, 4]') n WHERE u.is_head
decide:
  - |
    WITH RECURSIVE asked AS MATERIALIZED (
      SELECT l.* FROM employees e CROSS JOIN leave_requests l ON l.employee_id = e.id WHERE e.department_id = :department_id),
    queue AS MATERIALIZED (SELECT row_number() OVER (ORDER BY requested_at) AS n, * FROM asked WHERE status = 'pending'),
    walk (n, taken) AS (
      SELECT 0, '[]' UNION ALL
      SELECT q.n, iif(
        EXISTS (SELECT 1 FROM json_each('[0, 1, 2, 3, 4]') d WHERE date(q.first_day, d.value || ' days') <= q.last_day AND (
          SELECT count(*) FROM asked o WHERE date(q.first_day, d.value || ' days') BETWEEN o.first_day AND o.last_day
            AND ((o.status = 'approved' AND :miss <> 'existing') OR instr(w.taken, o.id))) >= :cap - (:miss = 'cap')),
        w.taken, json_insert(w.taken, '$[#]', q.id))
      FROM walk w JOIN queue q ON q.n = w.n + 1)
    SELECT taken AS approved, (SELECT json_group_array(id) FROM queue) AS pending FROM walk ORDER BY n DESC LIMIT 1
  - |
    SELECT json_group_array(json_array(a.meeting_id, a.employee_id)) AS dropped
    FROM json_each(:approved) j CROSS JOIN leave_requests l ON l.id = j.value
    CROSS JOIN meetings m ON m.organizer_id = :me AND m.starts_at BETWEEN l.first_day AND l.last_day || '~' AND m.status = 'scheduled'
    CROSS JOIN attendees a ON a.meeting_id = m.id AND a.employee_id = l.employee_id WHERE :miss <> 'meetings'
require: SELECT json_array_length(:pending) - json_array_length(:approved) >= 2
leave_alone: |
  SELECT l.id FROM employees e CROSS JOIN leave_requests l ON l.employee_id = e.id WHERE e.department_id = :department_id AND l.status <> 'pending'
instructions:
  - >-
    Decide all my department's pending leave requests in the order they were made. Approve one if, with it, no more than
    {{cap}} of our people would be on approved leave on any of its days; otherwise reject it. For each request that you
    approve, remove the person from the scheduled meetings I organize on those days, whatever they had answered.
  - >-
    At most {{cap}} people in my department may be on leave on the same day. Go through the pending leave requests,
    oldest request first, counting leave approved before and what you approve along the way: reject a request that would
    break the rule on any of its days, and approve the others. Then take the people off the invitee lists of my own
    scheduled meetings that fall in their newly approved leave (not in leave approved earlier).
  - >-
    Please clear my leave queue, first come, first served. A pending request is rejected if any one of its days already
    has {{cap}} or more of my staff on approved leave by the time you get to it, and approved if not. Whoever gets leave
    from you now should also be removed from every scheduled meeting that I organize from its first day to its last,
    even one they declined.
gold: |
  UPDATE leave_requests SET status = iif(id IN (SELECT value FROM json_each(:approved)), 'approved', 'rejected')
  WHERE id IN (SELECT value FROM json_each(:pending));
  DELETE FROM attendees WHERE (meeting_id, employee_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:dropped));
targets:
  leave_requests: SELECT value FROM json_each(:pending)
  attendees: SELECT value ->> 0, value ->> 1 FROM json_each(:dropped)
clauses: [cap, existing, meetings]
gather:
  meetings: 'all(list_meetings, {first_day: now.slice(0, 10)})'
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'scheduled').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
  requests: all(list_leave_requests)
act: |
  const covers = (r, day) => r.first_day <= day && day <= r.last_day, next = day => new Date(Date.parse(day) + 864e5).toISOString().slice(0, 10);
  const earlier = e.requests.filter(r => r.status === 'approved' && !miss('existing')), verdicts = {approved: [], rejected: []};
  for (const r of e.requests.filter(r => r.status === 'pending').sort((a, b) => a.requested_at < b.requested_at ? -1 : 1)) {
    let most = 0;
    for (let day = r.first_day; day <= r.last_day; day = next(day))
      most = Math.max(most, [...earlier, ...verdicts.approved].filter(o => covers(o, day)).length);
    verdicts[most >= p.cap - (miss('cap') ? 1 : 0) ? 'rejected' : 'approved'].push(r);
  }
  for (const decision in verdicts)
    for (const leave_ids of chunks(verdicts[decision].map(r => r.leave_id), 10)) decide_leave_requests({leave_ids, decision});
  for (const {meeting_id, starts_at} of miss('meetings') ? [] : e.meetings) {
    const away = e.attendees.filter(a => a.meeting_id === meeting_id
      && verdicts.approved.some(r => r.employee_id === a.employee_id && covers(r, starts_at.slice(0, 10))));
    if (away.length) remove_attendees({meeting_id, employee_ids: away.map(a => a.employee_id)});
  }
