summary: Promote and demote team members by their points over several weeks.
capabilities: [aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, t.id AS team_id, date('2026-03-30', (7 * w.value) || ' days') AS first, date('2026-04-20', (7 * w.value) || ' days') AS last,
         700 + 50 * h.value AS high, 500 + 50 * l.value AS low
  FROM teams t, json_each('[1, 2, 3]') w, json_each('[1, 2, 3]') h, json_each('[1, 2, 3]') l
decide:
  - |
    SELECT json_group_array(json_array(player_id, new)) AS moves FROM (
      SELECT player_id,
             CASE WHEN total >= :high + (:miss = 'high') THEN CASE rank WHEN 'trial' THEN 'member' WHEN 'member' THEN 'officer' END
                  WHEN coalesce(total, iif(:miss = 'absent', NULL, 0)) < :low + (:miss = 'low')
                    THEN CASE rank WHEN 'officer' THEN 'member' WHEN 'member' THEN 'trial' END END AS new
      FROM (SELECT player_id, rank, (SELECT sum(points) FROM team_points WHERE team_id = :team_id AND player_id = m.player_id
                                     AND week_of BETWEEN :first AND :last AND (:miss <> 'weeks' OR week_of < :last)) AS total
            FROM team_members m WHERE team_id = :team_id))
    WHERE new IS NOT NULL
instructions:
  - >-
    Add up each team member's points over four weeks, from the week of {{first}} through the week of {{last}}. With {{high}} or more they go up
    one rank, to officer at most. With fewer than {{low}}, even none, they go down one rank, to trial at the lowest. My own rank stays.
  - >-
    Do our rank review on total team points from the week of {{first}} to the week of {{last}}, both included. At least {{high}}: trials become
    members and members become officers. Under {{low}} (no points counts as zero): officers become members and members become trials. Nobody moves twice or leaves the team.
  - >-
    Going by the sum of team points in the weeks of {{first}} to {{last}} inclusive, promote by one step every trial or member who reached {{high}},
    and demote by one step every member or officer who did not reach {{low}}. Everyone else keeps their rank.
gold: UPDATE team_members SET rank = value ->> 1 FROM json_each(:moves) WHERE player_id = value ->> 0
targets:
  team_members: SELECT value ->> 0 FROM json_each(:moves)
clauses: [high, low, absent, weeks]
gather:
  members: all(list_team_members)
  points: |
    [0, 1, 2, 3].flatMap(w => all(list_team_points, {week_of: new Date(Date.parse(p.first) + w * 7 * 86400000).toISOString().slice(0, 10)}))
act: |
  const earned = group(e.points.filter(x => !miss('weeks') || x.week_of < p.last), 'player_id');
  const moves = e.members.filter(m => !miss('absent') || earned[m.player_id]).map(({player_id, rank}) => {
    const total = (earned[player_id] ?? []).reduce((sum, x) => sum + x.points, 0);
    const steps = total >= p.high + miss('high') ? {trial: 'member', member: 'officer'} : total < p.low + miss('low') ? {officer: 'member', member: 'trial'} : {};
    return {player_id, to: steps[rank]};
  });
  for (const [to, people] of Object.entries(group(moves.filter(m => m.to), 'to'))) {
    for (const player_ids of chunks(people.map(m => m.player_id), 5)) manage_team_members({player_ids, action: `make_${to}`});
  }
