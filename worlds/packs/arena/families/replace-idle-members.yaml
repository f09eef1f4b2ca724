summary: Remove low scorers from the team and from hosted rooms, then fill the team from the waiting list.
capabilities: [full-retrieval, aggregation, step-dependency, cascade]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, t.id AS team_id, '2026-04-27' AS first, 250 + 50 * l.value AS least, 1100 + 100 * r.value AS rating
  FROM teams t, json_each('[1, 2, 3, 4]') l, json_each('[1, 2, 3]') r
decide:
  - |
    SELECT json_group_array(player_id) AS idle FROM team_members m
    WHERE team_id = :team_id AND rank <> 'captain' AND (:miss = 'officers' OR rank <> 'officer')
      AND (SELECT total(points) FROM team_points WHERE team_id = :team_id AND player_id = m.player_id AND week_of >= :first) < :least + (:miss = 'least')
  - SELECT capacity - member_count + iif(:miss = 'freed', 0, json_array_length(:idle)) AS seats FROM teams WHERE id = :team_id
  - |
    SELECT json_group_array(id) AS approved FROM (
      SELECT a.id FROM team_applications a JOIN players p ON p.id = a.player_id
      WHERE a.team_id = :team_id AND a.status = 'pending' AND (:miss = 'rating' OR p.rating >= :rating) AND p.id NOT IN (SELECT player_id FROM team_members)
      ORDER BY a.applied_at LIMIT :seats)
require: SELECT json_array_length(:idle) BETWEEN 4 AND 12 AND json_array_length(:approved) = :seats
ties: SELECT applied_at FROM team_applications WHERE team_id = :team_id GROUP BY applied_at HAVING count(*) > 1
leave_alone: |
  SELECT a.id FROM team_applications a JOIN team_members USING (player_id) JOIN players p ON p.id = player_id
  WHERE a.team_id = :team_id AND status = 'pending' AND rating >= :rating
    AND applied_at < (SELECT max(applied_at) FROM team_applications WHERE id IN (SELECT value FROM json_each(:approved)))
instructions:
  - >-
    Remove from my team everyone of rank trial or member who earned fewer than {{least}} points in total over the three weeks starting {{first}}.
    Take them out of the rooms I host as well, pending invitations included. Then fill the team to capacity from the pending applications, oldest
    first, approving every applicant rated {{rating}} or more who has no team, whoever they are. Other applications stay pending.
  - >-
    Make room for new blood. Apart from me and the officers, whoever has under {{least}} team points, summed over the week of {{first}} and the two
    after it, leaves the team and loses any seat or pending invitation in rooms I host. After that, approve pending applications in the order they came
    in until the team is full. The only ones to pass over are players in another team or rated below {{rating}}. Do not reject anyone.
  - >-
    First kick the trials and ordinary members who did not reach {{least}} points across the three weeks from {{first}} on, both from the team and from
    my hosted rooms (withdraw their unanswered invitations too). Then give every free team seat to the longest-waiting pending applicants. The sole
    conditions are a rating of at least {{rating}} and not being in a team. Leave the remaining applications as they are.
gold: |
  DELETE FROM team_members WHERE player_id IN (SELECT value FROM json_each(:idle));
  DELETE FROM room_members WHERE :miss <> 'rooms' AND room_id IN (SELECT id FROM rooms WHERE host_id = :me) AND player_id IN (SELECT value FROM json_each(:idle));
  DELETE FROM invitations
  WHERE :miss <> 'rooms' AND status = 'pending' AND room_id IN (SELECT id FROM rooms WHERE host_id = :me) AND player_id IN (SELECT value FROM json_each(:idle));
  UPDATE rooms SET member_count = (SELECT count(*) FROM room_members WHERE room_id = rooms.id) WHERE host_id = :me;
  UPDATE team_applications SET status = 'approved' WHERE id IN (SELECT value FROM json_each(:approved));
  INSERT INTO team_members (player_id, team_id, rank, joined_on)
  SELECT player_id, team_id, 'trial', date('now') FROM team_applications WHERE id IN (SELECT value FROM json_each(:approved));
  UPDATE teams SET member_count = (SELECT count(*) FROM team_members WHERE team_id = :team_id) WHERE id = :team_id;
targets:
  team_members: SELECT value FROM json_each(:idle)
  team_applications: SELECT value FROM json_each(:approved)
  room_members: SELECT room_id, player_id FROM rooms JOIN room_members ON room_id = id WHERE host_id = :me AND player_id IN (SELECT value FROM json_each(:idle))
clauses: [least, officers, rooms, freed, rating]
gather:
  account: '[get_account()]'
  members: all(list_team_members)
  rooms: |
    all(list_rooms).filter(r => r.hosting).map(r => get_room({room_id: r.room_id}))
  applications: all(list_applications)
  applicants: chunks(e.applications.map(a => a.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
  points: |
    [0, 1, 2].flatMap(w => all(list_team_points, {week_of: new Date(Date.parse(p.first) + w * 7 * 86400000).toISOString().slice(0, 10)}))
act: |
  const earned = group(e.points, 'player_id'), applicants = index(e.applicants, 'player_id');
  const idle = e.members.filter(m => m.rank !== 'captain' && (miss('officers') || m.rank !== 'officer')
    && (earned[m.player_id] ?? []).reduce((sum, x) => sum + x.points, 0) < p.least + miss('least')).map(m => m.player_id);
  for (const player_ids of chunks(idle, 5)) manage_team_members({player_ids, action: 'remove'});
  for (const {room_id, members, invitations} of miss('rooms') ? [] : e.rooms) {
    for (const {player_id} of [...members, ...invitations.filter(i => i.status === 'pending')]) {
      if (idle.includes(player_id)) remove_from_room({room_id, player_id});
    }
  }
  const seats = e.account[0]?.team_capacity - e.account[0]?.team_size + (miss('freed') ? 0 : idle.length);
  const approved = e.applications.filter(a => a.status === 'pending' && applicants[a.player_id]?.team === null
    && (miss('rating') || applicants[a.player_id].rating >= p.rating)).sort((a, b) => a.applied_at < b.applied_at ? -1 : 1).slice(0, seats);
  for (const application_ids of chunks(approved.map(a => a.application_id), 10)) review_applications({application_ids, decision: 'approve'});
