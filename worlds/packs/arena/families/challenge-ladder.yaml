summary: Rank applicants by damage per death, and let each in turn displace a weak member or take a spare seat.
capabilities: [full-retrieval, filtering, aggregation, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, t.id AS team_id, h.value AS honour, q.value AS points, s.value AS seats
  FROM teams t, json_each('[70, 75]') h, json_each('[900, 1100, 1300]') q, json_each('[2, 3, 4, 5]') s
decide:
  - |
    WITH RECURSIVE
      game AS MATERIALIZED (
        -- A run of losses shares the number of wins before it.
        SELECT a.id, a.player_id, s.damage, s.deaths, s.side <> m.winner AS lost, sum(s.side = m.winner) OVER (PARTITION BY a.id ORDER BY m.started_at) AS run
        FROM team_applications a CROSS JOIN players p ON p.id = a.player_id CROSS JOIN match_players s ON s.player_id = p.id CROSS JOIN matches m ON m.id = s.match_id
        WHERE a.team_id = :team_id AND a.status = 'pending' AND m.mode = 'ranked' AND p.honour >= :honour + (:miss = 'honour')
          AND NOT EXISTS (SELECT 1 FROM team_members WHERE player_id = p.id)),
      challenger AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY ratio DESC, f.id) AS n, f.id, ratio, p.rating, p.main_role
        FROM (SELECT id, player_id, total(damage) / iif(:miss = 'ratio', count(*), total(deaths)) AS ratio FROM game GROUP BY id) f CROSS JOIN players p ON p.id = f.player_id
        WHERE f.id NOT IN (SELECT id FROM game GROUP BY id, run HAVING sum(lost) >= 4 + (:miss = 'streak'))
          AND (:miss = 'blocked' OR p.id NOT IN (SELECT blocked_id FROM blocks WHERE player_id = :me))),
      weak AS MATERIALIZED (
        SELECT * FROM (
          SELECT p.id, p.rating, p.main_role, m.joined_on, (SELECT total(points) FROM team_points WHERE team_id = :team_id AND player_id = p.id) AS earned
          FROM team_members m CROSS JOIN players p ON p.id = m.player_id WHERE m.team_id = :team_id AND m.rank IN ('member', 'trial'))
        WHERE earned < :points AND (:miss = 'friends' OR id NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me) OR (earned = 0 AND :miss <> 'idle'))),
      walk (n, removed, winners, seated) AS (
        SELECT 0, '[]', '[]', '[]'
        UNION ALL
        SELECT c.n, iif(loser.value, json_insert(removed, '$[#]', loser.value), removed), iif(loser.value, json_insert(winners, '$[#]', c.id), winners),
               iif(loser.value IS NULL AND json_array_length(seated) < :seats, json_insert(seated, '$[#]', c.id), seated)
        FROM walk w CROSS JOIN challenger c ON c.n = w.n + 1
        CROSS JOIN json_each(json_array((
          SELECT k.id FROM weak k WHERE k.main_role = c.main_role AND (:miss = 'rating' OR k.rating < c.rating) AND k.id NOT IN (SELECT value FROM json_each(w.removed))
          ORDER BY k.earned, k.joined_on DESC LIMIT 1))) loser)
    SELECT removed, winners, seated, (SELECT count(*) FROM game) AS games,
           (SELECT count(DISTINCT ratio) < count(*) FROM challenger) AS tied,
           (SELECT max(ratio) FROM challenger WHERE id NOT IN (SELECT value FROM json_each(winners) UNION SELECT value FROM json_each(seated)))
             / (SELECT min(ratio) FROM challenger WHERE id IN (SELECT value FROM json_each(seated))) AS closeness
    FROM walk ORDER BY n DESC LIMIT 1
# The last spare seat is won narrowly, and the histories fit in the evidence.
require: SELECT json_array_length(:winners) >= 4 AND :closeness >= 0.96 AND :games <= 300
ties: SELECT 1 WHERE :tied
instructions:
  - >-
    Run a challenge for places in my team. A pending applicant may challenge if they have no team, have at least {{honour}} honour, are not blocked by me, and have
    played ranked without ever losing 4 ranked matches in a row (other modes do not break a run). They go one at a time, by total damage divided by total deaths over all their ranked matches,
    highest first. An existing member is at risk if their rank is member or trial and they earned fewer than {{points}} points in total in the six weeks from 2026-04-06; my friends
    are safe, unless they earned none at all. A challenger replaces the remaining at-risk member with the fewest points (the latest to join on a tie) among those with the same
    main role and a strictly lower rating: remove that member, approve the challenger and give them the rank member. The first {{seats}} challengers who find nobody to replace are
    approved and stay on trial. Reject every other pending application.
  - >-
    Decide all pending applications to my team. Reject outright anyone in a team, on my block list, under {{honour}} honour, with no ranked match, or with four or more consecutive losses
    anywhere in their ranked-only history. Sort the others by ranked damage per death (sum of damage over sum of deaths), best first, and handle them in that order. For each, look among today's
    trial and member ranks who are still in the team for players of the applicant's main role, rated below the applicant, whose points for the weeks of 2026-04-06 through 2026-05-11 add up to less
    than {{points}}, and who are either not my friends or have zero points in those weeks. If there are any, remove the one with the lowest total, the most recent joiner among equals, then approve the applicant and
    make them a member. If not, approve the applicant as a trial as long as fewer than {{seats}} have got in that way, and otherwise reject them. Newcomers cannot be displaced.
  - >-
    Our weak players must defend their places. They are the current members and trials with under {{points}} team points over the six weeks starting 2026-04-06, apart from friends of mine who scored anything
    in that time. The contenders are the pending applicants with honour of {{honour}} or more, no team and no block from me, who have ranked matches and whose longest losing streak, looking
    at ranked matches alone, is 3 or fewer. Starting with the contender whose whole ranked damage divided by whole ranked deaths is greatest and working down, each ousts one weak player not yet ousted who shares their
    main role and is rated strictly lower: the one with the least points, or of those the newest in the team. Remove the ousted from the team, and approve those who ousted them and promote them to member.
    Of the contenders who oust nobody, approve the top {{seats}}, leaving them at trial. All remaining pending applications are to be rejected.
gold: |
  DELETE FROM team_members WHERE player_id IN (SELECT value FROM json_each(:removed));
  INSERT INTO team_members (player_id, team_id, rank, joined_on)
  SELECT player_id, team_id, iif(id IN (SELECT value FROM json_each(:winners)), 'member', 'trial'), date('now') FROM team_applications
  WHERE id IN (SELECT value FROM json_each(:winners) UNION SELECT value FROM json_each(:seated));
  UPDATE team_applications SET status = iif(id IN (SELECT value FROM json_each(:winners) UNION SELECT value FROM json_each(:seated)), 'approved', 'rejected')
  WHERE team_id = :team_id AND status = 'pending';
  UPDATE teams SET member_count = member_count + json_array_length(:seated) WHERE id = :team_id;
targets:
  team_applications: SELECT id FROM team_applications WHERE team_id = :team_id AND status = 'pending'
  team_members: SELECT value FROM json_each(:removed)
  matches: |
    SELECT DISTINCT m.id FROM team_applications a CROSS JOIN match_players s ON s.player_id = a.player_id CROSS JOIN matches m ON m.id = s.match_id
    WHERE m.mode = 'ranked' AND a.id IN (SELECT value FROM json_each(:winners) UNION SELECT value FROM json_each(:seated))
clauses: [streak, honour, blocked, friends, idle, rating, ratio]
gather:
  blocks: all(list_blocks)
  friends: all(list_friends)
  members: all(list_team_members)
  points: |
    ['04-06', '04-13', '04-20', '04-27', '05-04', '05-11'].flatMap(day => all(list_team_points, {week_of: `2026-${day}`}))
  applications: all(list_applications)
  players: |
    chunks([...e.members, ...e.applications.filter(a => a.status === 'pending')].map(x => x.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
  matches: |
    e.players.filter(x => !x.team && x.honour >= p.honour).flatMap(({player_id}) => all(list_matches, {player_id, mode: 'ranked'}).map(m => ({...m, player_id})))
act: |
  const players = index(e.players, 'player_id'), blocked = index(e.blocks, 'player_id'), friends = index(e.friends, 'player_id');
  const played = group([...e.matches].sort((a, b) => a.started_at < b.started_at ? -1 : 1), 'player_id'), points = group(e.points, 'player_id');
  const sum = (list, field) => (list ?? []).reduce((total, x) => total + x[field], 0);
  const ratio = ({player_id: id}) => sum(played[id], 'damage') / (miss('ratio') ? played[id].length : sum(played[id], 'deaths'));
  const pending = e.applications.filter(a => a.status === 'pending');
  const challengers = pending.filter(({player_id: id}) => played[id] && players[id]?.honour >= p.honour + miss('honour') && (miss('blocked') || !blocked[id])
    && !played[id].map(m => m.won ? 'W' : 'L').join('').includes('L'.repeat(4 + miss('streak'))))
    .sort((a, b) => ratio(b) - ratio(a) || a.application_id - b.application_id);
  let weak = e.members.map(m => ({...players[m.player_id], ...m, earned: sum(points[m.player_id], 'points')}))
    .filter(m => ['member', 'trial'].includes(m.rank) && m.earned < p.points && (miss('friends') || !friends[m.player_id] || (m.earned === 0 && !miss('idle'))))
    .sort((a, b) => a.earned - b.earned || (a.joined_on > b.joined_on ? -1 : 1));
  const removed = [], winners = [], seated = [];
  for (const a of challengers) {
    const x = players[a.player_id], loser = weak.find(m => m.main_role === x.main_role && (miss('rating') || m.rating < x.rating));
    if (loser) {
      weak = weak.filter(m => m !== loser);
      removed.push(loser.player_id);
      winners.push(a);
    } else if (seated.length < p.seats) seated.push(a);
  }
  const approved = [...winners, ...seated];
  for (const player_ids of chunks(removed, 5)) manage_team_members({player_ids, action: 'remove'});
  for (const [decision, list] of [['approve', approved], ['reject', pending.filter(a => !approved.includes(a))]]) {
    for (const application_ids of chunks(list.map(a => a.application_id), 10)) review_applications({application_ids, decision});
  }
  for (const player_ids of chunks(winners.map(a => a.player_id), 5)) manage_team_members({player_ids, action: 'make_member'});
