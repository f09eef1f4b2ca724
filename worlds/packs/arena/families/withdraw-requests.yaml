summary: Withdraw the unanswered friend requests sent on or before a date.
capabilities: [full-retrieval, boundary]
suite: core
count: 6
choices: SELECT captain_id AS me, date('2026-04-22', value || ' days') AS cutoff FROM teams, json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]')
decide:
  - |
    SELECT json_group_array(id) AS picked FROM friend_requests
    WHERE sender_id = :me AND status = 'pending' AND sent_at < date(:cutoff, CASE :miss WHEN 'day' THEN 0 WHEN 'later' THEN 2 ELSE 1 END || ' days')
leave_alone: SELECT id FROM friend_requests WHERE sender_id = :me AND status <> 'pending' AND sent_at < :cutoff
instructions:
  - Withdraw every friend request that I sent on or before {{cutoff}} and that is still unanswered.
  - Some people never replied to my friend requests. Take back the pending ones I sent up to and including {{cutoff}}.
  - Cancel my outgoing friend requests that are still waiting, but keep the ones sent on a later day than {{cutoff}}.
gold: UPDATE friend_requests SET status = 'withdrawn' WHERE id IN (SELECT value FROM json_each(:picked))
targets:
  friend_requests: SELECT value FROM json_each(:picked)
clauses: [day, later]
gather:
  requests: "all(list_friend_requests, {box: 'sent'})"
act: |
  const last = Date.parse(p.cutoff) + 86400000 * (miss('later') - miss('day'));
  const picked = e.requests.filter(r => r.status === 'pending' && Date.parse(r.sent_at.slice(0, 10)) <= last);
  for (const request_ids of chunks(picked.map(r => r.request_id), 10)) resolve_friend_requests({request_ids, action: 'withdraw'});
