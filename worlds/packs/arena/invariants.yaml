# These run after every task, so each stays cheap.
- name: a balance is the sum of its ledger
  sql: SELECT player_id FROM wallets w WHERE gold <> (SELECT sum(amount) FROM ledger WHERE player_id = w.player_id)
- name: a room's members are counted, fit, and include the host
  sql: |
    SELECT id FROM rooms r
    WHERE member_count > capacity OR created_at > starts_at
       OR (member_count, 1, created_at) <> (SELECT count(*), max(player_id = r.host_id), min(joined_at) FROM room_members WHERE room_id = r.id)
- name: an invitation is accepted exactly when its player is in the room
  sql: |
    SELECT room_id, player_id FROM invitations i
    WHERE (status = 'accepted') <> EXISTS (SELECT 1 FROM room_members WHERE room_id = i.room_id AND player_id = i.player_id AND joined_at >= i.sent_at)
- name: a team's members are counted, fit, and have one captain
  sql: |
    SELECT id FROM teams t
    WHERE member_count > capacity
       OR (member_count, 1, founded_on) <> (SELECT count(*), sum(rank = 'captain'), min(joined_on) FROM team_members WHERE team_id = t.id)
- name: no application is pending from a member of that team
  sql: SELECT id FROM team_applications JOIN team_members USING (team_id, player_id) WHERE status = 'pending'
- name: a friendship is mutual
  sql: |
    SELECT player_id, friend_id FROM friendships f
    WHERE NOT EXISTS (SELECT 1 FROM friendships WHERE player_id = f.friend_id AND friend_id = f.player_id AND since = f.since)
- name: no request is pending between friends
  sql: SELECT id FROM friend_requests CROSS JOIN friendships ON player_id = recipient_id AND friend_id = sender_id WHERE status = 'pending'
- name: no friend is blocked
  sql: SELECT b.player_id, blocked_id FROM blocks b CROSS JOIN friendships f ON f.player_id = b.player_id AND friend_id = blocked_id
- name: nobody wishes for a hero that they own
  sql: SELECT player_id, hero_id FROM wishes CROSS JOIN owned_heroes USING (player_id, hero_id)
- name: a favourite is a match that its player had played
  sql: |
    SELECT player_id, match_id FROM favourites f
    WHERE NOT EXISTS (SELECT 1 FROM match_players JOIN matches ON id = match_id
                      WHERE match_id = f.match_id AND player_id = f.player_id AND started_at < f.saved_at)
