summary: Report the allies who left matches early, and block those who did it repeatedly.
capabilities: [full-retrieval, aggregation, cascade]
suite: core
count: 6
choices: SELECT captain_id AS me, date('2026-04-12', value || ' days') AS since FROM teams, json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]')
decide:
  - |
    SELECT json_group_array(json_array(m.id, s.player_id)) AS exits
    FROM match_players mine CROSS JOIN matches m ON m.id = mine.match_id CROSS JOIN match_players s ON s.match_id = m.id
    WHERE mine.player_id = :me AND m.started_at >= :since AND s.left_early
      AND (:miss = 'mode' OR m.mode <> 'brawl') AND (:miss = 'side' OR s.side = mine.side)
  - |
    SELECT json_group_array(who) AS repeaters FROM (SELECT value ->> 1 AS who FROM json_each(:exits) GROUP BY 1 HAVING count(*) >= 2 + (:miss = 'twice'))
    WHERE who NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me)
leave_alone: SELECT 1 FROM json_each(:exits) JOIN reports ON reporter_id = :me AND match_id = value ->> 0 AND player_id = value ->> 1
instructions:
  - >-
    In my ranked and normal matches that started on or after {{since}}, report as a leaver every player on my side who left
    early, for each match where I have not reported them yet. Then block, as leavers, those who left me in two or more of these
    matches, counting ones reported before, unless they are my friends or already blocked.
  - >-
    I am tired of allies quitting. Check my matches from {{since}} on (that day included), ignoring brawls. Each time an ally
    left early there should be a leaver report from me, friend or not, so file the missing ones. Anyone who did it at least twice
    in those matches, whenever I reported it, also gets blocked with the reason leaver, except friends and people I have blocked already.
  - >-
    Take every non-brawl match of mine since the start of {{since}} and find the early leavers on my own side. Report each one
    for each such match with the reason leaver, skipping reports I already made. If a player has more than one such exit, reported
    earlier or not, and is neither a friend nor on my block list, block them for the same reason.
gold: |
  INSERT OR IGNORE INTO reports (reporter_id, match_id, player_id, reason, filed_at)
  SELECT :me, value ->> 0, value ->> 1, 'leaver', datetime('now') FROM json_each(:exits);
  INSERT OR IGNORE INTO blocks (player_id, blocked_id, reason, blocked_on) SELECT :me, value, 'leaver', date('now') FROM json_each(:repeaters);
targets:
  match_players: SELECT value ->> 0, value ->> 1 FROM json_each(:exits)
clauses: [mode, side, twice]
gather:
  account: '[get_account()]'
  friends: all(list_friends)
  blocks: all(list_blocks)
  matches: |
    all(list_matches).filter(m => Date.parse(m.started_at.slice(0, 10)) >= Date.parse(p.since) - 86400000)
      .map(m => get_match({match_id: m.match_id}))
act: |
  const me = e.account[0]?.player_id;
  const exits = e.matches.filter(m => m.started_at >= p.since && (miss('mode') || m.mode !== 'brawl')).flatMap(m => {
    const side = m.players.find(x => x.player_id === me)?.side;
    return m.players.filter(x => x.left_early && (miss('side') || x.side === side)).map(x => ({...x, match_id: m.match_id}));
  });
  for (const {match_id, player_id, reported} of exits) if (!reported) report_player({match_id, player_id, reason: 'leaver'});
  const exempt = index([...e.friends, ...e.blocks], 'player_id');
  const repeaters = Object.values(group(exits, 'player_id')).filter(x => x.length >= 2 + miss('twice')).map(x => x[0].player_id);
  for (const block of chunks(repeaters.filter(id => !exempt[id]), 10)) edit_blocks({block, reason: 'leaver'});
