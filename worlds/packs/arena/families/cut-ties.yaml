summary: Unfriend and block the newer friends in a rival team, and clear them out of hosted rooms.
capabilities: [full-retrieval, filtering, cascade]
suite: core
count: 6
choices: |
  SELECT t.captain_id AS me, r.id AS rival_id, r.name AS rival, 2025 AS year
  FROM teams t CROSS JOIN friendships f ON f.player_id = t.captain_id
  CROSS JOIN team_members m ON m.player_id = f.friend_id CROSS JOIN teams r ON r.id = m.team_id
  WHERE r.id <> t.id GROUP BY t.id, r.id HAVING count(*) >= 8
decide:
  - |
    SELECT json_group_array(friend_id) AS picked
    FROM friendships f CROSS JOIN team_members m ON m.player_id = f.friend_id CROSS JOIN teams t ON t.id = m.team_id
    WHERE f.player_id = :me AND (:miss = 'year' OR f.since >= :year || '-01-01')
      AND (t.id = :rival_id OR (:miss = 'team' AND (instr(t.name, :rival) OR instr(:rival, t.name))))
require: SELECT json_array_length(:picked) >= 5
instructions:
  - >-
    I have fallen out with the team named exactly "{{rival}}". Take my friends in that team, except those I was already
    friends with before {{year}}: unfriend them, block them for personal reasons, remove them from every room I host, and
    withdraw their pending invitations to those rooms.
  - >-
    Cut ties with any friend who plays for "{{rival}}" (that exact team) and became my friend in {{year}} or later. That
    means no friendship, a block with the reason personal, and neither a seat nor a pending invitation in any room that I host.
  - >-
    Friendships from before {{year}} can stay, but all my other friends in the team "{{rival}}" (not any similarly named one)
    have to go. Remove them as friends and block them as personal. In the rooms I host, kick those same people and cancel
    invitations they have not answered.
gold: |
  DELETE FROM friendships WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM friendships WHERE friend_id = :me AND player_id IN (SELECT value FROM json_each(:picked));
  INSERT INTO blocks (player_id, blocked_id, reason, blocked_on) SELECT :me, value, 'personal', date('now') FROM json_each(:picked) WHERE :miss <> 'block';
  DELETE FROM room_members
  WHERE :miss <> 'members' AND room_id IN (SELECT id FROM rooms WHERE host_id = :me) AND player_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM invitations
  WHERE :miss <> 'invitations' AND status = 'pending' AND room_id IN (SELECT id FROM rooms WHERE host_id = :me)
    AND player_id IN (SELECT value FROM json_each(:picked));
  UPDATE rooms SET member_count = (SELECT count(*) FROM room_members WHERE room_id = rooms.id) WHERE host_id = :me;
targets:
  players: SELECT value FROM json_each(:picked)
  room_members: SELECT room_id, player_id FROM rooms JOIN room_members ON room_id = id WHERE host_id = :me AND player_id IN (SELECT value FROM json_each(:picked))
clauses: [team, year, block, members, invitations]
gather:
  rooms: |
    all(list_rooms).filter(r => r.hosting).map(r => get_room({room_id: r.room_id}))
  friends: all(list_friends)
  players: chunks(e.friends.map(f => f.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const players = index(e.players, 'player_id');
  const rival = team => team === p.rival || (miss('team') && team && (team.includes(p.rival) || p.rival.includes(team)));
  const picked = e.friends.filter(f => rival(players[f.player_id]?.team) && (miss('year') || f.since >= `${p.year}-01-01`)).map(f => f.player_id);
  for (const player_ids of chunks(picked, 10)) {
    remove_friends({player_ids});
    if (!miss('block')) edit_blocks({block: player_ids, reason: 'personal'});
  }
  for (const {room_id, members, invitations} of e.rooms) {
    const guests = [...(miss('members') ? [] : members), ...invitations.filter(i => !miss('invitations') && i.status === 'pending')];
    for (const {player_id} of guests) if (picked.includes(player_id)) remove_from_room({room_id, player_id});
  }
