summary: Block the senders of an advert, and turn down their requests, applications and invitations.
capabilities: [filtering, cascade]
suite: core
count: 6
choices: SELECT captain_id AS me, t.id AS team_id, value AS site FROM teams t, json_each('["cheapgold.example", "rankboost.example"]')
decide:
  - |
    SELECT json_group_array(sender_id) AS senders FROM friend_requests
    WHERE recipient_id = :me AND (:miss = 'pending' OR status = 'pending') AND instr(message, iif(:miss = 'site', '.example', :site))
leave_alone: SELECT blocked_id FROM blocks WHERE player_id = :me AND blocked_id IN (SELECT value FROM json_each(:senders))
instructions:
  - >-
    Some of my pending friend requests advertise {{site}}. Decline those and block their senders for spam (existing blocks
    stay as they are). Also reject any pending application they have to my team, and decline my pending invitations to rooms they host.
  - >-
    Whoever has a friend request pending with me that mentions {{site}} is a spammer. Turn down everything of theirs that
    still awaits my answer: the friend request, a team application, invitations to their rooms. Then make sure they are
    all blocked, giving spam as the reason for new blocks.
  - >-
    Deal with the {{site}} bots, meaning the senders of still unanswered friend requests with that address in the message.
    I want their requests and room invitations declined and their applications to my team rejected, wherever those are
    pending, and each of them blocked as spam unless already blocked.
gold: |
  UPDATE friend_requests SET status = 'declined' WHERE recipient_id = :me AND status = 'pending' AND sender_id IN (SELECT value FROM json_each(:senders));
  INSERT OR IGNORE INTO blocks (player_id, blocked_id, reason, blocked_on) SELECT :me, value, 'spam', date('now') FROM json_each(:senders);
  UPDATE team_applications SET status = 'rejected'
  WHERE :miss <> 'applications' AND team_id = :team_id AND status = 'pending' AND player_id IN (SELECT value FROM json_each(:senders));
  UPDATE invitations SET status = 'declined'
  WHERE :miss <> 'invitations' AND player_id = :me AND status = 'pending'
    AND room_id IN (SELECT id FROM rooms WHERE host_id IN (SELECT value FROM json_each(:senders)));
targets:
  friend_requests: SELECT id FROM friend_requests WHERE recipient_id = :me AND sender_id IN (SELECT value FROM json_each(:senders))
  team_applications: SELECT id FROM team_applications WHERE team_id = :team_id AND player_id IN (SELECT value FROM json_each(:senders))
  invitations: SELECT room_id, :me FROM invitations JOIN rooms ON id = room_id WHERE player_id = :me AND host_id IN (SELECT value FROM json_each(:senders))
clauses: [pending, site, applications, invitations]
gather:
  blocks: all(list_blocks)
  applications: all(list_applications)
  invitations: all(list_invitations)
  requests: all(list_friend_requests)
act: |
  const pending = x => x.status === 'pending';
  const adverts = e.requests.filter(r => (miss('pending') || pending(r)) && r.message.includes(miss('site') ? '.example' : p.site));
  const senders = adverts.map(r => r.player_id), blocked = index(e.blocks, 'player_id');
  for (const request_ids of chunks(adverts.filter(pending).map(r => r.request_id), 10)) resolve_friend_requests({request_ids, action: 'decline'});
  for (const block of chunks(senders.filter(id => !blocked[id]), 10)) edit_blocks({block, reason: 'spam'});
  const applications = e.applications.filter(a => !miss('applications') && pending(a) && senders.includes(a.player_id));
  for (const application_ids of chunks(applications.map(a => a.application_id), 10)) review_applications({application_ids, decision: 'reject'});
  const invitations = e.invitations.filter(i => !miss('invitations') && pending(i) && senders.includes(i.host_id));
  for (const room_ids of chunks(invitations.map(i => i.room_id), 5)) answer_invitations({room_ids, answer: 'decline'});
