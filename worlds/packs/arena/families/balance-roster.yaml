summary: Approve the best applicants until each role has its quota, and reject the rest.
capabilities: [filtering, aggregation, boundary]
suite: core
count: 6
choices: SELECT captain_id AS me, t.id AS team_id, q.value AS quota, 60 + 5 * h.value AS honour FROM teams t, json_each('[7, 8]') q, json_each('[1, 2, 3, 4]') h
decide:
  - |
    SELECT json_group_array(id) AS approved FROM (
      SELECT a.id, p.main_role, row_number() OVER (PARTITION BY p.main_role ORDER BY iif(:miss = 'rating', 0, p.rating) DESC, a.applied_at) AS place
      FROM team_applications a JOIN players p ON p.id = a.player_id
      WHERE a.team_id = :team_id AND a.status = 'pending' AND p.honour >= :honour + (:miss = 'honour')
        AND p.id NOT IN (SELECT player_id FROM team_members)
        AND (:miss = 'blocked' OR p.id NOT IN (SELECT blocked_id FROM blocks WHERE player_id = :me))) applicant
    WHERE place <= :quota - (SELECT count(*) FROM team_members JOIN players ON id = player_id
                             WHERE team_id = :team_id AND main_role = applicant.main_role AND (:miss <> 'captain' OR id <> :me))
require: SELECT json_array_length(:approved) BETWEEN 5 AND capacity - member_count FROM teams WHERE id = :team_id
ties: SELECT applied_at FROM team_applications WHERE team_id = :team_id GROUP BY applied_at HAVING count(*) > 1
instructions:
  - >-
    I want {{quota}} players of each main role in my team, counting me. For each role that is short, approve pending applicants with that
    main role, highest rating first (earlier application on a tie), until it has {{quota}} or they run out. Only applicants with at least
    {{honour}} honour who have no team and are not on my block list qualify. Reject every other pending application, and remove nobody.
  - >-
    Close our recruitment round. Anyone I blocked, anyone already in a team and anyone with honour under {{honour}} is out. From the other
    pending applicants, top each main role up to {{quota}} team members (I count too) as far as you can, preferring higher ratings and then
    older applications. Roles already at or over that get no one. Whatever is still pending afterwards gets rejected.
  - >-
    Count my team's members, me included, by main role. Where a role has fewer than {{quota}}, fill as much of the gap as possible with the
    best-rated pending applicants who main it, have {{honour}} or more honour, are teamless and are not blocked by me; if ratings tie, take
    who applied first. Then reject all remaining pending applications. Current members all stay.
gold: |
  UPDATE team_applications SET status = iif(id IN (SELECT value FROM json_each(:approved)), 'approved', 'rejected') WHERE team_id = :team_id AND status = 'pending';
  INSERT INTO team_members (player_id, team_id, rank, joined_on)
  SELECT player_id, team_id, 'trial', date('now') FROM team_applications WHERE id IN (SELECT value FROM json_each(:approved));
  UPDATE teams SET member_count = member_count + json_array_length(:approved) WHERE id = :team_id;
targets:
  team_applications: SELECT id FROM team_applications WHERE team_id = :team_id AND status = 'pending'
  players: SELECT player_id FROM team_members WHERE team_id = :team_id UNION SELECT player_id FROM team_applications WHERE id IN (SELECT value FROM json_each(:approved))
clauses: [blocked, honour, captain, rating]
gather:
  blocks: all(list_blocks)
  members: all(list_team_members)
  applications: all(list_applications)
  players: chunks(unique([...e.members, ...e.applications].map(x => x.player_id)), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const players = index(e.players, 'player_id'), blocked = index(e.blocks, 'player_id');
  const roster = e.members.filter(m => !miss('captain') || m.rank !== 'captain').map(m => players[m.player_id]?.main_role);
  const rating = a => miss('rating') ? 0 : players[a.player_id]?.rating ?? 0, decisions = {approve: [], reject: []};
  for (const a of e.applications.filter(a => a.status === 'pending').sort((a, b) => rating(b) - rating(a) || (a.applied_at < b.applied_at ? -1 : 1))) {
    const who = players[a.player_id];
    const wanted = who && !who.team && who.honour >= p.honour + miss('honour') && (miss('blocked') || !blocked[a.player_id])
      && roster.filter(role => role === who.main_role).length < p.quota;
    decisions[wanted ? 'approve' : 'reject'].push(a.application_id);
    if (wanted) roster.push(who.main_role);
  }
  for (const [decision, ids] of Object.entries(decisions)) for (const application_ids of chunks(ids, 10)) review_applications({application_ids, decision});
