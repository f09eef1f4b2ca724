summary: Answer pending invitations in order, accepting each that still fits the calendar.
capabilities: [full-retrieval, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, a.value AS first_day, b.value AS last_day
  FROM employees u, json_each('["2026-05-11", "2026-05-12", "2026-05-13"]') a, json_each('["2026-05-20", "2026-05-21", "2026-05-22"]') b
  WHERE u.is_head
decide:
  # A suffix makes a time sort just after itself, which turns touching into overlapping.
  - SELECT iif(:miss = 'touching', '+', '') AS pad
  - |
    WITH RECURSIVE queue AS MATERIALIZED (
      SELECT row_number() OVER (ORDER BY a.role = 'optional', a.invited_at) AS n, m.id, m.starts_at AS t0, m.ends_at AS t1
      FROM attendees a CROSS JOIN meetings m ON m.id = a.meeting_id
      WHERE a.employee_id = :me AND a.response = 'pending' AND m.status = 'scheduled' AND date(m.starts_at) BETWEEN :first_day AND :last_day),
    walk (n, taken) AS (
      SELECT 0, '[]' UNION ALL
      SELECT q.n, iif(
        EXISTS (SELECT 1 FROM calendar_entries c LEFT JOIN attendees a ON a.meeting_id = c.meeting_id AND a.employee_id = :me
                WHERE c.employee_id = :me AND c.ends_at BETWEEN q.t0 AND date(q.t0) || '~' AND c.ends_at || :pad > q.t0 AND c.starts_at < q.t1 || :pad
                  AND c.busy AND iif(c.kind = 'meeting', a.response = 'accepted' OR (:miss <> 'earlier' AND c.meeting_id IN (SELECT value FROM json_each(w.taken))),
                                     :miss <> 'blocks')),
        w.taken, json_insert(w.taken, '$[#]', q.id))
      FROM walk w JOIN queue q ON q.n = w.n + 1)
    SELECT taken AS accepted, (SELECT json_group_array(id) FROM queue) AS pending FROM walk ORDER BY n DESC LIMIT 1
ties: |
  SELECT 1 FROM attendees WHERE employee_id = :me AND meeting_id IN (SELECT value FROM json_each(:pending)) GROUP BY role, invited_at HAVING count(*) > 1
leave_alone: |
  SELECT m.id FROM attendees a CROSS JOIN meetings m ON m.id = a.meeting_id
  WHERE a.employee_id = :me AND a.role <> 'organizer' AND a.response <> 'pending' AND date(m.starts_at) BETWEEN :first_day AND :last_day
instructions:
  - >-
    Answer my pending invitations to scheduled meetings from {{first_day}} to {{last_day}} inclusive. Take those where I
    am required first, then the optional ones, each group in the order I was invited. Accept one unless it overlaps a
    busy block on my calendar or a scheduled meeting that I organize or have accepted by then; otherwise decline it.
    Back-to-back is fine.
  - >-
    Work through the invitations I have not answered for {{first_day}} through {{last_day}}, ignoring cancelled meetings:
    required before optional, and within each the oldest invitation first. Decline a meeting if it overlaps one I am
    going to (my own, accepted earlier, or just accepted by you) or a block marked busy. Accept it if not. Invitations
    that are still unanswered are no obstacle, nor is something that only touches it.
  - >-
    I need a yes or no on every pending invitation to a scheduled meeting between {{first_day}} and {{last_day}}, both
    days included. My busy blocks and the scheduled meetings I already organize or accepted are fixed. Fit the
    invitations around them one at a time, required ones ahead of optional ones and then by earliest invitation time:
    accept what overlaps nothing fixed or accepted so far (back-to-back is allowed), and decline the rest.
gold: |
  UPDATE attendees SET response = iif(meeting_id IN (SELECT value FROM json_each(:accepted)), 'accepted', 'declined')
  WHERE employee_id = :me AND meeting_id IN (SELECT value FROM json_each(:pending))
targets:
  meetings: SELECT value FROM json_each(:pending)
clauses: [touching, blocks, earlier]
gather:
  calendar: 'all(list_calendar, {first_day: p.first_day, last_day: p.last_day})'
  meetings: 'all(list_meetings, {first_day: p.first_day, last_day: p.last_day})'
act: |
  const overlap = (a, b) => miss('touching') ? a.starts_at <= b.ends_at && a.ends_at >= b.starts_at : a.starts_at < b.ends_at && a.ends_at > b.starts_at;
  const scheduled = e.meetings.filter(m => m.status === 'scheduled'), rank = m => (m.my_role === 'optional' ? '1' : '0') + m.invited_at;
  const fixed = [...scheduled.filter(m => m.my_response === 'accepted'), ...e.calendar.filter(c => c.kind === 'block' && c.busy && !miss('blocks'))];
  const answers = {accepted: [], declined: []};
  for (const m of scheduled.filter(m => m.my_response === 'pending').sort((a, b) => rank(a) < rank(b) ? -1 : 1)) {
    const fits = !fixed.some(f => overlap(f, m));
    answers[fits ? 'accepted' : 'declined'].push(m.meeting_id);
    if (fits && !miss('earlier')) fixed.push(m);
  }
  for (const response in answers) for (const meeting_ids of chunks(answers[response], 10)) respond_to_meetings({meeting_ids, response});
