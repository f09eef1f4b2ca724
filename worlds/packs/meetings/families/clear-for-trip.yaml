summary: Clear the calendar for a trip, with the rooms and chats of the cancelled meetings.
capabilities: [boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, m.ends_at AS leaves, date(m.starts_at, '+2 days') || h.value AS returns
  FROM employees u CROSS JOIN meetings m ON m.organizer_id = u.id, json_each('[" 11:00", " 13:30", " 15:00"]') h
  WHERE u.is_head AND m.status = 'scheduled' AND strftime('%w', m.starts_at) <= '3'
decide:
  - |
    SELECT json_group_array(m.id) FILTER (WHERE a.role = 'organizer') AS mine,
           json_group_array(m.id) FILTER (WHERE a.role <> 'organizer' AND a.response <> 'declined') AS theirs
    FROM attendees a CROSS JOIN meetings m ON m.id = a.meeting_id
    WHERE a.employee_id = :me AND m.status = 'scheduled' AND m.starts_at < :returns
      AND (m.ends_at > :leaves OR (:miss = 'touching' AND m.ends_at = :leaves))
require: SELECT json_array_length(:mine) >= 3 AND json_array_length(:theirs) >= 3
instructions:
  - >-
    I am travelling from {{leaves}} until {{returns}}. Of the scheduled meetings that overlap the trip, even partly,
    cancel the ones I organize, release their rooms and archive their chats, and decline all the others. A meeting that
    ends just as I leave or starts just as I return is fine. Change nothing else.
  - >-
    Clear my meetings between {{leaves}} and {{returns}}: every scheduled one with at least a minute inside that period.
    If it is someone else's, decline it, even if I had accepted. If it is mine, cancel it, give up its room booking and
    archive the chat linked to it. Leave my calendar blocks and other bookings alone.
  - >-
    Something came up and I will be away from {{leaves}} to {{returns}}. Decline the scheduled meetings of others that
    overlap that time, and cancel my own that do (merely touching its start or end is no overlap). For just the meetings
    you cancel, also release the room and archive the linked chat where there is one. That is all.
gold: |
  UPDATE meetings SET status = 'cancelled' WHERE id IN (SELECT value FROM json_each(:mine));
  DELETE FROM bookings WHERE :miss <> 'rooms' AND id IN (SELECT booking_id FROM meetings WHERE id IN (SELECT value FROM json_each(:mine)));
  UPDATE chats SET archived = 1 WHERE :miss <> 'chats' AND meeting_id IN (SELECT value FROM json_each(:mine));
  UPDATE attendees SET response = 'declined' WHERE employee_id = :me AND meeting_id IN (SELECT value FROM json_each(:theirs));
targets:
  meetings: SELECT value FROM json_each(:mine) UNION SELECT value FROM json_each(:theirs)
  chats: SELECT id FROM chats WHERE meeting_id IN (SELECT value FROM json_each(:mine))
clauses: [touching, rooms, chats]
gather:
  chats: all(list_chats)
  meetings: 'all(list_meetings, {first_day: p.leaves.slice(0, 10), last_day: p.returns.slice(0, 10)})'
act: |
  const hit = e.meetings.filter(m => m.status === 'scheduled' && m.starts_at < p.returns && (miss('touching') ? m.ends_at >= p.leaves : m.ends_at > p.leaves));
  const mine = hit.filter(m => m.my_role === 'organizer'), ids = mine.map(m => m.meeting_id);
  const theirs = hit.filter(m => m.my_role !== 'organizer' && m.my_response !== 'declined');
  for (const meeting_ids of chunks(ids, 10)) cancel_meetings({meeting_ids});
  for (const meeting_ids of chunks(theirs.map(m => m.meeting_id), 10)) respond_to_meetings({meeting_ids, response: 'declined'});
  if (!miss('rooms')) for (const booking_ids of chunks(mine.map(m => m.booking_id).filter(Boolean), 10)) release_bookings({booking_ids});
  const chats = miss('chats') ? [] : e.chats.filter(c => ids.includes(c.meeting_id));
  for (const chat_ids of chunks(chats.map(c => c.chat_id), 10)) update_chats({chat_ids, archived: true});
python:
  gather:
    chats: all_pages(list_chats)
    meetings: all_pages(list_meetings, first_day=p['leaves'][:10], last_day=p['returns'][:10])
  act: |
    hit = [m for m in e['meetings'] if m['status'] == 'scheduled' and m['starts_at'] < p['returns'] and m['ends_at'] > p['leaves']]
    mine = {m['meeting_id']: m['booking_id'] for m in hit if m['my_role'] == 'organizer'}
    for ids in chunks(list(mine), 10):
        cancel_meetings(meeting_ids=ids)
    for ids in chunks([m['meeting_id'] for m in hit if m['meeting_id'] not in mine], 10):
        respond_to_meetings(meeting_ids=ids, response='declined')
    for ids in chunks([b for b in mine.values() if b], 10):
        release_bookings(booking_ids=ids)
    for ids in chunks([c['chat_id'] for c in e['chats'] if c['meeting_id'] in mine], 10):
        update_chats(chat_ids=ids, archived=True)
