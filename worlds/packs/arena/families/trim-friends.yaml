summary: Cut the friends in each region down to a limit, lowest rating first, sparing teammates and one group.
capabilities: [full-retrieval, filtering, aggregation]
suite: core
count: 6
choices: SELECT owner_id AS me, g.id AS group_id, g.name AS circle, value AS most FROM friend_groups g, json_each('[18, 19, 20, 21, 22]')
decide:
  - |
    SELECT json_group_array(id) AS picked FROM (
      SELECT id, spared, count(*) FILTER (WHERE :miss <> 'counted' OR NOT spared) OVER (PARTITION BY region) - :most AS excess,
             row_number() OVER (PARTITION BY region, spared ORDER BY rating, unixepoch(since) * iif(:miss = 'tie', 1, -1)) AS place
      FROM (SELECT id, region, rating, since,
                   (:miss <> 'group' AND group_id IS :group_id)
                   OR (:miss <> 'team' AND id IN (SELECT player_id FROM teams JOIN team_members ON team_id = teams.id WHERE captain_id = :me)) AS spared
            FROM friendships JOIN players ON id = friend_id WHERE player_id = :me))
    WHERE NOT spared AND place <= excess
# Every region ends within the limit, so the instruction need not say what happens otherwise.
require: |
  SELECT json_array_length(:picked) >= 12 AND max(remaining) <= :most
  FROM (SELECT count(*) AS remaining FROM friendships JOIN players ON id = friend_id
        WHERE player_id = :me AND id NOT IN (SELECT value FROM json_each(:picked)) GROUP BY region)
ties: SELECT 1 FROM friendships JOIN players ON id = friend_id WHERE player_id = :me GROUP BY region, rating, since HAVING count(*) > 1
instructions:
  - >-
    I want at most {{most}} friends in any one region. Where I have more, unfriend the lowest rated (the newer friendship first on a tie)
    until {{most}} are left. Members of my team and of my "{{circle}}" group count towards the limit but must never be removed.
  - >-
    My friends list is too long. Bring each region that has over {{most}} of my friends down to exactly {{most}} in all. Keep everyone in my team or in
    the "{{circle}}" group; of the others, drop the lowest ratings first, and between equal ratings the one who became my friend later.
  - >-
    Count all my friends by region, and remove just enough that no region has more than {{most}}. The lowest rating goes first, and if ratings are
    level, the more recent friend. Pass over people I filed under "{{circle}}" and people in the team I captain, though they still take up places.
gold: |
  DELETE FROM friendships WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM friendships WHERE friend_id = :me AND player_id IN (SELECT value FROM json_each(:picked));
targets:
  friendships: SELECT :me, value FROM json_each(:picked)
  players: SELECT friend_id FROM friendships WHERE player_id = :me
clauses: [tie, group, team, counted]
gather:
  account: '[get_account()]'
  friends: all(list_friends)
  players: chunks(e.friends.map(f => f.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const players = index(e.players, 'player_id');
  const friends = e.friends.filter(f => players[f.player_id]).map(f => ({...f, ...players[f.player_id]}));
  const spared = f => (!miss('group') && f.friend_group === p.circle) || (!miss('team') && f.team === e.account[0]?.team);
  const picked = Object.values(group(friends, 'region')).flatMap(locals => {
    const removable = locals.filter(f => !spared(f))
      .sort((a, b) => a.rating - b.rating || (Date.parse(b.since) - Date.parse(a.since)) * (miss('tie') ? -1 : 1));
    return removable.slice(0, Math.max(0, (miss('counted') ? removable : locals).length - p.most));
  });
  for (const player_ids of chunks(picked.map(f => f.player_id), 10)) remove_friends({player_ids});
python:
  gather:
    account: '[get_account()]'
    friends: all_pages(list_friends)
    players: |
      [x for ids in chunks([f['player_id'] for f in e['friends']], 20) for x in get_players(player_ids=ids)['items']]
  act: |
    players = index(e['players'], 'player_id')
    newest_first = sorted(({**f, **players[f['player_id']]} for f in e['friends']), key=lambda f: f['since'], reverse=True)
    picked = []
    for region in group(newest_first, 'region').values():
        removable = [f for f in region if f['friend_group'] != p['circle'] and f['team'] != e['account'][0]['team']]
        picked += sorted(removable, key=lambda f: f['rating'])[:max(0, len(region) - p['most'])]
    for ids in chunks([f['player_id'] for f in picked], 10):
        remove_friends(player_ids=ids)
