summary: Accept or decline friend requests by the number of mutual friends.
capabilities: [aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, c.city, m.value AS mutual
  FROM users u, (SELECT DISTINCT city FROM venues) c, json_each('[2, 3]') m WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE shared >= :mutual + (:miss = 'enough')) AS accepted,
           json_group_array(id) FILTER (WHERE shared < iif(:miss = 'none', :mutual, 1) AND (:miss = 'city' OR city <> :city)) AS declined
    FROM (SELECT r.id, u.city,
                 (SELECT count(*) FROM friendships a CROSS JOIN friendships b ON b.user_id = :me AND b.friend_id = a.friend_id
                  WHERE a.user_id = r.sender_id) AS shared
          FROM friend_requests r JOIN users u ON u.id = r.sender_id WHERE r.recipient_id = :me AND r.status = 'pending')
require: SELECT json_array_length(:accepted) >= 3 AND json_array_length(:declined) >= 2
leave_alone: SELECT id FROM friend_requests WHERE recipient_id = :me AND status <> 'pending'
instructions:
  - >-
    Go through my pending friend requests. Accept those from people who have at least {{mutual}} friends in common with
    me, and decline those from people who have none, unless they live in {{city}}. Leave all others pending. Count
    mutual friends as they stand now, before you accept anyone.
  - >-
    Please deal with the friend requests that are waiting for me, judging by my friends list as it is before you start.
    {{mutual}} or more mutual friends: accept. No mutual friend and not living in {{city}}: decline. Anyone else: do not
    answer yet.
  - >-
    I only want new friends who already know {{mutual}} or more of my current friends (people you accept along the way
    do not count), so accept the pending requests from senders who are friends with that many of them. Decline the ones
    who share no friend with me, except for people in {{city}}. The rest stay pending.
gold: |
  UPDATE friend_requests SET status = 'accepted' WHERE id IN (SELECT value FROM json_each(:accepted));
  UPDATE friend_requests SET status = 'declined' WHERE id IN (SELECT value FROM json_each(:declined));
  INSERT INTO friendships (user_id, friend_id, since)
  SELECT iif(side.value, :me, sender_id), iif(side.value, sender_id, :me), date('now')
  FROM friend_requests r, json_each('[0, 1]') side WHERE r.id IN (SELECT value FROM json_each(:accepted));
targets:
  friend_requests: SELECT value FROM json_each(:accepted) UNION SELECT value FROM json_each(:declined)
clauses: [enough, none, city]
gather:
  requests: all(list_friend_requests)
  friends: all(list_friends)
  their_friends: |
    e.requests.filter(r => r.status === 'pending').flatMap(r => all(list_friends, {user_id: r.sender_id}))
act: |
  const mine = index(e.friends, 'friend_id');
  const mutuals = group(e.their_friends.filter(f => mine[f.friend_id]), 'user_id');
  for (const {request_id, sender_id, city} of e.requests.filter(r => r.status === 'pending')) {
    const shared = mutuals[sender_id]?.length ?? 0;
    if (miss('enough') ? shared > p.mutual : shared >= p.mutual) answer_friend_request({request_id, answer: 'accept'});
    else if (shared < (miss('none') ? p.mutual : 1) && (miss('city') || city !== p.city)) answer_friend_request({request_id, answer: 'decline'});
  }
