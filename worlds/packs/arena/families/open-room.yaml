summary: Create a room and invite the host of the latest invitation.
capabilities: [step-dependency]
suite: smoke
count: 2
choices: SELECT captain_id AS me, value AS name FROM teams, json_each('["Friday duel", "Revancha"]')
decide:
  - SELECT room_id, host_id, sent_at FROM invitations JOIN rooms ON id = room_id WHERE player_id = :me ORDER BY sent_at DESC LIMIT 1
ties: SELECT room_id FROM invitations WHERE player_id = :me AND sent_at = :sent_at AND room_id <> :room_id
instructions:
  - Create a brawl room "{{name}}" for 2 players on 2026-05-29 at 21:00, lasting 30 minutes, and invite whoever sent me my latest room invitation, answered or not.
  - Open a 30-minute brawl room with 2 seats called "{{name}}", starting 2026-05-29 21:00. Invite the host who most recently invited me to a room, whether or not I answered.
  - I want a duel with the last player who invited me to their room. Invite them to a new brawl room "{{name}}" (2026-05-29 21:00, 30 minutes, capacity 2).
gold: |
  INSERT INTO rooms (host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
  VALUES (:me, :name, 'brawl', '2026-05-29 21:00:00', 30, 2, 0, 1, datetime('now'));
  INSERT INTO room_members (room_id, player_id, joined_at) SELECT max(id), :me, datetime('now') FROM rooms;
  INSERT INTO invitations (room_id, player_id, sent_at, status) SELECT max(id), :host_id, datetime('now'), 'pending' FROM rooms;
targets:
  invitations: SELECT :room_id, :me
gather:
  invitations: list_invitations().items
act: |
  const latest = [...e.invitations].sort((a, b) => a.sent_at < b.sent_at ? 1 : -1)[0];
  const {room_id} = create_room({name: p.name, mode: 'brawl', starts_at: '2026-05-29 21:00', minutes: 30, capacity: 2});
  if (latest) invite_players({room_id, player_ids: [latest.host_id]});
