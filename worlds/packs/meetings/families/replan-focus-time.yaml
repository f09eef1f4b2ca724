summary: Replace the focus blocks that clash with a meeting by the longest gap of their day.
capabilities: [full-retrieval, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value ->> 0 AS first_day, d.value ->> 1 AS last_day, n.value AS minutes
  FROM employees u, json_each('[["2026-05-11", "2026-05-22"], ["2026-05-12", "2026-05-22"], ["2026-05-11", "2026-05-21"]]') d, json_each('[90, 120, 150]') n
  WHERE u.is_head
decide:
  - |
    SELECT json_group_array(id) AS deleted FROM calendar_entries f
    WHERE employee_id = :me AND title = 'Focus time' AND date(starts_at) BETWEEN :first_day AND :last_day AND EXISTS (
      SELECT 1 FROM calendar_entries c WHERE c.employee_id = :me AND c.kind = 'meeting' AND c.busy AND c.ends_at BETWEEN f.starts_at AND date(f.starts_at) || '~'
        AND iif(:miss = 'touching', c.starts_at <= f.ends_at, c.starts_at < f.ends_at AND c.ends_at > f.starts_at))
  - |
    WITH kept AS MATERIALIZED (
      SELECT date(starts_at) AS day, starts_at, ends_at, title FROM calendar_entries
      WHERE employee_id = :me AND busy AND ends_at > :first_day AND id NOT IN (SELECT value FROM json_each(:deleted))),
    days AS (
      SELECT day FROM (SELECT date(:first_day, n || ' days') AS day FROM numbers WHERE n < 14)
      WHERE day <= :last_day AND strftime('%w', day) NOT IN ('0', '6') AND day NOT IN (SELECT day FROM kept WHERE title = 'Focus time')),
    gaps AS MATERIALIZED (
      SELECT day, t0, min(day || ' 17:00', ifnull((SELECT min(starts_at) FROM kept k WHERE k.ends_at > t0), '9')) AS t1
      FROM (SELECT day, day || ' 09:00' AS t0 FROM days UNION SELECT day, ends_at FROM kept WHERE day IN days))
    SELECT json_group_array(json_array(t0, t1)) AS added FROM (
      SELECT *, row_number() OVER (PARTITION BY day ORDER BY unixepoch(t0) - unixepoch(t1), t0) AS place FROM gaps
      WHERE unixepoch(t1) - unixepoch(t0) >= 60 * :minutes + (:miss = 'enough'))
    WHERE place = 1
require: SELECT json_array_length(:deleted) >= 2 AND json_array_length(:added) >= 3
leave_alone: |
  SELECT id FROM calendar_entries WHERE employee_id = :me AND title = 'Focus time' AND date(starts_at) BETWEEN :first_day AND :last_day
    AND id NOT IN (SELECT value FROM json_each(:deleted))
instructions:
  - >-
    Replan my focus time for {{first_day}} to {{last_day}} inclusive. First delete each block titled exactly "Focus
    time" that overlaps a meeting shown as busy on my calendar (back-to-back is no overlap). Then, on every weekday left
    with no block of that exact title, add one that fills the day's longest stretch between 09:00 and 17:00 with nothing
    busy in it, the earliest if several are equal, provided it lasts at least {{minutes}} minutes.
  - >-
    From {{first_day}} through {{last_day}}, remove my "Focus time" blocks (that exact title only) that share any time
    with a calendar meeting I have not declined. After that, look at each Monday to Friday that has no such block: find
    its largest gap between busy entries within 09:00-17:00, taking the first on a tie, and if it is {{minutes}} minutes
    or longer, block all of it as "Focus time".
  - >-
    Meetings have eaten my focus time. Between {{first_day}} and {{last_day}}, both included, a block named precisely
    "Focus time" stays only if no busy meeting overlaps it; delete the others. Each weekday that then lacks one gets a
    new "Focus time" block covering the whole of its longest free period from 09:00 to 17:00 (entries that are not busy
    count as free; the earlier period wins a tie), unless that period is shorter than {{minutes}} minutes.
gold: |
  DELETE FROM calendar_entries WHERE id IN (SELECT value FROM json_each(:deleted));
  INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at)
  SELECT :me, 'block', 'Focus time', value ->> 0, value ->> 1 FROM json_each(:added);
targets:
  calendar_entries: SELECT value FROM json_each(:deleted)
clauses: [touching, enough]
gather:
  calendar: 'all(list_calendar, {first_day: p.first_day, last_day: p.last_day})'
act: |
  const busy = e.calendar.filter(c => c.busy), focus = c => c.title === 'Focus time', minute = t => t.slice(11, 13) * 60 + +t.slice(14);
  const overlap = (a, b) => miss('touching') ? a.starts_at <= b.ends_at && a.ends_at >= b.starts_at : a.starts_at < b.ends_at && a.ends_at > b.starts_at;
  const clashing = busy.filter(f => focus(f) && busy.some(c => c.kind === 'meeting' && overlap(c, f)));
  for (const entry_ids of chunks(clashing.map(c => c.entry_id), 10)) delete_blocks({entry_ids});
  for (let t = Date.parse(p.first_day); t <= Date.parse(p.last_day); t += 864e5) {
    const day = new Date(t).toISOString().slice(0, 10), kept = busy.filter(c => c.starts_at.startsWith(day) && !clashing.includes(c));
    if (new Date(t).getUTCDay() % 6 === 0 || kept.some(focus)) continue;
    const gaps = [`${day} 09:00`, ...kept.map(c => c.ends_at)].map(starts_at =>
      ({starts_at, ends_at: [`${day} 17:00`, ...kept.filter(c => c.ends_at > starts_at).map(c => c.starts_at)].sort()[0]}));
    const length = g => minute(g.ends_at) - minute(g.starts_at);
    const [best] = gaps.sort((a, b) => length(b) - length(a) || minute(a.starts_at) - minute(b.starts_at));
    if (length(best) >= p.minutes + (miss('enough') ? 1 : 0)) create_block({title: 'Focus time', ...best});
  }
