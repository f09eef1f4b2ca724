summary: Dissolve the hosted rooms that draw too few people, and invite their members to another.
capabilities: [aggregation, boundary, cascade]
suite: core
count: 6
choices: SELECT captain_id AS me, r.id AS room_id, r.name AS room, value AS least FROM teams JOIN rooms r ON host_id = captain_id, json_each('[5, 6]')
decide:
  - |
    SELECT json_group_array(id) AS small FROM rooms r
    WHERE host_id = :me AND member_count + (SELECT count(*) FROM invitations WHERE room_id = r.id AND :miss <> 'pending'
                                            AND (status = 'pending' OR :miss = 'declined')) < :least + (:miss = 'fewer')
  - |
    SELECT json_group_array(DISTINCT player_id) AS stranded FROM room_members WHERE :miss <> 'invite' AND room_id IN (SELECT value FROM json_each(:small))
require: SELECT json_array_length(:small) BETWEEN 4 AND 9 AND :room_id NOT IN (SELECT value FROM json_each(:small))
leave_alone: SELECT player_id FROM invitations WHERE room_id = :room_id AND player_id IN (SELECT value FROM json_each(:stranded))
instructions:
  - >-
    Dissolve each room I host where the members (me included) plus the pending invitations come to fewer than {{least}}.
    Invite the people who had joined those rooms to my room "{{room}}", unless they are in it or have been invited to it before.
  - >-
    Some rooms I host will not fill. Count everyone in a room, me too, and add the invitations that are still pending: if that is
    under {{least}}, close the room. Its members, but not its invitees, should get an invitation to "{{room}}", which I also host.
    Skip anyone who is already in that one or has an invitation to it, even a declined one.
  - >-
    Keep only those of my hosted rooms that would have at least {{least}} people, counting me, if every pending invitation were
    accepted, and dissolve the others. Players who lose a seat they had taken get invited to the room I host called "{{room}}",
    except those it already lists as members or invitees.
gold: |
  DELETE FROM rooms WHERE id IN (SELECT value FROM json_each(:small));
  INSERT OR IGNORE INTO invitations (room_id, player_id, sent_at, status)
  SELECT :room_id, value, datetime('now'), 'pending' FROM json_each(:stranded) WHERE value NOT IN (SELECT player_id FROM room_members WHERE room_id = :room_id);
targets:
  room_members: SELECT room_id, player_id FROM room_members WHERE room_id IN (SELECT value FROM json_each(:small) UNION SELECT :room_id)
clauses: [fewer, pending, declined, invite]
gather:
  rooms: |
    all(list_rooms).filter(r => r.hosting).map(r => get_room({room_id: r.room_id}))
act: |
  const counted = i => !miss('pending') && (i.status === 'pending' || miss('declined'));
  const small = e.rooms.filter(r => r.members.length + r.invitations.filter(counted).length < p.least + miss('fewer'));
  const kept = e.rooms.find(r => r.name === p.room);
  if (kept && !miss('invite')) {
    const listed = index([...kept.members, ...kept.invitations], 'player_id');
    const stranded = unique(small.flatMap(r => r.members.map(m => m.player_id))).filter(id => !listed[id]);
    for (const player_ids of chunks(stranded, 5)) invite_players({room_id: kept.room_id, player_ids});
  }
  for (const {room_id} of small) dissolve_room({room_id});
python:
  gather:
    rooms: "[get_room(room_id=r['room_id']) for r in all_pages(list_rooms) if r['hosting']]"
  act: |
    small = [r for r in e['rooms'] if len(r['members']) + sum(i['status'] == 'pending' for i in r['invitations']) < p['least']]
    kept = index(e['rooms'], 'name')[p['room']]
    listed = {x['player_id'] for x in kept['members'] + kept['invitations']}
    for ids in chunks(sorted({m['player_id'] for r in small for m in r['members']} - listed), 5):
        invite_players(room_id=kept['room_id'], player_ids=ids)
    for room in small:
        dissolve_room(room_id=room['room_id'])
