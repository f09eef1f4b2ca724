summary: Rank allies by a running score that desertion resets, and invite each in turn to the emptiest room they may join.
capabilities: [full-retrieval, filtering, aggregation, step-dependency, boundary]
suite: core
count: 6
choices: |
  SELECT captain_id AS me, s.value AS since, d.value AS first_day, date(d.value, '+2 days') AS last_day, h.value AS honour
  FROM teams, json_each('["2026-03-28", "2026-03-31", "2026-04-03"]') s, json_each('["2026-05-21", "2026-05-24"]') d, json_each('[70, 80, 90]') h
decide:
  - |
    WITH RECURSIVE
      seat AS MATERIALIZED (
        SELECT a.player_id, m.started_at, a.left_early,
               (i.kills + i.assists - i.deaths) * (1 + (m.mode = 'ranked' AND :miss <> 'ranked')) AS worth,
               max(iif(a.left_early AND :miss <> 'reset' AND (i.side <> m.winner OR :miss = 'won'), m.started_at, '')) OVER (PARTITION BY a.player_id) AS reset_at
        FROM match_players i CROSS JOIN matches m ON m.id = i.match_id CROSS JOIN match_players a ON a.match_id = m.id AND a.side = i.side AND a.player_id <> :me
        WHERE i.player_id = :me AND m.started_at >= date(:since, (:miss = 'since') || ' days')),
      ally AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY score DESC, p.rating DESC, p.id) AS n, p.id, p.rating
        FROM (SELECT player_id, total(worth) FILTER (WHERE NOT left_early AND started_at > reset_at) AS score FROM seat GROUP BY player_id)
        CROSS JOIN players p ON p.id = player_id
        WHERE p.id NOT IN (SELECT blocked_id FROM blocks WHERE player_id = :me) OR :miss = 'blocked' OR (:miss <> 'pardon' AND p.honour >= :honour)),
      room AS MATERIALIZED (
        SELECT id, starts_at, min_rating,
               capacity - member_count - (SELECT count(*) FROM invitations WHERE room_id = r.id AND status = 'pending' AND :miss <> 'pending') AS seats
        FROM rooms r WHERE host_id = :me AND date(starts_at) BETWEEN :first_day AND :last_day),
      walk (n, guests, rooms) AS (
        SELECT 0, '[]', '[]'
        UNION ALL
        SELECT a.n, json_insert(w.guests, '$[#]', a.id), json_insert(w.rooms, '$[#]', (
          SELECT id FROM (
            SELECT r.id, r.starts_at, r.seats - (SELECT count(*) FROM json_each(w.rooms) WHERE value = r.id) AS open FROM room r
            WHERE (:miss = 'rating' OR a.rating >= r.min_rating)
              AND NOT EXISTS (SELECT 1 FROM room_members WHERE room_id = r.id AND player_id = a.id)
              AND NOT EXISTS (SELECT 1 FROM invitations WHERE room_id = r.id AND player_id = a.id))
          WHERE open > 0 ORDER BY open DESC, starts_at LIMIT 1))
        FROM walk w JOIN ally a ON a.n = w.n + 1)
    SELECT (SELECT json_group_array(json_array(r.value, guests ->> r.key)) FROM json_each(rooms) r WHERE r.value IS NOT NULL) AS plan
    FROM walk ORDER BY n DESC LIMIT 1
require: SELECT json_array_length(:plan) >= 24
instructions:
  - >-
    Score everyone who played on my side in a match that started on or after {{since}}, taking those matches oldest first and starting from 0. A match is worth my own kills
    plus assists minus deaths, which may be negative, and double that if it was ranked. A player on my side in it who stayed to the end adds its worth. One on my side who left early
    goes back to 0, unless we won, in which case their score stays as it was. Then go through them all by final score, highest first (then higher rating, then lower id), and invite each to
    one of the rooms I host from {{first_day}} to {{last_day}} inclusive: the one with the most open seats at that moment (the earliest on a tie), among those
    with an open seat whose minimum rating they meet and that they are not in and have never been invited to. Open seats are capacity minus members minus pending
    invitations, including those you have just sent. Skip anyone with no such room. Skip players I have blocked too, unless their honour is {{honour}} or more: unblock those if they get a room.
  - >-
    Fill the rooms I host on the days {{first_day}} through {{last_day}} with my allies, meaning all who were on my side in any match since {{since}}, that day included. An ally's
    score is the sum, over those matches in which they were on my side and did not leave early, of my kills + my assists - my deaths (below zero too), with ranked matches counted twice. But if they left
    early while on my side in one of those matches and we lost it, only the matches after the last time they did so count. Best score first, however low the rest go, with ties to the higher rating and then the lower
    id, each ally gets one invitation, to the room that then has the most seats not taken by a member or a pending invitation, new ones included; the sooner room wins a tie.
    Rule out rooms with no such seat, rooms whose minimum rating is above theirs, and rooms where they are a member or have an invitation of any status. If none is left, they
    get nothing. A blocked ally takes part only with honour of at least {{honour}}, and is unblocked only if you invite them.
  - >-
    Hand out one room invitation each to the players who have been on my side from {{since}} on, in order of credit. Credit starts at zero and changes match by match from that day, in time order,
    whenever they are on my side: if they did not leave early it moves by my kills and assists less my deaths, up or down, times two in ranked; if they left early and we won it does not
    move; if they left early and we lost it is reset to zero. The highest final credit goes first and nobody is too low; among equals the higher rated, then the lower id. Leave out those on my block
    list with honour under {{honour}}, and unblock any other blocked player whom you invite. The rooms are those I host that start between {{first_day}} and {{last_day}}, both included. A room's
    space is its capacity less its members and pending invitations, and shrinks as you invite. Of the rooms with space that do not ask for more than the player's rating and list them
    neither as a member nor in any invitation, use the one with the most space, the earliest starting among equals; if there is none, move on.
gold: |
  DELETE FROM blocks WHERE player_id = :me AND blocked_id IN (SELECT value ->> 1 FROM json_each(:plan));
  INSERT INTO invitations (room_id, player_id, sent_at, status) SELECT value ->> 0, value ->> 1, datetime('now'), 'pending' FROM json_each(:plan);
targets:
  players: SELECT value ->> 1 FROM json_each(:plan)
  rooms: SELECT DISTINCT value ->> 0 FROM json_each(:plan)
  matches: SELECT id FROM match_players JOIN matches ON id = match_id WHERE player_id = :me AND started_at >= :since
clauses: [pardon, blocked, since, won, reset, ranked, rating, pending]
gather:
  blocks: all(list_blocks)
  rooms: |
    all(list_rooms).filter(r => r.hosting && r.starts_at >= p.first_day && r.starts_at.slice(0, 10) <= p.last_day).map(({room_id}) => get_room({room_id}))
  account: '[get_account()]'
  history: all(list_matches)
  matches: |
    e.history.filter(m => m.started_at >= p.since).map(({match_id}) => get_match({match_id}))
  players: |
    chunks(unique(e.matches.flatMap(m => m.players.filter(x => x.side === m.players.find(i => i.player_id === e.account[0]?.player_id)?.side))
      .map(x => x.player_id)), 20).flatMap(player_ids => get_players({player_ids}).items)
act: |
  const me = e.account[0]?.player_id, history = index(e.history, 'match_id'), blocked = index(e.blocks, 'player_id'), score = {};
  const byStart = field => (a, b) => a[field] < b[field] ? -1 : 1;
  for (const m of [...e.matches].sort(byStart('started_at'))) {
    const mine = history[m.match_id], side = m.players.find(x => x.player_id === me)?.side;
    if (!mine || (miss('since') && m.started_at.startsWith(p.since))) continue;
    const worth = (mine.kills + mine.assists - mine.deaths) * (m.mode === 'ranked' && !miss('ranked') ? 2 : 1);
    for (const x of m.players.filter(x => x.side === side && x.player_id !== me)) {
      const reset = x.left_early && !miss('reset') && (!mine.won || miss('won'));
      score[x.player_id] = reset ? 0 : (score[x.player_id] ?? 0) + (x.left_early ? 0 : worth);
    }
  }
  const allies = e.players.filter(x => x.player_id in score && (!blocked[x.player_id] || miss('blocked') || (!miss('pardon') && x.honour >= p.honour)))
    .sort((a, b) => score[b.player_id] - score[a.player_id] || b.rating - a.rating || a.player_id - b.player_id);
  const rooms = e.rooms.map(r => ({...r, guests: [],
    open: r.capacity - r.members.length - r.invitations.filter(i => i.status === 'pending' && !miss('pending')).length}));
  for (const {player_id, rating} of allies) {
    const [room] = rooms.filter(r => r.open > 0 && (miss('rating') || rating >= r.min_rating) && ![...r.members, ...r.invitations].some(x => x.player_id === player_id))
      .sort((a, b) => b.open - a.open || byStart('starts_at')(a, b));
    if (!room) continue;
    if (blocked[player_id]) edit_blocks({unblock: [player_id]});
    room.guests.push(player_id);
    room.open--;
  }
  for (const {room_id, guests} of rooms) for (const player_ids of chunks(guests, 5)) invite_players({room_id, player_ids});
