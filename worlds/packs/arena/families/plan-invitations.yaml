summary: Accept friends' invitations in the order received while they fit the schedule, and decline the rest.
capabilities: [filtering, step-dependency, boundary]
suite: core
count: 6
choices: SELECT captain_id AS me, value AS mode FROM teams, json_each('["ranked", "normal", "brawl"]')
decide:
  - |
    WITH RECURSIVE
      offer AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY sent_at) AS turn, id, unixepoch(starts_at) AS opens, unixepoch(starts_at) + 60 * minutes AS closes
        FROM invitations JOIN rooms ON id = room_id
        WHERE player_id = :me AND status = 'pending' AND member_count < capacity AND (:miss = 'mode' OR mode <> :mode)
          AND (:miss = 'friend' OR host_id IN (SELECT friend_id FROM friendships WHERE player_id = :me))),
      walk (turn, busy, taken) AS (
        SELECT 0, json_group_array(json_array(unixepoch(starts_at), unixepoch(starts_at) + 60 * minutes)), '[]'
        FROM (SELECT starts_at, minutes FROM room_members JOIN rooms ON id = room_id WHERE player_id = :me AND :miss <> 'schedule')
        UNION ALL
        SELECT o.turn, iif(clash.value OR :miss = 'accepted', busy, json_insert(busy, '$[#]', json_array(opens, closes))),
               iif(clash.value, taken, json_insert(taken, '$[#]', o.id))
        FROM walk w JOIN offer o ON o.turn = w.turn + 1,
             json_each(json_array(EXISTS (SELECT 1 FROM json_each(busy) b
                                          WHERE b.value ->> 0 < closes + (:miss = 'touching') AND opens < (b.value ->> 1) + (:miss = 'touching')))) clash)
    SELECT taken FROM walk ORDER BY turn DESC LIMIT 1
require: SELECT json_array_length(:taken) >= 3
ties: SELECT sent_at FROM invitations WHERE player_id = :me AND status = 'pending' GROUP BY sent_at HAVING count(*) > 1
instructions:
  - >-
    Answer all my pending room invitations, going from the earliest sent to the latest. Accept one if its host is my friend, its
    mode is not {{mode}}, it has a free seat, and it overlaps no room that I host or have joined, including those you accept along
    the way. A room that starts just as another ends does not overlap it. Decline all the others.
  - >-
    Sort out my room invitations, first come first served by when they were sent. I only join rooms hosted by friends, never in
    {{mode}} mode, and I cannot be in two rooms at once (back to back is fine), so mind the rooms I host or am already in and the ones
    you have just accepted. Accept what passes and is not full; decline every other pending invitation.
  - >-
    I want no invitation left pending. Take them oldest invitation first, and decline any that is for a {{mode}} room, a full room, a room
    whose host is not my friend, or a room whose time clashes with one I am in by then, as host or guest. Ending at the very minute the next begins is
    no clash. Accept the rest.
gold: |
  UPDATE invitations SET status = iif(room_id IN (SELECT value FROM json_each(:taken)), 'accepted', 'declined') WHERE player_id = :me AND status = 'pending';
  INSERT INTO room_members (room_id, player_id, joined_at) SELECT value, :me, datetime('now') FROM json_each(:taken);
  UPDATE rooms SET member_count = member_count + 1 WHERE id IN (SELECT value FROM json_each(:taken));
targets:
  invitations: SELECT room_id, :me FROM invitations WHERE player_id = :me AND status = 'pending'
  rooms: SELECT value FROM json_each(:taken) UNION SELECT room_id FROM room_members WHERE player_id = :me
clauses: [accepted, touching, schedule, mode, friend]
gather:
  friends: all(list_friends)
  schedule: all(list_rooms)
  invitations: all(list_invitations)
  rooms: "e.invitations.filter(i => i.status === 'pending').map(i => get_room({room_id: i.room_id}))"
act: |
  const friends = index(e.friends, 'player_id'), rooms = index(e.rooms, 'room_id');
  const opens = r => Date.parse(`${r.starts_at.replace(' ', 'T')}Z`), closes = r => opens(r) + 60000 * r.minutes + miss('touching');
  const busy = miss('schedule') ? [] : [...e.schedule], answers = {accept: [], decline: []};
  for (const {room_id, host_id} of e.invitations.filter(i => i.status === 'pending').sort((a, b) => a.sent_at < b.sent_at ? -1 : 1)) {
    const room = rooms[room_id];
    const fits = room && (miss('friend') || friends[host_id]) && (miss('mode') || room.mode !== p.mode) && room.members.length < room.capacity
      && !busy.some(b => opens(b) < closes(room) && opens(room) < closes(b));
    answers[fits ? 'accept' : 'decline'].push(room_id);
    if (fits && !miss('accepted')) busy.push(room);
  }
  for (const [answer, ids] of Object.entries(answers)) for (const room_ids of chunks(ids, 5)) answer_invitations({room_ids, answer});
