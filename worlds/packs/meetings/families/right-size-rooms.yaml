summary: Move overcrowded meetings to the smallest free room that fits.
capabilities: [aggregation, step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.office_id, d.value ->> 0 AS first_day, d.value ->> 1 AS last_day
  FROM employees u, json_each('[["2026-05-11", "2026-05-15"], ["2026-05-18", "2026-05-22"], ["2026-05-13", "2026-05-19"],
                                ["2026-05-14", "2026-05-20"], ["2026-05-12", "2026-05-18"], ["2026-05-15", "2026-05-21"]]') d
  WHERE u.is_head
decide:
  - |
    SELECT json_group_array(json_array(id, booking_id, room)) FILTER (WHERE room) AS moves, json_group_array(id) AS crowded FROM (
      SELECT id, booking_id, (
        SELECT r.id FROM rooms r WHERE r.office_id = :office_id AND r.seats >= people + (:miss = 'exact') AND NOT EXISTS (
          SELECT 1 FROM bookings WHERE room_id = r.id AND starts_at > date(t0) AND starts_at < t1 AND ends_at > t0) ORDER BY r.seats LIMIT 1) AS room
      FROM (SELECT m.id, m.booking_id, m.starts_at AS t0, m.ends_at AS t1, r.seats AS has,
                   (SELECT count(*) FROM attendees WHERE meeting_id = m.id AND (:miss = 'declined' OR response <> 'declined')) AS people
            FROM meetings m JOIN bookings b ON b.id = m.booking_id JOIN rooms r ON r.id = b.room_id
            WHERE m.organizer_id = :me AND m.status = 'scheduled' AND date(m.starts_at) BETWEEN :first_day AND :last_day)
      WHERE people > has)
require: SELECT json_array_length(:moves) >= 3
ties: |
  SELECT a.id FROM meetings a, meetings b WHERE a.id IN (SELECT value FROM json_each(:crowded)) AND b.id IN (SELECT value FROM json_each(:crowded))
    AND a.id < b.id AND a.starts_at < b.ends_at AND a.ends_at > b.starts_at
instructions:
  - >-
    Check the scheduled meetings I organize from {{first_day}} to {{last_day}} inclusive that have a room. Where more
    people are coming than it has seats (count me and every invitee who has not declined), book the smallest room in my
    office that seats them all and is free for the meeting's time, move the meeting there and release the old booking.
    If there is no such room, leave that meeting as it is.
  - >-
    Some of my own meetings between {{first_day}} and {{last_day}}, both included, are in rooms that are too small: fewer
    seats than attendees, me included and decliners excluded. For each that is still scheduled, swap its booking for one
    at the same time in the unbooked room of my office with the fewest seats that are enough, and give the old one back.
    Change nothing where no room will do, or where the meeting has no room.
  - >-
    Nobody should have to stand. For {{first_day}} through {{last_day}}, find the scheduled meetings I organize whose
    room has fewer seats than the number of people who accepted or have yet to answer, counting me. Rehouse each at its
    present time in the smallest big-enough room that is free in my office (an exact fit is fine), releasing the room it
    had. Skip meetings without a room and those that cannot be rehoused.
gold: |
  INSERT INTO bookings (room_id, booked_by, starts_at, ends_at)
  SELECT value ->> 2, :me, m.starts_at, m.ends_at FROM json_each(:moves) CROSS JOIN meetings m ON m.id = value ->> 0;
  UPDATE meetings SET booking_id = (SELECT max(id) FROM bookings WHERE booked_by = :me AND starts_at = meetings.starts_at)
  WHERE id IN (SELECT value ->> 0 FROM json_each(:moves));
  DELETE FROM bookings WHERE :miss <> 'release' AND id IN (SELECT value ->> 1 FROM json_each(:moves));
targets:
  meetings: SELECT value ->> 0 FROM json_each(:moves)
  rooms: SELECT DISTINCT value ->> 2 FROM json_each(:moves)
clauses: [declined, exact, release]
gather:
  rooms: all(list_rooms)
  meetings: 'all(list_meetings, {first_day: p.first_day, last_day: p.last_day})'
  bookings: 'e.rooms.flatMap(r => all(list_bookings, {room_id: r.room_id, first_day: p.first_day, last_day: p.last_day}))'
  attendees: |
    e.meetings.filter(m => m.my_role === 'organizer').flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
act: |
  const rooms = index(e.rooms, 'room_id'), bookings = index(e.bookings, 'booking_id'), bySize = [...e.rooms].sort((a, b) => a.seats - b.seats);
  const coming = group(e.attendees.filter(a => miss('declined') || a.response !== 'declined'), 'meeting_id');
  for (const {meeting_id, booking_id, starts_at, ends_at} of e.meetings.filter(m => m.my_role === 'organizer' && m.status === 'scheduled')) {
    const people = coming[meeting_id]?.length ?? 0;
    if (!(people > rooms[bookings[booking_id]?.room_id]?.seats)) continue;
    const room = bySize.find(r => r.seats >= people + (miss('exact') ? 1 : 0)
      && !e.bookings.some(b => b.room_id === r.room_id && b.starts_at < ends_at && b.ends_at > starts_at));
    if (!room) continue;
    update_meeting({meeting_id, booking_id: book_room({room_id: room.room_id, starts_at, ends_at}).booking_id});
    if (!miss('release')) release_bookings({booking_ids: [booking_id]});
  }
