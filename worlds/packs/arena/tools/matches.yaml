- name: list_matches
  description: List your whole match history, or any player's, newest first, with that player's result. favourite is your label if the match is in your favourites, else null.
  parameters:
    player_id: {type: integer, description: Omit for yourself.}
    mode: {type: string, enum: [ranked, normal, brawl]}
  steps:
    - guard: SELECT 'No player ' || :player_id || '. Omit player_id for yourself.' WHERE :player_id NOT IN (SELECT id FROM players)
  page: |
    SELECT m.id AS match_id, m.mode, m.started_at, h.name AS hero, s.side = m.winner AS "won:bool", s.kills, s.deaths, s.assists, s.damage,
           s.minions, f.label AS favourite
    FROM match_players s JOIN matches m ON m.id = s.match_id JOIN heroes h ON h.id = s.hero_id
    LEFT JOIN favourites f ON f.player_id = :me AND f.match_id = m.id
    WHERE s.player_id = coalesce(:player_id, :me) AND m.mode = coalesce(:mode, m.mode) ORDER BY m.started_at DESC, m.id
  shows: {matches: [match_id]}

- name: get_match
  description: Get a match with its ten players, each {player_id, name, side, hero, left_early, reported}. reported is true if you reported them for this match.
  parameters:
    match_id: {type: integer}
  required: [match_id]
  steps:
    - guard: SELECT 'No match ' || :match_id || '. Find ids with list_matches.' WHERE :match_id NOT IN (SELECT id FROM matches)
  row: |
    SELECT id AS match_id, mode, started_at, seconds, winner,
           (SELECT json_group_array(json_object('player_id', p.id, 'name', p.name, 'side', s.side, 'hero', h.name,
                                                'left_early', json(iif(s.left_early, 'true', 'false')),
                                                'reported', json(iif(r.reason IS NULL, 'false', 'true'))) ORDER BY s.side, p.name)
            FROM match_players s JOIN players p ON p.id = s.player_id JOIN heroes h ON h.id = s.hero_id
            LEFT JOIN reports r ON r.reporter_id = :me AND r.match_id = s.match_id AND r.player_id = p.id
            WHERE s.match_id = :match_id) AS "players:json"
    FROM matches WHERE id = :match_id
  shows: {matches: [match_id], match_players: [match_id, players.player_id]}

- name: edit_favourites
  description: Add matches you played to your favourites under a label, or remove them. Adding one that is already there changes nothing.
  parameters:
    add: {type: array, items: {type: integer}, maxItems: 10, uniqueItems: true, default: []}
    remove: {type: array, items: {type: integer}, maxItems: 10, uniqueItems: true, default: []}
    label: {type: string, minLength: 1, maxLength: 40, description: Needed with add.}
  steps:
    - guard: |
        SELECT 'Give a label for the matches to add.' WHERE json_array_length(:add) AND :label IS NULL
        UNION ALL
        SELECT 'You played no match ' || value || ': see list_matches. Nothing changed.' FROM json_each(:add)
        WHERE value NOT IN (SELECT match_id FROM match_players WHERE player_id = :me)
        UNION ALL
        SELECT 'Match ' || value || ' is not in your favourites: leave it out. Nothing changed.' FROM json_each(:remove)
        WHERE value NOT IN (SELECT match_id FROM favourites WHERE player_id = :me)
    - write: |
        DELETE FROM favourites WHERE player_id = :me AND match_id IN (SELECT value FROM json_each(:remove));
        INSERT OR IGNORE INTO favourites (player_id, match_id, label, saved_at) SELECT :me, value, :label, datetime('now') FROM json_each(:add);
  row: SELECT count(*) AS favourites FROM favourites WHERE player_id = :me

- name: report_player
  description: Report a player for a match you both played. It can be done once for each player and match, and not undone.
  parameters:
    match_id: {type: integer}
    player_id: {type: integer}
    reason: {type: string, enum: [toxic, leaver, cheating]}
  required: [match_id, player_id, reason]
  steps:
    - guard: |
        SELECT 'You can report only another player of a match you played: see get_match.'
        WHERE (SELECT count(*) FROM match_players WHERE match_id = :match_id AND player_id IN (:me, :player_id)) < 2
        UNION ALL
        SELECT 'You already reported this player for this match.' FROM reports WHERE reporter_id = :me AND match_id = :match_id AND player_id = :player_id
    - write: INSERT INTO reports (reporter_id, match_id, player_id, reason, filed_at) VALUES (:me, :match_id, :player_id, :reason, datetime('now'))
  row: SELECT :match_id AS match_id, :player_id AS reported_player_id
