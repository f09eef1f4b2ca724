summary: Remove from hosted rooms the guests rated below each room's own minimum, except teammates.
capabilities: [full-retrieval, filtering, boundary]
suite: core
count: 6
choices: SELECT captain_id AS me, t.id AS team_id, value AS mode FROM teams t, json_each('["normal", "brawl"]')
decide:
  - |
    SELECT json_group_array(json_array(r.id, p.id)) AS seats
    FROM rooms r CROSS JOIN json_each((SELECT json_group_array(player_id) FROM (
           SELECT player_id FROM room_members WHERE room_id = r.id
           UNION SELECT player_id FROM invitations WHERE room_id = r.id AND status = 'pending' AND :miss <> 'invitations'))) guest
    CROSS JOIN players p ON p.id = guest.value
    WHERE r.host_id = :me AND (:miss = 'mode' OR r.mode <> :mode) AND p.rating < r.min_rating + (:miss = 'below')
      AND (:miss = 'team' OR p.id NOT IN (SELECT player_id FROM team_members WHERE team_id = :team_id))
require: SELECT json_array_length(:seats) BETWEEN 10 AND 40
instructions:
  - >-
    Enforce the minimum rating of every room I host, apart from the {{mode}} ones: remove the members and withdraw the pending
    invitations of players rated below that room's minimum. Members of my team are exempt.
  - >-
    People have slipped into my rooms without the rating for them. In each room that I host whose mode is not {{mode}}, anyone under its
    minimum rating loses their seat or their pending invitation, unless they are in my team. Exactly the minimum is enough to stay.
  - >-
    Check the members and pending invitees of my hosted rooms against each room's minimum rating, and take out of that room whoever
    falls short. Do not touch {{mode}} rooms, and never take out someone from the team I captain.
gold: |
  DELETE FROM room_members WHERE (room_id, player_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:seats));
  DELETE FROM invitations WHERE (room_id, player_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:seats));
  UPDATE rooms SET member_count = (SELECT count(*) FROM room_members WHERE room_id = rooms.id) WHERE host_id = :me;
targets:
  rooms: SELECT DISTINCT value ->> 0 FROM json_each(:seats)
  players: SELECT DISTINCT value ->> 1 FROM json_each(:seats)
clauses: [below, team, mode, invitations]
gather:
  account: '[get_account()]'
  rooms: |
    all(list_rooms).filter(r => r.hosting).map(r => get_room({room_id: r.room_id}))
  players: |
    chunks(unique(e.rooms.flatMap(r => [...r.members, ...r.invitations]).map(x => x.player_id)), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const players = index(e.players, 'player_id');
  for (const {room_id, min_rating, members, invitations} of e.rooms.filter(r => miss('mode') || r.mode !== p.mode)) {
    for (const {player_id} of [...members, ...invitations.filter(i => !miss('invitations') && i.status === 'pending')]) {
      const who = players[player_id];
      if (who?.rating < min_rating + miss('below') && (miss('team') || who.team !== e.account[0]?.team)) remove_from_room({room_id, player_id});
    }
  }
