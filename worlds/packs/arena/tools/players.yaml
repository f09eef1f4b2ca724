- name: get_account
  description: Get your own id, gold, team and friend groups (each {group_id, name}). team_size counts you too.
  row: |
    SELECT p.id AS player_id, p.name, w.gold, t.name AS team, t.member_count AS team_size, t.capacity AS team_capacity,
           (SELECT json_group_array(json_object('group_id', id, 'name', name) ORDER BY name) FROM friend_groups WHERE owner_id = :me) AS "friend_groups:json"
    FROM players p JOIN wallets w ON w.player_id = p.id LEFT JOIN team_members m ON m.player_id = p.id LEFT JOIN teams t ON t.id = m.team_id
    WHERE p.id = :me
  shows: {wallets: [player_id], friend_groups: [friend_groups.group_id]}

- name: get_players
  description: Get players' profiles. team is a team's name, or null.
  parameters:
    player_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 20}
  required: [player_ids]
  steps:
    - guard: SELECT 'No player ' || value || '. Call again without that id.' FROM json_each(:player_ids) WHERE value NOT IN (SELECT id FROM players)
  rows: |
    SELECT p.id AS player_id, p.name, p.region, p.level, p.rating, p.main_role, p.honour, p.last_seen_on, t.name AS team
    FROM players p LEFT JOIN team_members m ON m.player_id = p.id LEFT JOIN teams t ON t.id = m.team_id
    WHERE p.id IN (SELECT value FROM json_each(:player_ids)) ORDER BY p.id
  shows: {players: [player_id]}

- name: list_blocks
  description: List the players you have blocked, newest first.
  page: |
    SELECT b.blocked_id AS player_id, p.name, b.reason, b.blocked_on FROM blocks b JOIN players p ON p.id = b.blocked_id
    WHERE b.player_id = :me ORDER BY b.blocked_on DESC, p.id
  shows: {blocks: [me, player_id]}

- name: edit_blocks
  description: Block or unblock players. Blocking needs a reason, and a friend must be removed first. It leaves requests, invitations and rooms as they are.
  parameters:
    block: {type: array, items: {type: integer}, maxItems: 10, uniqueItems: true, default: []}
    unblock: {type: array, items: {type: integer}, maxItems: 10, uniqueItems: true, default: []}
    reason: {type: string, enum: [spam, toxic, leaver, cheating, personal]}
  steps:
    - guard: |
        SELECT 'Give a reason for blocking.' WHERE json_array_length(:block) AND :reason IS NULL
        UNION ALL
        SELECT 'Player ' || value || problem || ' Nothing changed.' FROM (
          SELECT value, CASE WHEN value = :me OR value NOT IN (SELECT id FROM players) THEN ' is you or does not exist.'
                             WHEN value IN (SELECT blocked_id FROM blocks WHERE player_id = :me) THEN ' is already blocked: leave that id out.'
                             WHEN value IN (SELECT friend_id FROM friendships WHERE player_id = :me) THEN ' is your friend: call remove_friends first.'
                        END AS problem FROM json_each(:block)
          UNION ALL
          SELECT value, ' is not blocked: see list_blocks.' FROM json_each(:unblock) WHERE value NOT IN (SELECT blocked_id FROM blocks WHERE player_id = :me))
        WHERE problem IS NOT NULL
    - write: |
        DELETE FROM blocks WHERE player_id = :me AND blocked_id IN (SELECT value FROM json_each(:unblock));
        INSERT INTO blocks (player_id, blocked_id, reason, blocked_on) SELECT :me, value, :reason, date('now') FROM json_each(:block);
  row: SELECT json_array_length(:block) AS blocked, json_array_length(:unblock) AS unblocked
