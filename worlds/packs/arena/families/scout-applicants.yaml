summary: Judge one role's applicants by their ranked win rate, and invite those approved to a new room.
capabilities: [full-retrieval, aggregation, step-dependency, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, t.id AS team_id, r.value AS role, n.value AS name, date('2026-05-27', (t.id % 4) || ' days') AS day
  FROM teams t, json_each('["tank", "fighter", "mage", "marksman", "support"]') r, json_each('["Welcome night", "Bienvenida"]') n
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE passes) AS approved, json_group_array(id) FILTER (WHERE NOT passes) AS rejected,
           json_group_array(player_id) FILTER (WHERE passes AND :miss <> 'invite') AS newcomers
    FROM (SELECT a.id, a.player_id,
                 a.player_id NOT IN (SELECT player_id FROM team_members)
                 AND (:miss = 'blocked' OR a.player_id NOT IN (SELECT blocked_id FROM blocks WHERE player_id = :me))
                 AND (SELECT 2 * total(side = winner) >= count(*) + (:miss = 'half') FROM match_players JOIN matches m ON m.id = match_id
                      WHERE player_id = a.player_id AND (:miss = 'ranked' OR mode = 'ranked')) AS passes
          FROM team_applications a JOIN players p ON p.id = a.player_id WHERE a.team_id = :team_id AND a.status = 'pending' AND p.main_role = :role)
# A win rate needs matches, and the evidence holds every applicant's history.
require: |
  SELECT json_array_length(:approved) BETWEEN 3 AND 9 AND count(*) <= 12
         AND min(player_id IN (SELECT player_id FROM team_members)
                 OR EXISTS (SELECT 1 FROM match_players s JOIN matches m ON m.id = match_id WHERE s.player_id = a.player_id AND mode = 'ranked'))
  FROM team_applications a WHERE id IN (SELECT value FROM json_each(:approved) UNION SELECT value FROM json_each(:rejected))
instructions:
  - >-
    Decide the pending team applications from players whose main role is {{role}}. Approve those who have won at least half of all their ranked
    matches, have no team and are not blocked by me, and reject the rest of them. Then create a normal room "{{name}}" for {{day}} at 19:00 (90 minutes,
    10 seats, no minimum rating) and invite the players you approved.
  - >-
    We need {{role}} mains, so look up the full ranked history of each one with a pending application. A win rate of 50% or better gets them in, unless
    they are on my block list or in another team; reject the other {{role}} mains and leave other roles pending. Invite the newcomers to a new room
    called "{{name}}": normal mode, 19:00 on {{day}}, 90 minutes, capacity 10, any rating.
  - >-
    Scout our pending applicants who main {{role}}, and only those. Reject anyone with more ranked losses than ranked wins on record, anyone I have
    blocked and anyone who already has a team; approve the others. For those you approve, open a 90-minute normal room for 10 named "{{name}}", starting
    {{day}} 19:00 with no rating limit, and send each an invitation.
gold: |
  UPDATE team_applications SET status = 'approved' WHERE id IN (SELECT value FROM json_each(:approved));
  UPDATE team_applications SET status = 'rejected' WHERE id IN (SELECT value FROM json_each(:rejected));
  INSERT INTO team_members (player_id, team_id, rank, joined_on)
  SELECT player_id, team_id, 'trial', date('now') FROM team_applications WHERE id IN (SELECT value FROM json_each(:approved));
  UPDATE teams SET member_count = member_count + json_array_length(:approved) WHERE id = :team_id;
  INSERT INTO rooms (host_id, name, mode, starts_at, minutes, capacity, min_rating, member_count, created_at)
  VALUES (:me, :name, 'normal', :day || ' 19:00:00', 90, 10, 0, 1, datetime('now'));
  INSERT INTO room_members (room_id, player_id, joined_at) SELECT max(id), :me, datetime('now') FROM rooms;
  INSERT INTO invitations (room_id, player_id, sent_at, status) SELECT (SELECT max(id) FROM rooms), value, datetime('now'), 'pending' FROM json_each(:newcomers);
targets:
  team_applications: SELECT value FROM json_each(:approved) UNION SELECT value FROM json_each(:rejected)
  matches: SELECT DISTINCT id FROM match_players JOIN matches ON id = match_id WHERE mode = 'ranked' AND player_id IN (SELECT value FROM json_each(:newcomers))
clauses: [half, blocked, ranked, invite]
gather:
  blocks: all(list_blocks)
  applications: all(list_applications)
  applicants: |
    chunks(e.applications.filter(a => a.status === 'pending').map(a => a.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
  matches: |
    e.applicants.filter(x => x.main_role === p.role).flatMap(({player_id}) => all(list_matches, {player_id}).map(m => ({...m, player_id})))
act: |
  const applicants = index(e.applicants, 'player_id'), blocked = index(e.blocks, 'player_id');
  const played = group(e.matches.filter(m => miss('ranked') || m.mode === 'ranked'), 'player_id');
  const judged = e.applications.filter(a => a.status === 'pending' && applicants[a.player_id]?.main_role === p.role);
  const approved = judged.filter(({player_id: id}) => !applicants[id].team && (miss('blocked') || !blocked[id])
    && played[id] && 2 * played[id].filter(m => m.won).length >= played[id].length + miss('half'));
  for (const [decision, list] of [['approve', approved], ['reject', judged.filter(a => !approved.includes(a))]]) {
    for (const application_ids of chunks(list.map(a => a.application_id), 10)) review_applications({application_ids, decision});
  }
  const {room_id} = create_room({name: p.name, mode: 'normal', starts_at: `${p.day} 19:00`, minutes: 90, capacity: 10});
  if (!miss('invite')) for (const player_ids of chunks(approved.map(a => a.player_id), 5)) invite_players({room_id, player_ids});
