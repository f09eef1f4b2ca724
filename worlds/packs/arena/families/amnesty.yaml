summary: Lift old blocks on well-behaved players, then accept their waiting requests.
capabilities: [filtering, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, date('2025-12-29', (14 * d.value) || ' days') AS cutoff, 60 + 5 * h.value AS honour
  FROM teams, json_each('[1, 2, 3, 4, 5, 6]') d, json_each('[1, 2, 3]') h
decide:
  - |
    SELECT json_group_array(id) AS freed FROM blocks JOIN players ON id = blocked_id
    WHERE player_id = :me AND blocked_on < date(:cutoff, (:miss = 'before') || ' days') AND honour >= :honour + (:miss = 'honour')
      AND (:miss = 'reason' OR reason NOT IN ('spam', 'cheating'))
  - |
    SELECT json_group_array(id) AS accepted FROM friend_requests
    WHERE :miss <> 'accept' AND recipient_id = :me AND status = 'pending' AND sender_id IN (SELECT value FROM json_each(:freed))
require: SELECT json_array_length(:accepted) >= 3
instructions:
  - >-
    Unblock everyone I blocked before {{cutoff}} whose honour is now {{honour}} or more, unless the block was for spam or
    cheating. If any of those you unblock has a friend request pending with me, accept it.
  - >-
    Time for an amnesty. Spam and cheating blocks stay, but lift any other block dated earlier than {{cutoff}} if the
    player has at least {{honour}} honour. Then accept the waiting friend requests from the people you just let back in.
  - >-
    Go through my block list and free the players who meet all of this: blocked before {{cutoff}}, for a reason other than
    cheating or spam, and with honour no lower than {{honour}}. Where one of them is still waiting for an answer to a friend request, say yes.
gold: |
  DELETE FROM blocks WHERE player_id = :me AND blocked_id IN (SELECT value FROM json_each(:freed));
  UPDATE friend_requests SET status = 'accepted' WHERE id IN (SELECT value FROM json_each(:accepted));
  INSERT INTO friendships (player_id, friend_id, since)
  SELECT iif(side.value, :me, sender_id), iif(side.value, sender_id, :me), date('now')
  FROM friend_requests r, json_each('[0, 1]') side WHERE r.id IN (SELECT value FROM json_each(:accepted));
targets:
  blocks: SELECT :me, value FROM json_each(:freed)
  players: SELECT value FROM json_each(:freed)
  friend_requests: SELECT value FROM json_each(:accepted)
clauses: [before, honour, reason, accept]
gather:
  requests: all(list_friend_requests)
  blocks: all(list_blocks)
  players: chunks(e.blocks.map(b => b.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const players = index(e.players, 'player_id');
  const freed = e.blocks.filter(b => (miss('before') ? b.blocked_on <= p.cutoff : b.blocked_on < p.cutoff)
    && players[b.player_id]?.honour >= p.honour + miss('honour')
    && (miss('reason') || !['spam', 'cheating'].includes(b.reason))).map(b => b.player_id);
  for (const unblock of chunks(freed, 10)) edit_blocks({unblock});
  const waiting = e.requests.filter(r => !miss('accept') && r.status === 'pending' && freed.includes(r.player_id));
  for (const request_ids of chunks(waiting.map(r => r.request_id), 10)) resolve_friend_requests({request_ids, action: 'accept'});
