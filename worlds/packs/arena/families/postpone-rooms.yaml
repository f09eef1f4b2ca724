summary: Recreate one day's hosted rooms on a later day, invite their people again, and dissolve the old ones.
capabilities: [step-dependency, cascade]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, date('2026-05-20', d.value || ' days') AS day, date('2026-05-26', n.value || ' days') AS new_day
  FROM teams, json_each('[1, 2, 3, 4, 5, 6]') d, json_each('[1, 2, 3, 4]') n
decide:
  - SELECT json_group_array(id) AS old, (SELECT max(id) FROM rooms) AS last_id FROM rooms WHERE host_id = :me AND date(starts_at) = :day
leave_alone: SELECT id FROM room_members JOIN rooms ON id = room_id WHERE player_id = :me AND host_id <> :me AND date(starts_at) = :day
instructions:
  - >-
    I cannot play on {{day}}. For each room I host that day, create one on {{new_day}} with the same name, time of day and all other
    settings, invite the old room's other members and everyone whose invitation to it is pending, and dissolve the old room.
  - >-
    Move the rooms I am hosting on {{day}} to {{new_day}}, by replacing each with an otherwise identical room at the same time and
    dissolving the original. Everyone who had joined or had not answered yet gets an invitation to its replacement; people who declined do not.
  - >-
    My {{day}} sessions are postponed to {{new_day}}. Rebuild every room that I host on the first date, changing nothing but the date,
    and get rid of the old ones. Invite each one's guests to its new version: those already in it and those with a pending invitation.
gold: |
  INSERT INTO rooms (host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
  SELECT :me, name, mode, :new_day || ' ' || time(starts_at), minutes, capacity, iif(:miss = 'settings', 0, min_rating), 1, datetime('now')
  FROM rooms WHERE id IN (SELECT value FROM json_each(:old));
  INSERT INTO room_members (room_id, player_id, joined_at) SELECT id, :me, datetime('now') FROM rooms WHERE id > :last_id;
  INSERT INTO invitations (room_id, player_id, sent_at, status)
  SELECT copy.id, guest.player_id, datetime('now'), 'pending'
  FROM (SELECT room_id, player_id FROM room_members WHERE room_id IN (SELECT value FROM json_each(:old)) AND player_id <> :me
        UNION SELECT room_id, player_id FROM invitations
        WHERE room_id IN (SELECT value FROM json_each(:old)) AND :miss <> 'pending' AND (status = 'pending' OR :miss = 'declined')) guest
  JOIN rooms original ON original.id = guest.room_id JOIN rooms copy ON copy.id > :last_id AND copy.name = original.name;
  DELETE FROM rooms WHERE :miss <> 'dissolve' AND id IN (SELECT value FROM json_each(:old));
targets:
  room_members: SELECT room_id, player_id FROM room_members WHERE room_id IN (SELECT value FROM json_each(:old))
clauses: [settings, pending, declined, dissolve]
gather:
  schedule: all(list_rooms)
  rooms: 'e.schedule.filter(r => r.starts_at.startsWith(p.day)).map(r => get_room({room_id: r.room_id}))'
act: |
  const schedule = index(e.schedule, 'room_id');
  for (const old of e.rooms.filter(r => schedule[r.room_id]?.hosting)) {
    const {name, mode, minutes, capacity} = old;
    const {room_id} = create_room({name, mode, minutes, capacity, min_rating: miss('settings') ? 0 : old.min_rating,
                                   starts_at: p.new_day + old.starts_at.slice(10)});
    const invited = old.invitations.filter(i => !miss('pending') && (i.status === 'pending' || miss('declined')));
    const guests = [...old.members, ...invited].map(x => x.player_id).filter(id => id !== old.host_id);
    for (const player_ids of chunks(guests, 5)) invite_players({room_id, player_ids});
    if (!miss('dissolve')) dissolve_room({room_id: old.room_id});
  }
