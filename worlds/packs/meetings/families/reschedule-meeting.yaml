summary: Move a meeting to the first slot that suits its required people and its room, and drop the optional ones who clash.
capabilities: [step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, m.id AS meeting_id, m.title, date(m.starts_at) AS day, b.id AS booking_id, b.room_id,
         (unixepoch(m.ends_at) - unixepoch(m.starts_at)) / 60 AS minutes, d.value AS first_day, date(d.value, '+2 days') AS last_day
  FROM employees u CROSS JOIN meetings m ON m.organizer_id = u.id JOIN bookings b ON b.id = m.booking_id,
       json_each('["2026-05-18", "2026-05-19", "2026-05-20"]') d
  WHERE u.is_head AND m.status = 'scheduled' AND m.starts_at < '2026-05-16'
decide:
  - |
    WITH busy AS MATERIALIZED (
      SELECT starts_at, ends_at FROM calendar_entries WHERE busy AND ends_at > :first_day AND starts_at < :last_day || '~'
        AND employee_id IN (SELECT employee_id FROM attendees WHERE meeting_id = :meeting_id AND role <> 'optional')
      UNION ALL SELECT starts_at, ends_at FROM bookings WHERE room_id = :room_id AND starts_at > :first_day),
    slots AS MATERIALIZED (
      SELECT t0, strftime('%Y-%m-%d %H:%M', t0, :minutes || ' minutes') AS t1
      FROM (SELECT strftime('%Y-%m-%d %H:%M', :first_day || ' 09:00', (n / 16) || ' days', (n % 16 * 30) || ' minutes') AS t0 FROM numbers))
    SELECT t0, t1 FROM slots WHERE substr(t1, 12) <= '17:00'
      AND NOT EXISTS (SELECT 1 FROM busy WHERE iif(:miss = 'touching', starts_at <= t1 AND ends_at >= t0, starts_at < t1 AND ends_at > t0))
    ORDER BY t0 LIMIT 1
  - |
    SELECT json_group_array(employee_id) AS dropped FROM attendees a WHERE meeting_id = :meeting_id AND role = 'optional' AND :miss <> 'optional'
      AND EXISTS (SELECT 1 FROM calendar_entries WHERE employee_id = a.employee_id AND busy AND ends_at > :t0 AND starts_at < :t1)
require: SELECT :t0 > :first_day || ' 11:00' AND json_array_length(:dropped) > 0
ties: SELECT id FROM meetings WHERE organizer_id = :me AND title = :title AND date(starts_at) = :day AND id <> :meeting_id
instructions:
  - >-
    Move my meeting "{{title}}" of {{day}} to the earliest slot from {{first_day}} to {{last_day}} at which its room is
    free and neither I nor any required invitee (whatever they answered) is busy. Keep its length, start on the hour or
    half hour and stay within 09:00-17:00; back-to-back is fine. Book the same room for the new time, release the old
    booking, and remove the optional invitees who have something else busy at the new time.
  - >-
    The "{{title}}" that I organize on {{day}} has to be postponed to between {{first_day}} and {{last_day}} inclusive,
    with the same duration and in the same room. Reschedule it to the first :00 or :30 start where it fits into
    09:00-17:00 without overlapping a booking of that room or a busy entry of mine or of anyone required, even those who
    declined. Replace its booking with one for the new time. Any optional invitee with a busy entry overlapping the new
    time comes off the meeting.
  - >-
    Find a new time for my "{{title}}" on {{day}} and update that meeting: as early as possible in {{first_day}} to
    {{last_day}}, on a full or half hour, no earlier than 09:00, over by 17:00 and as long as now. All its required
    invitees, regardless of their response, and I must have nothing busy then, and its present room must be unbooked.
    Give it a new booking of that room for just that time and release the former one. Uninvite the optional people who
    are busy with something else during the new slot.
gold: |
  INSERT INTO bookings (room_id, booked_by, starts_at, ends_at) VALUES (:room_id, :me, :t0, :t1);
  UPDATE meetings SET starts_at = :t0, ends_at = :t1, booking_id = (SELECT max(id) FROM bookings) WHERE id = :meeting_id;
  DELETE FROM bookings WHERE id = :booking_id AND :miss <> 'release';
  DELETE FROM attendees WHERE meeting_id = :meeting_id AND employee_id IN (SELECT value FROM json_each(:dropped));
targets:
  attendees: SELECT meeting_id, employee_id FROM attendees WHERE meeting_id = :meeting_id
  bookings: SELECT :booking_id
clauses: [touching, optional, release]
gather:
  meetings: 'all(list_meetings, {first_day: p.day, last_day: p.day})'
  my_bookings: 'all(list_bookings, {first_day: p.day, last_day: p.day})'
  attendees: |
    e.meetings.filter(m => m.title === p.title && m.my_role === 'organizer').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
  bookings: |
    unique(e.my_bookings.map(b => b.room_id)).flatMap(room_id => all(list_bookings, {room_id, first_day: p.first_day, last_day: p.last_day}))
  calendars: 'e.attendees.flatMap(a => all(list_calendar, {employee_id: a.employee_id, first_day: p.first_day, last_day: p.last_day}))'
act: |
  const meeting = e.meetings.find(m => m.title === p.title && m.my_role === 'organizer'), old = e.my_bookings.find(b => b.booking_id === meeting?.booking_id);
  const ms = time => Date.parse(`${time.replace(' ', 'T')}:00Z`), at = t => new Date(t).toISOString().slice(0, 16).replace('T', ' ');
  const roles = index(e.attendees, 'employee_id'), busy = e.calendars.filter(c => c.busy), optional = c => roles[c.employee_id]?.role === 'optional';
  const obstacles = [...busy.filter(c => !optional(c)), ...e.bookings.filter(b => b.room_id === old?.room_id)];
  for (let t = Date.parse(p.first_day); old && t < Date.parse(p.last_day) + 864e5; t += 18e5) {
    const starts_at = at(t), ends_at = at(t + ms(meeting.ends_at) - ms(meeting.starts_at)), overlaps = x => x.starts_at < ends_at && x.ends_at > starts_at;
    if (starts_at.slice(11) < '09:00' || ends_at > `${starts_at.slice(0, 10)} 17:00`) continue;
    if (obstacles.some(x => miss('touching') ? x.starts_at <= ends_at && x.ends_at >= starts_at : overlaps(x))) continue;
    const {meeting_id} = meeting, {booking_id} = book_room({room_id: old.room_id, starts_at, ends_at});
    update_meeting({meeting_id, starts_at, ends_at, booking_id});
    if (!miss('release')) release_bookings({booking_ids: [old.booking_id]});
    const employee_ids = unique(busy.filter(c => optional(c) && overlaps(c)).map(c => c.employee_id));
    if (employee_ids.length && !miss('optional')) remove_attendees({meeting_id, employee_ids});
    break;
  }
