summary: Spend a budget on the concerts with the most listening time per euro, around clashes and travel.
capabilities: [full-retrieval, filtering, aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.city AS home, b.value AS budget, t.value AS travel
  FROM users u, json_each('[560, 640, 720, 800]') b, json_each('[15, 25, 40]') t WHERE u.plan = 'premium'
decide:
  - |
    WITH RECURSIVE
      heard AS MATERIALIZED (
        SELECT s.id, s.artist_id, total(seconds_played) AS seconds FROM plays y CROSS JOIN songs s ON s.id = y.song_id WHERE y.user_id = :me GROUP BY s.id),
      score AS MATERIALIZED (
        SELECT artist_id, total(seconds) AS seconds FROM (
          SELECT id, artist_id, seconds FROM heard
          UNION
          SELECT h.id, c.artist_id, h.seconds / 2 FROM heard h CROSS JOIN song_credits c ON c.song_id = h.id
          WHERE c.artist_id <> h.artist_id AND c.role <> 'writer' AND :miss <> 'credits')
        WHERE artist_id IN (SELECT artist_id FROM follows WHERE user_id = :me) GROUP BY artist_id),
      priced AS MATERIALIZED (
        SELECT c.id, c.artist_id, unixepoch(c.held_on) / 86400 AS day, v.city, s.seconds,
               c.price_eur + :travel * NOT ((v.city = :home AND :miss <> 'home') OR (:miss <> 'host' AND EXISTS (
                 SELECT 1 FROM rsvps r CROSS JOIN friendships f ON f.user_id = :me AND f.friend_id = r.user_id CROSS JOIN users o ON o.id = r.user_id
                 WHERE r.concert_id = c.id AND r.answer = 'going' AND o.city = v.city))) AS cost
        FROM score s CROSS JOIN concerts c ON c.artist_id = s.artist_id CROSS JOIN venues v ON v.id = c.venue_id
        WHERE c.status = 'on_sale' OR (c.status = 'sold_out' AND (:miss = 'sold_out' OR (:miss <> 'ticket' AND EXISTS (
                SELECT 1 FROM rsvps WHERE concert_id = c.id AND answer = 'going'
                  AND (user_id = :me OR user_id IN (SELECT friend_id FROM friendships WHERE user_id = :me))))))),
      offer AS MATERIALIZED (SELECT row_number() OVER (ORDER BY seconds / cost DESC, day, id) AS n, * FROM priced),
      walk (n, spent, plan) AS (
        SELECT 0, 0, '[]'
        UNION ALL
        SELECT o.n, spent + iif(fits.value, cost, 0), iif(fits.value, json_insert(plan, '$[#]', json_array(o.id, artist_id, day, city)), plan)
        FROM walk w CROSS JOIN offer o ON o.n = w.n + 1
        CROSS JOIN json_each(json_array(CASE WHEN spent + cost > :budget AND :miss <> 'budget' THEN 0 ELSE NOT EXISTS (
          SELECT 1 FROM json_each(plan) x
          WHERE x.value ->> 1 = artist_id OR x.value ->> 2 = day OR (:miss <> 'weekend' AND abs((x.value ->> 2) - day) = 1 AND x.value ->> 3 <> city)) END)) fits)
    SELECT (SELECT json_group_array(value ->> 0) FROM json_each(plan)) AS chosen FROM walk ORDER BY n DESC LIMIT 1
  - |
    SELECT json_group_array(c.id) FILTER (WHERE c.status <> 'cancelled') AS demoted, json_group_array(c.id) FILTER (WHERE c.status = 'cancelled') AS withdrawn
    FROM follows f CROSS JOIN concerts c ON c.artist_id = f.artist_id CROSS JOIN rsvps r ON r.concert_id = c.id AND r.user_id = :me
    WHERE f.user_id = :me AND r.answer = 'going' AND c.id NOT IN (SELECT value FROM json_each(:chosen))
require: SELECT json_array_length(:chosen) >= 10 AND json_array_length(:chosen) + json_array_length(:demoted) >= 24
instructions:
  - >-
    Plan my concert season among the artists I follow, for at most {{budget}} euros. An artist's score is the seconds I have played, over every play
    in my history however short, of tracks where they are the main artist, plus half the seconds of other artists' tracks that credit them as producer or
    featured (once if both; writers get nothing). A concert costs its price plus {{travel}} euros of travel, which is waived if it is in my own city or a friend who
    lives in its city is going. Consider the concerts of artists who score above zero that are on sale, or sold out with me or any friend already going. Go through them all by
    score per euro of cost, highest first (then earlier date, then lower id), and take each one unless it would exceed the budget or you have already taken one by that artist,
    one on that day, or one in a different city on the day before or after. Set those taken to "going". Change my other "going" RSVPs for artists I follow
    to "interested", or withdraw them if the concert is cancelled. Leave the rest.
  - >-
    I can spend up to {{budget}} euros on concerts by artists I follow. Rank their concerts by listening seconds divided by cost, best first; on a tie the
    sooner, then the lower id. Listening seconds come from all my plays, skips too: a play counts in full for the track's main artist, and half, once, for any
    other artist with a producer or featured credit on it (not a writer credit). Cost is the ticket price, plus {{travel}} euros outside the city I live in unless one of my friends
    going to it lives in that concert's city. Leave out artists with no listening seconds, cancelled concerts, and sold-out ones that neither I nor any friend is going to at present. Walk the whole ranking,
    choosing every concert that the money left still covers and that keeps to these rules among those chosen: one per artist, one per day, and no two on consecutive days
    in different cities. My RSVP to each chosen one should be "going". Any other concert of these followed artists, ranked or not, that I was going to becomes "interested", except that
    for a cancelled one the RSVP is withdrawn. Touch no other RSVP.
  - >-
    Redo my RSVPs for the artists I follow. First weigh each of them: total the seconds played in my entire history, short plays included, on tracks they are
    the main artist of, and add half the total on the remaining tracks where they are a producer, featured or both; writing does not count. Ignore the concerts of those who weigh
    nothing when choosing. A concert is open to me if it is on sale, or if it is sold out and, as things stand, I or any friend is going. Its cost is its price, with {{travel}} euros on top unless its city is
    mine or is the home of a friend who is going to it. From the highest weight per euro of cost to the lowest (ties: earliest, then lowest id), pick each open concert, skipping
    any that would take the total cost above {{budget}} euros, repeats a picked artist or date, or falls one day from a pick in another city. Mark the picks "going". Where I
    was going to a followed artist's concert that is not picked, withdraw if it is cancelled and otherwise mark me "interested". Change nothing else.
gold: |
  INSERT INTO rsvps (concert_id, user_id, answer) SELECT value, :me, 'going' FROM json_each(:chosen) WHERE true ON CONFLICT DO UPDATE SET answer = 'going';
  UPDATE rsvps SET answer = 'interested' WHERE user_id = :me AND concert_id IN (SELECT value FROM json_each(:demoted));
  DELETE FROM rsvps WHERE user_id = :me AND concert_id IN (SELECT value FROM json_each(:withdrawn));
targets:
  concerts: SELECT value FROM json_each(:chosen) UNION SELECT value FROM json_each(:demoted) UNION SELECT value FROM json_each(:withdrawn)
  plays: |
    SELECT y.id FROM plays y JOIN songs s ON s.id = y.song_id
    WHERE y.user_id = :me AND s.artist_id IN (SELECT artist_id FROM concerts WHERE id IN (SELECT value FROM json_each(:chosen)))
clauses: [ticket, host, credits, sold_out, home, weekend, budget]
gather:
  account: '[get_account()]'
  friends: all(list_friends)
  follows: all(list_follows)
  plays: all(list_plays)
  songs: |
    chunks(unique(e.plays.map(y => y.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  credits: |
    chunks(e.songs.map(s => s.song_id), 20).flatMap(song_ids => get_song_credits({song_ids}).items)
  concerts: |
    chunks(e.follows.map(f => f.artist_id), 10).flatMap(artist_ids => all(list_concerts, {artist_ids}))
act: |
  const songs = index(e.songs, 'song_id'), friends = index(e.friends, 'friend_id'), score = {};
  const credits = group(e.credits.filter(c => c.role !== 'writer' && !miss('credits')), 'song_id');
  for (const y of e.plays) {
    const main = songs[y.song_id]?.artist_id;
    for (const id of unique([main, ...(credits[y.song_id] ?? []).map(c => c.artist_id)])) score[id] = (score[id] ?? 0) + y.seconds_played / (id === main ? 1 : 2);
  }
  const local = c => (!miss('home') && c.city === e.account[0]?.city) || (!miss('host') && c.friends_going.some(id => friends[id]?.city === c.city));
  const offers = e.concerts
    .filter(c => score[c.artist_id] && (c.status === 'on_sale' || (c.status === 'sold_out' && (miss('sold_out') || (!miss('ticket') && (c.my_rsvp === 'going' || c.friends_going.length))))))
    .map(c => ({...c, cost: c.price_eur + (local(c) ? 0 : p.travel), day: Date.parse(c.held_on) / 864e5}))
    .sort((a, b) => score[b.artist_id] / b.cost - score[a.artist_id] / a.cost || a.day - b.day || a.concert_id - b.concert_id);
  const plan = [];
  let spent = 0;
  for (const c of offers) {
    if (spent + c.cost > p.budget && !miss('budget')) continue;
    if (plan.some(x => x.artist_id === c.artist_id || x.day === c.day || (!miss('weekend') && Math.abs(x.day - c.day) === 1 && x.city !== c.city))) continue;
    plan.push(c);
    spent += c.cost;
  }
  const chosen = index(plan, 'concert_id');
  for (const {concert_id, my_rsvp, status} of e.concerts) {
    if (chosen[concert_id] && my_rsvp !== 'going') set_rsvp({concert_id, answer: 'going'});
    if (!chosen[concert_id] && my_rsvp === 'going') set_rsvp({concert_id, answer: status === 'cancelled' ? 'none' : 'interested'});
  }
