- name: list_team_members
  description: List your team, you included, by name. Ranks rise from trial through member and officer to captain.
  page: |
    SELECT m.player_id, p.name, m.rank, m.joined_on FROM team_members m JOIN players p ON p.id = m.player_id
    WHERE m.team_id = (SELECT team_id FROM team_members WHERE player_id = :me) ORDER BY p.name, p.id
  page_size: 15
  shows: {team_members: [player_id]}

- name: list_team_points
  description: List the team points that each member earned in one finished week. Those who earned none are not listed.
  parameters:
    week_of: {type: string, description: "The week's Monday, YYYY-MM-DD."}
  required: [week_of]
  steps:
    - let: SELECT team_id FROM team_members WHERE player_id = :me
    - guard: SELECT 'Give week_of as the date of a Monday, such as 2026-05-11.' WHERE date(:week_of, 'weekday 1') IS NOT :week_of
  page: SELECT player_id, week_of, points FROM team_points WHERE team_id = :team_id AND week_of = :week_of ORDER BY points DESC, player_id
  page_size: 15

- name: manage_team_members
  description: As captain, give members of your team a rank, or remove them from the team. Rooms and friendships stay as they are.
  parameters:
    player_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 5, uniqueItems: true}
    action: {type: string, enum: [make_officer, make_member, make_trial, remove]}
  required: [player_ids, action]
  steps:
    - let: &my_team SELECT id AS team_id, capacity - member_count AS seats FROM teams WHERE captain_id = :me
    - guard: &only_captain SELECT 'Only a team''s captain can do this.' WHERE :team_id IS NULL
    - guard: |
        SELECT 'Player ' || value || ' is you or is not in your team: see list_team_members. Nothing changed.' FROM json_each(:player_ids)
        WHERE value = :me OR value NOT IN (SELECT player_id FROM team_members WHERE team_id = :team_id)
    - write: |
        DELETE FROM team_members WHERE :action = 'remove' AND player_id IN (SELECT value FROM json_each(:player_ids));
        UPDATE team_members SET rank = substr(:action, 6) WHERE player_id IN (SELECT value FROM json_each(:player_ids));
        UPDATE teams SET member_count = (SELECT count(*) FROM team_members WHERE team_id = :team_id) WHERE id = :team_id;
  row: &team_size SELECT member_count AS team_size, capacity AS team_capacity FROM teams WHERE id = :team_id

- name: list_applications
  description: List the applications to the team you captain, newest first. status is pending, approved or rejected.
  steps:
    - let: *my_team
    - guard: *only_captain
  page: |
    SELECT a.id AS application_id, a.player_id, p.name, a.message, a.applied_at, a.status
    FROM team_applications a JOIN players p ON p.id = a.player_id WHERE a.team_id = :team_id ORDER BY a.applied_at DESC, a.id
  shows: {team_applications: [application_id]}

- name: review_applications
  description: Approve or reject pending applications. This is final. Approved players join with the rank trial. Approval needs a free seat and an applicant who has no team.
  parameters:
    application_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10, uniqueItems: true}
    decision: {type: string, enum: [approve, reject]}
  required: [application_ids, decision]
  steps:
    - let: *my_team
    - guard: *only_captain
    - guard: |
        SELECT 'Application ' || value || problem || ' Nothing changed.' FROM (
          SELECT value, CASE WHEN team_id IS NOT :team_id THEN ' is not to your team: see list_applications.'
                             WHEN status <> 'pending' THEN ' is already ' || status || ': leave it out.'
                             WHEN :decision = 'approve' AND player_id IN (SELECT player_id FROM team_members)
                               THEN ' is from a player who is in another team, so it cannot be approved.' END AS problem
          FROM json_each(:application_ids) LEFT JOIN team_applications a ON a.id = value)
        WHERE problem IS NOT NULL
        UNION ALL
        SELECT 'Your team has ' || :seats || ' free seats. Nothing changed: approve fewer.'
        WHERE :decision = 'approve' AND json_array_length(:application_ids) > :seats
    - write: |
        UPDATE team_applications SET status = iif(:decision = 'approve', 'approved', 'rejected') WHERE id IN (SELECT value FROM json_each(:application_ids));
        INSERT INTO team_members (player_id, team_id, rank, joined_on)
        SELECT player_id, team_id, 'trial', date('now') FROM team_applications
        WHERE :decision = 'approve' AND id IN (SELECT value FROM json_each(:application_ids));
        UPDATE teams SET member_count = (SELECT count(*) FROM team_members WHERE team_id = :team_id) WHERE id = :team_id;
  row: *team_size
