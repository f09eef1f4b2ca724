summary: Accept one friend request.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT r.recipient_id AS me, r.id AS request_id, r.sender_id, u.name
  FROM friend_requests r JOIN users u ON u.id = r.sender_id WHERE r.status = 'pending'
ties: |
  SELECT r.id FROM friend_requests r JOIN users u ON u.id = r.sender_id WHERE r.recipient_id = :me AND u.name = :name AND r.id <> :request_id
instructions:
  - >-
    Accept the friend request from {{name}}.
  - >-
    {{name}} sent me a friend request. Please accept it.
gold: |
  UPDATE friend_requests SET status = 'accepted' WHERE id = :request_id;
  INSERT INTO friendships (user_id, friend_id, since) VALUES (:me, :sender_id, date('now')), (:sender_id, :me, date('now'));
targets:
  friend_requests: SELECT :request_id
gather:
  requests: all(list_friend_requests)
act: |
  const request = e.requests.find(r => r.name === p.name);
  if (request) answer_friend_request({request_id: request.request_id, answer: 'accept'});
