summary: Create three rooms, and deal the team's best active players into them in a snake draft.
capabilities: [aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, t.id AS team_id, n.value AS name, size.value AS size, date('2026-05-27', d.value || ' days') AS day, '2026-05-01' AS since
  FROM teams t, json_each('["Scrim", "Squad", "Liga"]') n, json_each('[6, 7, 8]') size, json_each('[1, 2]') d
decide:
  - |
    SELECT json_group_array(json_array(id, 1 + iif(pick / 3 % 2 AND :miss <> 'snake', 2 - pick % 3, pick % 3))) AS picks, (SELECT max(id) FROM rooms) AS last_id
    FROM (SELECT id, row_number() OVER (ORDER BY rating DESC, unixepoch(m.joined_on) * iif(:miss = 'tie', -1, 1)) - 1 AS pick
          FROM team_members m JOIN players ON id = player_id WHERE team_id = :team_id AND id <> :me AND (:miss = 'active' OR last_seen_on >= :since))
    WHERE pick < 3 * :size
instructions:
  - >-
    Create three rooms, "{{name}} 1", "{{name}} 2" and "{{name}} 3": normal mode, {{day}} at 20:00, 60 minutes, 10 seats, no minimum rating.
    Rank my team's other members who were last seen on or after {{since}} by rating, highest first (on a tie, whoever joined the team earlier), and invite them
    in that order to rooms 1, 2, 3, 3, 2, 1, 1, 2, 3 and so on, until each room has {{size}} invitations.
  - >-
    Set up a snake draft for my team. I need normal rooms "{{name}} 1", "{{name}} 2" and "{{name}} 3", each for 10 players with no rating limit,
    lasting an hour from 20:00 on {{day}}. The rooms pick in the order 1-2-3, then 3-2-1, and keep alternating until each has picked {{size}} times. Each pick
    invites the highest-rated teammate left, longest in the team first if ratings are equal. Leave out me and anyone not seen on or after {{since}}.
  - >-
    On {{day}} at 20:00 I am hosting three 60-minute normal rooms of capacity 10, open to any rating. Please create them as "{{name}} 1",
    "{{name}} 2" and "{{name}} 3", and invite {{size}} of my teammates to each. Use only those last online on {{since}} or later, not counting me. Deal them out from the top rating
    down, back and forth (1, 2, 3, 3, 2, 1, repeating); among equal ratings the earlier team join date goes first.
gold: |
  INSERT INTO rooms (host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
  SELECT :me, :name || ' ' || value, 'normal', :day || ' 20:00:00', 60, 10, 0, 1, datetime('now') FROM json_each('[1, 2, 3]');
  INSERT INTO room_members (room_id, player_id, joined_at) SELECT id, :me, datetime('now') FROM rooms WHERE id > :last_id;
  INSERT INTO invitations (room_id, player_id, sent_at, status)
  SELECT r.id, value ->> 0, datetime('now'), 'pending' FROM json_each(:picks) JOIN rooms r ON r.id > :last_id AND r.name = :name || ' ' || (value ->> 1);
targets:
  players: SELECT value ->> 0 FROM json_each(:picks)
  team_members: SELECT value ->> 0 FROM json_each(:picks)
clauses: [tie, active, snake]
gather:
  account: '[get_account()]'
  members: all(list_team_members)
  players: chunks(e.members.map(m => m.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const members = index(e.members, 'player_id'), joined = x => Date.parse(members[x.player_id].joined_on) * (miss('tie') ? -1 : 1);
  const ranked = e.players.filter(x => members[x.player_id] && members[x.player_id].rank !== 'captain' && (miss('active') || x.last_seen_on >= p.since))
    .sort((a, b) => b.rating - a.rating || joined(a) - joined(b)).slice(0, 3 * p.size);
  const order = miss('snake') ? [1, 2, 3] : [1, 2, 3, 3, 2, 1];
  for (const n of [1, 2, 3]) {
    const {room_id} = create_room({name: `${p.name} ${n}`, mode: 'normal', starts_at: `${p.day} 20:00`, minutes: 60, capacity: 10});
    const squad = ranked.filter((_, pick) => order[pick % order.length] === n).map(x => x.player_id);
    for (const player_ids of chunks(squad, 5)) invite_players({room_id, player_ids});
  }
