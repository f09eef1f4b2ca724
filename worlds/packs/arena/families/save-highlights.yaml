summary: Add to the favourites the wins with a high enough score, except on one role's heroes.
capabilities: [filtering, boundary]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, r.value AS role, k.value AS ratio, l.value AS label
  FROM teams, json_each('["tank", "mage", "support"]') r, json_each('[2, 3]') k, json_each('["Highlights", "Montage", "Lo mejor"]') l
decide:
  - |
    SELECT json_group_array(m.id) AS picked FROM match_players s JOIN matches m ON m.id = s.match_id JOIN heroes h ON h.id = s.hero_id
    WHERE s.player_id = :me AND (:miss = 'won' OR s.side = m.winner) AND (:miss = 'role' OR h.role <> :role)
      AND s.kills + s.assists >= :ratio * s.deaths + (:miss = 'ratio')
require: SELECT count(*) >= 14 FROM json_each(:picked) WHERE value NOT IN (SELECT match_id FROM favourites WHERE player_id = :me)
leave_alone: SELECT match_id FROM favourites WHERE player_id = :me AND match_id IN (SELECT value FROM json_each(:picked))
instructions:
  - >-
    Add to my favourites, labelled "{{label}}", every match I won in which my kills plus assists were at least {{ratio}} times my deaths,
    unless I played a {{role}} hero. Matches that are already favourites keep their label.
  - >-
    I am making a video. From my whole history, favourite under "{{label}}" the wins with a KDA ((kills + assists) / deaths) of {{ratio}} or
    better. Skip games on {{role}} heroes, and do not touch existing favourites.
  - >-
    Find all my victories, in any mode, on heroes whose role is not {{role}}, where kills and assists together came to no less than {{ratio}} per
    death. Save the ones that are not in my favourites yet with the label "{{label}}".
gold: INSERT OR IGNORE INTO favourites (player_id, match_id, label, saved_at) SELECT :me, value, :label, datetime('now') FROM json_each(:picked)
targets:
  matches: SELECT value FROM json_each(:picked)
clauses: [ratio, won, role]
gather:
  heroes: 'all(list_heroes, {role: p.role})'
  matches: all(list_matches)
act: |
  const excluded = index(e.heroes, 'name');
  const picked = e.matches.filter(m => !m.favourite && (miss('won') || m.won) && (miss('role') || !excluded[m.hero])
    && m.kills + m.assists >= p.ratio * m.deaths + miss('ratio'));
  for (const add of chunks(picked.map(m => m.match_id), 10)) edit_favourites({add, label: p.label});
