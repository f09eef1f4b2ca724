summary: Choose experts, find a common slot and a room, create the meeting, block time and open its chat.
capabilities: [filtering, aggregation, step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.office_id, a.name AS other, s.name AS skill, d.value AS first_day, date(d.value, '+1 day') AS last_day,
         '["whiteboard", "projector", "video system"]' ->> ((s.id + d.key) % 3) AS item,
         ('["Harbour", "Kestrel", "Nordlicht", "Mirador"]' ->> ((s.id + a.id) % 4)) || ' kickoff' AS title
  FROM employees u CROSS JOIN departments a ON a.office_id = u.office_id AND a.id <> u.department_id, skills s,
       json_each('["2026-05-11", "2026-05-14", "2026-05-19", "2026-05-21"]') d
  WHERE u.is_head
decide:
  - |
    SELECT json_group_array(id) AS picked FROM (
      SELECT e.id, row_number() OVER (PARTITION BY d.id ORDER BY k.level DESC, julianday(e.hired_on) * iif(:miss = 'longest', -1, 1)) AS place
      FROM departments d CROSS JOIN employees e ON e.department_id = d.id CROSS JOIN employee_skills k ON k.employee_id = e.id
      WHERE d.id IN (SELECT id FROM departments WHERE name = :other UNION SELECT department_id FROM employees WHERE id = :me)
        AND e.id <> :me AND e.status = 'active' AND k.skill_id = (SELECT id FROM skills WHERE name = :skill))
    WHERE place <= 2
  - |
    WITH busy AS MATERIALIZED (
      SELECT starts_at, ends_at FROM calendar_entries WHERE employee_id IN (SELECT value FROM json_each(:picked) UNION SELECT :me)
        AND busy AND ends_at > :first_day AND starts_at < :last_day || '~'),
    slots AS MATERIALIZED (
      SELECT t0, strftime('%Y-%m-%d %H:%M', t0, '1 hour') AS t1
      FROM (SELECT strftime('%Y-%m-%d %H:%M', :first_day || ' 09:00', (n / 17) || ' days', (n % 17 * 30) || ' minutes') AS t0 FROM numbers WHERE n < 34))
    SELECT t0, t1, r.id AS room_id FROM slots CROSS JOIN rooms r ON r.office_id = :office_id AND r.seats >= 5
    WHERE NOT EXISTS (SELECT 1 FROM busy WHERE iif(:miss = 'touching', starts_at <= t1 AND ends_at >= t0, starts_at < t1 AND ends_at > t0))
      AND (:miss = 'equipment' OR EXISTS (SELECT 1 FROM room_equipment WHERE room_id = r.id AND item = :item))
      AND NOT EXISTS (SELECT 1 FROM bookings WHERE room_id = r.id AND starts_at > date(t0) AND starts_at < t1 AND ends_at > t0)
    ORDER BY t0, r.seats LIMIT 1
require: SELECT json_array_length(:picked) = 4 AND :t0 > :first_day || ' 10:00'
instructions:
  - >-
    Set up a one-hour meeting "{{title}}". From my department and from {{other}}, invite as required the two active
    people each (not counting me) with the highest {{skill}} level; on equal levels, prefer whoever was hired first. Use
    the earliest slot on {{first_day}} or {{last_day}}, starting on the hour or half hour and within 09:00-18:00, when
    none of us five is busy and a room in my office with a {{item}} and at least five seats is free; back-to-back is
    fine. Book the smallest such room for that hour and hold the meeting there. Then add a block "Write up notes" to my
    calendar for the 30 minutes after it, clash or not, and open a chat linked to the meeting, with its name and its people.
  - >-
    I need a meeting called "{{title}}", 60 minutes, on {{first_day}} or {{last_day}} between 09:00 and 18:00. Required
    attendees: the top two in {{skill}} among the current staff of {{other}}, and the top two among my own current staff
    other than me, with ties going to the earlier hire date. Pick the first start (:00 or :30) at which it overlaps
    nothing busy in any of our five calendars and my office has a free room that seats us all and has a {{item}}. Of
    those rooms, book the one with the fewest seats for exactly the meeting and attach it. Create the meeting's linked
    chat under the same name with those four, and block the half hour right after the meeting for me as "Write up
    notes", whatever else is there.
  - >-
    Organize "{{title}}" for me. Rank the active people of my department (without me) by {{skill}} level, longest
    serving first among equals, and take the best two; do the same for {{other}}. All four are required. Find the
    earliest hour within 09:00-18:00 on {{first_day}} or {{last_day}}, beginning on a full or half hour, in which they
    and I have no busy entry and some room of my office with a {{item}} and five or more seats is unbooked. Reserve the
    smallest of those rooms for that hour and create the meeting in it. Finish with a chat of the same name, linked to
    the meeting, for the five of us, and a 30-minute block "Write up notes" on my calendar from the meeting's end (it
    may overlap other things).
gold: |
  INSERT INTO bookings (room_id, booked_by, starts_at, ends_at) VALUES (:room_id, :me, :t0, :t1);
  INSERT INTO meetings (organizer_id, title, starts_at, ends_at, booking_id) SELECT :me, :title, :t0, :t1, max(id) FROM bookings;
  INSERT INTO attendees (meeting_id, employee_id, role) SELECT (SELECT max(id) FROM meetings), value, 'required' FROM json_each(:picked) ORDER BY value;
  INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at)
  VALUES (:me, 'block', 'Write up notes', :t1, strftime('%Y-%m-%d %H:%M', :t1, '30 minutes'));
  INSERT INTO chats (owner_id, name, meeting_id) SELECT :me, :title, max(id) FROM meetings;
  INSERT INTO chat_members (chat_id, employee_id) SELECT (SELECT max(id) FROM chats), value FROM json_each(:picked) WHERE :miss <> 'chat';
targets:
  employees: SELECT value FROM json_each(:picked)
  rooms: SELECT :room_id
clauses: [longest, touching, equipment, chat]
gather:
  me: '[get_me()]'
  departments: 'all(list_departments, {query: p.other}).filter(d => d.name === p.other)'
  people: |
    [...e.me, ...e.departments].flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
  calendars: |
    unique([...e.me, ...e.people.filter(x => x.skills[p.skill])].map(x => x.employee_id))
      .flatMap(employee_id => all(list_calendar, {employee_id, first_day: p.first_day, last_day: p.last_day}))
  bookings: 'all(list_rooms).flatMap(r => all(list_bookings, {room_id: r.room_id, first_day: p.first_day, last_day: p.last_day}))'
  rooms: all(list_rooms)
act: |
  const me = e.me[0]?.employee_id, at = (day, half) => `${day} ${String(half >> 1).padStart(2, '0')}:${half % 2 ? '30' : '00'}`;
  const better = (a, b) => b.skills[p.skill] - a.skills[p.skill] || (a.hired_on < b.hired_on !== miss('longest') ? -1 : 1);
  const picked = Object.values(group(e.people.filter(x => x.status === 'active' && x.employee_id !== me && x.skills[p.skill]), 'department_id'))
    .flatMap(people => people.sort(better).slice(0, 2)).map(x => x.employee_id);
  const busy = e.calendars.filter(c => c.busy && (c.employee_id === me || picked.includes(c.employee_id)));
  const rooms = e.rooms.filter(r => r.seats >= 5 && (miss('equipment') || r.equipment.includes(p.item))).sort((a, b) => a.seats - b.seats);
  search: for (const day of [p.first_day, p.last_day]) for (let half = 18; half <= 34; half++) {
    const starts_at = at(day, half), ends_at = at(day, half + 2), overlaps = x => x.starts_at < ends_at && x.ends_at > starts_at;
    if (busy.some(c => miss('touching') ? c.starts_at <= ends_at && c.ends_at >= starts_at : overlaps(c))) continue;
    const room = rooms.find(r => !e.bookings.some(b => b.room_id === r.room_id && overlaps(b)));
    if (!room) continue;
    const {booking_id} = book_room({room_id: room.room_id, starts_at, ends_at});
    const {meeting_id} = create_meeting({title: p.title, starts_at, ends_at, booking_id});
    if (picked.length) invite_attendees({meeting_id, employee_ids: picked, role: 'required'});
    create_block({title: 'Write up notes', starts_at: ends_at, ends_at: at(day, half + 3)});
    const {chat_id} = create_chat({name: p.title, meeting_id});
    if (!miss('chat')) edit_chat_members({chat_id, add: picked});
    break search;
  }
