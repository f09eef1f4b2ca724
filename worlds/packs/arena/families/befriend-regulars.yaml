summary: Send or accept a friend request for each player who was often an ally.
capabilities: [full-retrieval, filtering, aggregation]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, date('2026-04-22', d.value || ' days') AS since, 3 AS times, m.value AS message
  FROM teams, json_each('[1, 2, 3, 4, 5]') d, json_each('["Good games, add me", "We make a good team", "Buenas partidas"]') m
decide:
  - |
    SELECT json_group_array(player_id) AS regulars FROM (
      SELECT s.player_id FROM match_players mine CROSS JOIN matches m ON m.id = mine.match_id CROSS JOIN match_players s ON s.match_id = m.id
      WHERE mine.player_id = :me AND s.player_id <> :me AND (:miss = 'side' OR s.side = mine.side)
        AND m.started_at >= date(:since, (:miss = 'since') || ' days')
      GROUP BY s.player_id HAVING count(*) >= :times + (:miss = 'times'))
  - |
    SELECT json_group_array(theirs) FILTER (WHERE theirs AND :miss <> 'accept') AS accepted,
           json_group_array(value) FILTER (WHERE theirs IS NULL) AS asked, count(*) AS open
    FROM (SELECT value, (SELECT id FROM friend_requests WHERE sender_id = value AND recipient_id = :me AND status = 'pending') AS theirs
          FROM json_each(:regulars)
          WHERE value NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me UNION SELECT blocked_id FROM blocks WHERE player_id = :me
                              UNION SELECT recipient_id FROM friend_requests WHERE sender_id = :me AND status = 'pending'))
require: SELECT json_array_length(:asked) >= 6
leave_alone: SELECT 1 WHERE json_array_length(:regulars) >= :open + 3
instructions:
  - >-
    Find everyone who played on my side in at least {{times}} matches, of any mode, that started on or after {{since}}.
    Skip friends, players I have blocked, and those my own request is still pending with. For the rest, accept their
    friend request if they have one pending with me, and otherwise send one with the message "{{message}}".
  - >-
    I would like to be friends with my regular allies: anyone on my side in {{times}} or more of my matches from {{since}}
    on (that day included, all modes). Send each a request saying "{{message}}", or just accept theirs if one is waiting.
    Do nothing about people I blocked, am friends with, or am still waiting to hear from.
  - >-
    Look at all my matches since the start of {{since}} and count how often each player was my ally; games against me do
    not count. Those with {{times}} or more get a friend request with the text "{{message}}", unless they have a request
    pending with me, which you should accept. Leave out anyone blocked, already a friend, or with a pending request from me.
gold: |
  INSERT INTO friend_requests (sender_id, recipient_id, message, sent_at, status)
  SELECT :me, value, :message, datetime('now'), 'pending' FROM json_each(:asked);
  UPDATE friend_requests SET status = 'accepted' WHERE id IN (SELECT value FROM json_each(:accepted));
  INSERT INTO friendships (player_id, friend_id, since)
  SELECT iif(side.value, :me, sender_id), iif(side.value, sender_id, :me), date('now')
  FROM friend_requests r, json_each('[0, 1]') side WHERE r.id IN (SELECT value FROM json_each(:accepted));
targets:
  friend_requests: SELECT value FROM json_each(:accepted)
  match_players: SELECT match_id, player_id FROM match_players JOIN matches ON id = match_id WHERE player_id = :me AND started_at >= :since
clauses: [side, since, times, accept]
gather:
  account: '[get_account()]'
  friends: all(list_friends)
  blocks: all(list_blocks)
  sent: "all(list_friend_requests, {box: 'sent'})"
  received: all(list_friend_requests)
  matches: |
    all(list_matches).filter(m => Date.parse(m.started_at.slice(0, 10)) >= Date.parse(p.since) - 2 * 86400000)
      .map(m => get_match({match_id: m.match_id}))
act: |
  const me = e.account[0]?.player_id;
  const allies = e.matches.filter(m => miss('since') ? m.started_at.slice(0, 10) > p.since : m.started_at >= p.since).flatMap(m => {
    const side = m.players.find(x => x.player_id === me)?.side;
    return m.players.filter(x => x.player_id !== me && (miss('side') || x.side === side));
  });
  const settled = index([...e.friends, ...e.blocks, ...e.sent.filter(r => r.status === 'pending')], 'player_id');
  const waiting = index(e.received.filter(r => r.status === 'pending'), 'player_id');
  for (const seats of Object.values(group(allies, 'player_id'))) {
    const {player_id} = seats[0];
    if (seats.length < p.times + miss('times') || settled[player_id]) continue;
    if (!waiting[player_id]) send_friend_request({player_id, message: p.message});
    else if (!miss('accept')) resolve_friend_requests({request_ids: [waiting[player_id].request_id], action: 'accept'});
  }
