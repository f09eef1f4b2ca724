summary: Pour each person's open action items into their free hours to find due dates, and pass on what overflows.
capabilities: [full-retrieval, filtering, aggregation, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, d.value AS last_day, r.value AS routine
  FROM employees u, json_each('["2026-05-19", "2026-05-20"]') d, json_each('[60, 90, 120]') r WHERE u.is_head
decide:
  - |
    -- supply holds each person's free hours up to and including each day. Calendars are on the half hour.
    WITH RECURSIVE
      person AS MATERIALIZED (SELECT * FROM employees WHERE department_id = :department_id AND status = 'active' AND id <> :me),
      days AS MATERIALIZED (SELECT date('2026-05-11', n || ' days') AS day FROM numbers WHERE n % 7 < 5 AND date('2026-05-11', n || ' days') <= :last_day),
      half AS MATERIALIZED (SELECT printf(' %02d:%02d', n / 2, n % 2 * 30) AS t FROM numbers WHERE n BETWEEN 16 AND 37),
      supply AS MATERIALIZED (
        SELECT p.id, day, sum(CASE WHEN EXISTS (
                 SELECT 1 FROM leave_requests WHERE employee_id = p.id AND day BETWEEN first_day AND last_day
                   AND (status = 'approved' OR (status = 'pending' AND :miss <> 'pending' AND (kind <> 'training' OR :miss = 'training')))) THEN 0
               ELSE max(0, (SELECT count(*) FROM half WHERE t >= ' ' || p.work_starts AND t < ' ' || p.work_ends AND NOT EXISTS (
                 SELECT 1 FROM calendar_entries WHERE employee_id = p.id AND ends_at > day || t AND ends_at < day || '~' AND starts_at <= day || t
                   AND (busy OR :miss = 'busy'))) / 2.0 - :routine / 60.0) END) OVER (PARTITION BY p.id ORDER BY day) AS hours
        FROM person p, days),
      item AS MATERIALIZED (
        SELECT i.id, i.assignee_id, i.hours, i.priority,
               sum(i.hours) OVER (PARTITION BY p.id ORDER BY i.priority <> 'high', m.organizer_id IS NOT :me OR :miss = 'mine', i.due_on, i.id) AS done_at
        FROM person p CROSS JOIN action_items i ON i.assignee_id = p.id LEFT JOIN meetings m ON m.id = i.meeting_id WHERE i.status = 'open'),
      dated AS MATERIALIZED (
        SELECT *, (SELECT min(day) FROM supply s WHERE s.id = assignee_id AND s.hours >= done_at + 0.1 * (:miss = 'exact')) AS day FROM item),
      taker AS MATERIALIZED (
        SELECT id, hired_on, (SELECT max(hours) FROM supply WHERE id = p.id) AS hours,
               (SELECT total(hours) FROM dated WHERE assignee_id = p.id AND day IS NOT NULL) AS used FROM person p),
      overflow AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY hours DESC, id) AS n, id, hours FROM dated WHERE day IS NULL AND (priority <> 'low' OR :miss = 'low')),
      walk (n, moves) AS (
        SELECT 0, '[]'
        UNION ALL
        SELECT o.n, json_insert(w.moves, '$[#]', json((
          SELECT json_array(o.id, id, (SELECT min(day) FROM supply s WHERE s.id = t.id AND s.hours >= t.used + o.hours), o.hours)
          FROM (SELECT k.id, k.hired_on, k.hours, k.used + (SELECT total(x.value ->> 3) FROM json_each(w.moves) x WHERE x.value ->> 1 = k.id AND x.value ->> 2 IS NOT NULL) AS used
                FROM taker k) t
          ORDER BY t.hours - t.used DESC, hired_on LIMIT 1)))
        FROM walk w JOIN overflow o ON o.n = w.n + 1)
    SELECT (SELECT json_group_array(json_array(id, assignee_id, day)) FROM (
              SELECT id, assignee_id, day FROM dated UNION ALL SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(moves)) WHERE day IS NOT NULL) AS plan,
           (SELECT json_group_array(id) FROM dated WHERE day IS NULL AND id NOT IN (SELECT id FROM overflow)) AS dropped, n AS passed_on
    FROM walk ORDER BY n DESC LIMIT 1
# The calendars must fit in the evidence, and the writes in the budget of calls.
require: |
  SELECT json_array_length(:plan) BETWEEN 28 AND 65 AND :passed_on >= 4 AND count(*) <= 370
  FROM employees e CROSS JOIN calendar_entries c ON c.employee_id = e.id
  WHERE e.department_id = :department_id AND e.id <> :me AND c.ends_at > '2026-05-11' AND c.starts_at < :last_day || '~'
instructions:
  - >-
    Replan the open action items of my department's active people, other than me, over the weekdays from 2026-05-11 to {{last_day}} inclusive. A person's free time on a day is the part of their working
    hours that no busy calendar entry covers, less {{routine}} minutes of routine, and never below zero. It is zero on a day in a pending leave request of theirs too, unless that is for training. Each works through their
    items one after another, carrying on across days: high priority before all others; within those two groups, items from meetings I organized first; then by current due date, then lower id. Set each item due on the day
    its hours are completed, even if that takes the day's last free minute. The first item that cannot be completed by {{last_day}} and all after it overflow, and use none of that person's time. Mark
    low-priority overflow dropped, changing nothing else on it. Take the other overflow by most hours, then lower id, and put each at the end of the queue of whichever of these people then has the most free time unused (hired first on a
    tie, and it may be the same person), setting assignee and due date; if it does not fit there either, leave it unchanged.
  - >-
    Give realistic due dates to the open action items of everyone active in my department except me. They can work on them Monday to Friday, from 2026-05-11 through {{last_day}}. Each day offers their
    working hours minus the time in them under busy calendar entries (overlaps count once) minus {{routine}} minutes, or nothing if that is negative or if they have holiday or family leave pending for that day; pending training changes nothing.
    Order each person's items by these keys in turn: high priority ahead of the rest (normal and low rank alike), coming from a meeting that I organized ahead of not, earlier present due date, lower id. An item's new
    due date is the first day by which their accumulated free hours are at least the hours of it and all before it. Items with no such day are set aside and take up no time. Set the low-priority ones among those to
    dropped and change nothing else on them. Deal out the others, biggest estimate first and lower id among equals, each to the one of these people with the most hours still unplanned at that moment, the current assignee included and the earliest hired among
    equals. It comes after their other work and gets its due date in the same way; if even they lack the hours, do not touch it.
  - >-
    I need a capacity plan for my department's active staff, leaving me out, for the weekdays of 2026-05-11 to {{last_day}}, both included. Daily capacity is working time not overlapped by anything busy on the person's calendar,
    reduced by {{routine}} minutes to no less than zero; treat pending leave of any kind but training as a day with none. Queue each person's open action items: high-priority ones from meetings I organized, other high-priority ones, the remaining ones from meetings
    I organized, then the rest, each group by existing due date and then id, ascending. Spend capacity on the queue in order, splitting items across days, and make each item due on the day it is finished; an exact fit finishes that day. Cut the
    queue just before the first item that would not be finished in the period. Items cut off that are low priority just get the status dropped. For the others, from most hours to fewest (lower id first), find who among this staff has the most capacity left
    by then, its own assignee included and the longest serving on a tie: if that is enough for it, assign it to them, last in their queue and due when it would be finished, and otherwise leave it as it is.
gold: |
  UPDATE action_items SET status = 'dropped' WHERE id IN (SELECT value FROM json_each(:dropped));
  UPDATE action_items SET assignee_id = x.value ->> 1, due_on = x.value ->> 2 FROM json_each(:plan) x WHERE action_items.id = x.value ->> 0;
targets:
  action_items: SELECT value ->> 0 FROM json_each(:plan) UNION SELECT value FROM json_each(:dropped)
  employees: SELECT DISTINCT value ->> 1 FROM json_each(:plan)
clauses: [low, training, exact, pending, mine, busy]
gather:
  me: '[get_me()]'
  people: |
    e.me.flatMap(d => chunks(all(list_employees, {department_id: d.department_id})
      .filter(x => x.status === 'active' && x.employee_id !== d.employee_id).map(x => x.employee_id), 15)).flatMap(employee_ids => get_employees({employee_ids}).items)
  leave: all(list_leave_requests)
  meetings: 'all(list_meetings, {last_day: now.slice(0, 10)})'
  calendars: |
    e.people.flatMap(x => all(list_calendar, {employee_id: x.employee_id, first_day: '2026-05-11', last_day: p.last_day}))
  items: 'e.people.flatMap(x => all(list_action_items, {assignee_id: x.employee_id}))'
act: |
  const meetings = index(e.meetings, 'meeting_id'), items = group(e.items.filter(i => i.status === 'open'), 'assignee_id');
  const calendars = group(e.calendars.filter(c => c.busy || miss('busy')), 'employee_id');
  const leave = group(e.leave.filter(l => l.status === 'pending' && !miss('pending') && (l.kind !== 'training' || miss('training'))), 'employee_id');
  const days = [11, 12, 13, 14, 15, 18, 19, 20].map(d => `2026-05-${d}`).filter(day => day <= p.last_day);
  const halves = Array.from({length: 48}, (_, n) => `${String(n >> 1).padStart(2, '0')}:${n % 2 ? '30' : '00'}`);
  const free = (x, day) => leave[x.employee_id]?.some(l => l.first_day <= day && day <= l.last_day) ? 0 : Math.max(0,
    halves.filter(t => t >= x.work_starts && t < x.work_ends).map(t => `${day} ${t}`)
      .filter(t => !calendars[x.employee_id]?.some(c => c.starts_at <= t && t < c.ends_at)).length / 2 - p.routine / 60);
  const people = e.people.map(x => {
    let hours = 0;
    const supply = days.map(day => hours += free(x, day));
    return {...x, supply, hours, used: 0};
  });
  const place = (x, item, slack) => {
    const due_on = days[x.supply.findIndex(hours => hours >= x.used + item.hours + slack)];
    if (!due_on) return false;
    x.used += item.hours;
    update_action_items({item_ids: [item.item_id], assignee_id: x.employee_id, due_on});
    return true;
  };
  const tier = i => 2 * (i.priority !== 'high') + (miss('mine') || meetings[i.meeting_id]?.my_role !== 'organizer'), overflow = [];
  for (const x of people) {
    const queue = [...items[x.employee_id] ?? []].sort((a, b) => tier(a) - tier(b) || Date.parse(a.due_on) - Date.parse(b.due_on) || a.item_id - b.item_id);
    while (queue.length && place(x, queue[0], miss('exact') ? 0.1 : 0)) queue.shift();
    overflow.push(...queue);
  }
  for (const item of overflow.sort((a, b) => b.hours - a.hours || a.item_id - b.item_id)) {
    if (item.priority === 'low' && !miss('low')) update_action_items({item_ids: [item.item_id], status: 'dropped'});
    else place(people.sort((a, b) => (b.hours - b.used) - (a.hours - a.used) || (a.hired_on < b.hired_on ? -1 : 1))[0], item, 0);
  }
