summary: Create two friend groups, and sort the ungrouped friends into them by rating.
capabilities: [step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, 1850 + 50 * h.value AS high, 1200 + 50 * l.value AS low, n.value ->> 0 AS strong, n.value ->> 1 AS weak
  FROM teams, json_each('[1, 2, 3, 4]') h, json_each('[1, 2, 3, 4]') l,
       json_each('[["Carries", "Rookies"], ["Mentors", "Students"], ["Los cracks", "Cantera"]]') n
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE rating >= :high + (:miss = 'high')) AS above,
           json_group_array(id) FILTER (WHERE rating < :low + (:miss = 'low')) AS below
    FROM friendships JOIN players ON id = friend_id WHERE player_id = :me AND (:miss = 'ungrouped' OR group_id IS NULL)
leave_alone: SELECT id FROM friendships JOIN players ON id = friend_id WHERE player_id = :me AND group_id AND rating >= :high
instructions:
  - >-
    Create two friend groups, "{{strong}}" and "{{weak}}". Of my friends who are in no group yet, put those rated
    {{high}} or higher in the first and those rated below {{low}} in the second. Do not move anyone else.
  - >-
    I want a new group "{{weak}}" for friends with a rating under {{low}}, and a new group "{{strong}}" for friends with
    at least {{high}}. Set them up and fill them, but whoever is already in one of my groups stays there.
  - >-
    Sort my ungrouped friends by rating: {{high}} and up go into a new group called "{{strong}}", anything less than
    {{low}} into a new group called "{{weak}}". The ones in between, and friends who already have a group, stay as they are.
gold: |
  INSERT INTO friend_groups (owner_id, name) VALUES (:me, :strong), (:me, :weak);
  UPDATE friendships SET group_id = (SELECT id FROM friend_groups WHERE owner_id = :me AND name = :strong)
  WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:above));
  UPDATE friendships SET group_id = (SELECT id FROM friend_groups WHERE owner_id = :me AND name = :weak)
  WHERE player_id = :me AND friend_id IN (SELECT value FROM json_each(:below));
targets:
  players: SELECT value FROM json_each(:above) UNION SELECT value FROM json_each(:below)
clauses: [high, low, ungrouped]
gather:
  friends: all(list_friends)
  players: chunks(e.friends.map(f => f.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const friends = index(e.friends, 'player_id');
  const loose = e.players.filter(x => miss('ungrouped') || !friends[x.player_id]?.friend_group);
  for (const [name, fits] of [[p.strong, r => r >= p.high + miss('high')], [p.weak, r => r < p.low + miss('low')]]) {
    const {group_id} = create_friend_group({name});
    for (const player_ids of chunks(loose.filter(x => fits(x.rating)).map(x => x.player_id), 10)) move_friends({player_ids, group_id});
  }
python:
  gather:
    friends: all_pages(list_friends)
    players: |
      [x for ids in chunks([f['player_id'] for f in e['friends']], 20) for x in get_players(player_ids=ids)['items']]
  act: |
    rating = {x['player_id']: x['rating'] for x in e['players']}
    loose = [f['player_id'] for f in e['friends'] if f['friend_group'] is None]
    for name, people in ((p['strong'], [i for i in loose if rating[i] >= p['high']]), (p['weak'], [i for i in loose if rating[i] < p['low']])):
        group_id = create_friend_group(name=name)['group_id']
        for ids in chunks(people, 10):
            move_friends(player_ids=ids, group_id=group_id)
