summary: Release the room bookings that no scheduled meeting uses, except in rooms with some equipment.
capabilities: [full-retrieval, filtering]
suite: core
count: 6
choices: |
  SELECT u.id AS me, i.value AS item FROM employees u, json_each('["whiteboard", "projector", "video system", "speakerphone"]') i WHERE u.is_head
decide:
  - |
    SELECT json_group_array(b.id) AS picked FROM bookings b LEFT JOIN meetings m ON m.booking_id = b.id
    WHERE b.booked_by = :me AND b.starts_at > datetime('now') AND (m.id IS NULL OR m.status = 'cancelled' OR :miss = 'unused')
      AND (:miss = 'equipment' OR NOT EXISTS (SELECT 1 FROM room_equipment WHERE room_id = b.room_id AND item = :item))
require: SELECT json_array_length(:picked) >= 4
instructions:
  - >-
    Release all my future room bookings that have no meeting attached or whose meeting was cancelled. Keep those for
    rooms that have a {{item}}, as they are hard to get.
  - >-
    Facilities says I am hoarding rooms. Give back every upcoming booking of mine that no scheduled meeting uses (a
    cancelled meeting is no use), unless the room has a {{item}}.
  - >-
    Look through the rooms I have booked from now on. Where the room has no {{item}} and the booking is either for a
    cancelled meeting or for no meeting at all, release it.
gold: DELETE FROM bookings WHERE id IN (SELECT value FROM json_each(:picked))
targets:
  bookings: SELECT value FROM json_each(:picked)
  rooms: SELECT DISTINCT room_id FROM bookings WHERE id IN (SELECT value FROM json_each(:picked))
clauses: [unused, equipment]
gather:
  meetings: 'all(list_meetings, {first_day: now.slice(0, 10)})'
  rooms: all(list_rooms)
  bookings: 'all(list_bookings, {first_day: now.slice(0, 10)})'
act: |
  const meetings = index(e.meetings, 'meeting_id'), rooms = index(e.rooms, 'room_id');
  const picked = e.bookings.filter(b => b.starts_at > now && (miss('unused') || meetings[b.meeting_id]?.status !== 'scheduled')
    && (miss('equipment') || !rooms[b.room_id]?.equipment.includes(p.item)));
  for (const booking_ids of chunks(picked.map(b => b.booking_id), 10)) release_bookings({booking_ids});
