summary: Schedule a one-on-one with each recent hire, each in the earliest slot still free.
capabilities: [filtering, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, e.hired_on AS since, d.value AS first_day, date(d.value, '+2 days') AS last_day
  FROM employees u CROSS JOIN employees e ON e.department_id = u.department_id, json_each('["2026-05-11", "2026-05-13", "2026-05-18", "2026-05-20"]') d
  WHERE u.is_head AND e.status = 'active'
    AND (SELECT count(*) FROM employees WHERE department_id = u.department_id AND status = 'active' AND hired_on >= e.hired_on) BETWEEN 6 AND 8
decide:
  - |
    WITH RECURSIVE queue AS MATERIALIZED (
      SELECT row_number() OVER (ORDER BY hired_on DESC) AS n, id, work_starts, work_ends FROM employees
      WHERE department_id = :department_id AND status = 'active' AND hired_on >= :since AND (:miss <> 'since' OR hired_on > :since)),
    slots AS MATERIALIZED (
      SELECT t0, strftime('%Y-%m-%d %H:%M', t0, '30 minutes') AS t1
      FROM (SELECT strftime('%Y-%m-%d %H:%M', :first_day || ' 09:00', (n / 16) || ' days', (n % 16 * 30) || ' minutes') AS t0 FROM numbers)
      WHERE NOT EXISTS (SELECT 1 FROM calendar_entries WHERE employee_id = :me AND busy AND ends_at > t0 AND ends_at < date(t0) || '~' AND starts_at <= t0)),
    walk (n, plan) AS (
      SELECT 0, '[]' UNION ALL
      SELECT q.n, json_insert(w.plan, '$[#]', json_array(q.id, (
        SELECT t0 FROM slots WHERE NOT instr(w.plan, t0) AND (:miss = 'hours' OR (substr(t0, 12) >= q.work_starts AND substr(t1, 12) <= q.work_ends))
          AND (:miss = 'theirs' OR NOT EXISTS (SELECT 1 FROM calendar_entries WHERE employee_id = q.id AND busy AND ends_at > t0 AND starts_at < t1))
        ORDER BY t0 LIMIT 1)))
      FROM walk w JOIN queue q ON q.n = w.n + 1)
    SELECT plan FROM walk ORDER BY n DESC LIMIT 1
require: SELECT NOT instr(:plan, 'null')
instructions:
  - >-
    Schedule a 30-minute meeting titled "Career chat", with no room, between me and each active person in my department
    hired on or after {{since}}; they are required. Start with the newest hire and work backwards. Each gets the earliest
    slot from {{first_day}} to {{last_day}} that starts on the hour or half hour, lies within both our working hours and
    overlaps nothing busy on either calendar, including the chats you have just scheduled. Back-to-back is fine.
  - >-
    I want a separate half-hour "Career chat" (that is the title; no room needed) with everyone now in my department who
    joined the company on {{since}} or later, as the one required invitee. Place them one by one, most recent hire
    first, each at the first :00 or :30 between {{first_day}} and {{last_day}} inclusive when that person and I are both
    within our working hours for all of it and neither is busy. No two may overlap, but I need no breaks.
  - >-
    For each of my department's active people with a hire date of {{since}} or later, create a roomless meeting "Career
    chat" of 30 minutes and invite just them, as required. Later hires choose first: give each the earliest remaining
    half-hour slot (on the hour or half past) in {{first_day}} to {{last_day}} in which both of us are at work by our
    working hours and have no busy calendar entry.
gold: |
  INSERT INTO meetings (organizer_id, title, starts_at, ends_at)
  SELECT :me, 'Career chat', value ->> 1, strftime('%Y-%m-%d %H:%M', value ->> 1, '30 minutes') FROM json_each(:plan);
  INSERT INTO attendees (meeting_id, employee_id, role)
  SELECT m.id, value ->> 0, 'required' FROM json_each(:plan) CROSS JOIN meetings m ON m.organizer_id = :me AND m.starts_at = value ->> 1 AND m.title = 'Career chat';
targets:
  employees: SELECT value ->> 0 FROM json_each(:plan)
clauses: [since, hours, theirs]
gather:
  me: '[get_me()]'
  people: |
    e.me.flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
  calendars: 'e.people.flatMap(x => all(list_calendar, {employee_id: x.employee_id, first_day: p.first_day, last_day: p.last_day}))'
act: |
  const me = e.me[0] ?? {}, busy = group(e.calendars.filter(c => c.busy), 'employee_id');
  const at = ms => new Date(ms).toISOString().slice(0, 16).replace('T', ' ');
  const works = (x, s) => s.starts_at.slice(11) >= x.work_starts && s.starts_at.slice(11) < x.work_ends;
  const free = (x, s) => !busy[x.employee_id]?.some(c => c.starts_at < s.ends_at && c.ends_at > s.starts_at);
  let slots = [];
  for (let t = Date.parse(p.first_day); t < Date.parse(p.last_day) + 864e5; t += 18e5) slots.push({starts_at: at(t), ends_at: at(t + 18e5)});
  slots = slots.filter(s => works(me, s) && free(me, s));
  const hires = e.people.filter(x => x.status === 'active' && (miss('since') ? x.hired_on > p.since : x.hired_on >= p.since));
  for (const x of hires.sort((a, b) => a.hired_on > b.hired_on ? -1 : 1)) {
    const slot = slots.find(s => (miss('hours') || works(x, s)) && (miss('theirs') || free(x, s)));
    if (!slot) continue;
    slots = slots.filter(s => s !== slot);
    const {meeting_id} = create_meeting({title: 'Career chat', ...slot});
    invite_attendees({meeting_id, employee_ids: [x.employee_id], role: 'required'});
  }
python:
  gather:
    me: '[get_me()]'
    people: |
      [x for ids in chunks([x['employee_id'] for x in all_pages(list_employees, department_id=e['me'][0]['department_id'])], 15)
       for x in get_employees(employee_ids=ids)['items']]
    calendars: |
      [c for x in e['people'] for c in all_pages(list_calendar, employee_id=x['employee_id'], first_day=p['first_day'], last_day=p['last_day'])]
  act: |
    busy = group([c for c in e['calendars'] if c['busy']], 'employee_id')
    def available(person, start, end):
        return (person['work_starts'] <= start[11:] < person['work_ends']
                and not any(c['starts_at'] < end and c['ends_at'] > start for c in busy.get(person['employee_id'], [])))
    def at(day, half):
        return f"{p['first_day'][:8]}{day:02}" + f" {half // 2:02}:{half % 2 * 30:02}"
    days = range(int(p['first_day'][8:]), int(p['last_day'][8:]) + 1)
    slots = [(at(d, h), at(d, h + 1)) for d in days for h in range(47) if available(e['me'][0], at(d, h), at(d, h + 1))]
    hires = [x for x in e['people'] if x['status'] == 'active' and x['hired_on'] >= p['since']]
    for x in sorted(hires, key=lambda x: x['hired_on'], reverse=True):
        slot = next(s for s in slots if available(x, *s))
        slots.remove(slot)
        meeting = create_meeting(title='Career chat', starts_at=slot[0], ends_at=slot[1])
        invite_attendees(meeting_id=meeting['meeting_id'], employee_ids=[x['employee_id']], role='required')
