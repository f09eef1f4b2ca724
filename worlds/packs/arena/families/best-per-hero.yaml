summary: Make the favourites exactly the best match on each hero played more than once.
capabilities: [full-retrieval, aggregation]
suite: core
count: 6
choices: SELECT captain_id AS me, value AS label FROM teams, json_each('["Personal best", "Record", "Bestleistung"]')
decide:
  - |
    SELECT json_group_array(match_id) AS best FROM (
      SELECT match_id, max(iif(:miss = 'damage', -damage, damage)) FROM match_players WHERE player_id = :me
      GROUP BY hero_id HAVING count(*) >= CASE :miss WHEN 'once' THEN 1 WHEN 'twice' THEN 3 ELSE 2 END)
ties: SELECT hero_id FROM match_players WHERE player_id = :me GROUP BY hero_id, damage HAVING count(*) > 1
leave_alone: SELECT match_id FROM favourites WHERE player_id = :me AND match_id IN (SELECT value FROM json_each(:best))
instructions:
  - >-
    For each hero I have played at least twice, find the match in which I dealt the most damage with it. My favourites should be exactly those
    matches: add the missing ones with the label "{{label}}", keep those already there as they are, and remove all others.
  - >-
    Rebuild my favourite matches as one per hero: my highest-damage game on it, won or lost, in any mode. Heroes I played only once get none. Label
    new entries "{{label}}", leave the label of any that is already a favourite, and take everything else out.
  - >-
    I only want my damage records in my favourites: the top match for every hero with two or more games in my history. Drop each favourite that is not such
    a record, and save the records not yet there as "{{label}}". Do not relabel the ones that stay.
gold: |
  DELETE FROM favourites WHERE :miss <> 'remove' AND player_id = :me AND match_id NOT IN (SELECT value FROM json_each(:best));
  INSERT OR IGNORE INTO favourites (player_id, match_id, label, saved_at) SELECT :me, value, :label, datetime('now') FROM json_each(:best);
targets:
  matches: SELECT match_id FROM match_players WHERE player_id = :me
clauses: [once, twice, damage, remove]
gather:
  matches: all(list_matches)
act: |
  const best = Object.values(group(e.matches, 'hero')).filter(games => games.length >= 2 - miss('once') + miss('twice'))
    .map(games => games.sort((a, b) => (b.damage - a.damage) * (miss('damage') ? -1 : 1))[0]);
  for (const add of chunks(best.filter(m => !m.favourite).map(m => m.match_id), 10)) edit_favourites({add, label: p.label});
  const others = e.matches.filter(m => !miss('remove') && m.favourite && !best.includes(m));
  for (const remove of chunks(others.map(m => m.match_id), 10)) edit_favourites({remove});
