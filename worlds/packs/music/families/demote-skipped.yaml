summary: Take a star off the songs that are skipped often enough.
capabilities: [full-retrieval, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, n.value AS plays, s.value AS percent
  FROM users u, json_each('[4, 5]') n, json_each('[20, 25]') s WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(y.song_id) FILTER (WHERE r.stars > 1 OR (:miss = 'floor' AND r.stars = 1)) AS picked,
           sum(r.stars IS NULL OR r.stars = 1) AS untouched
    FROM (SELECT song_id FROM plays WHERE user_id = :me GROUP BY song_id
          HAVING count(*) >= :plays + (:miss = 'plays')
             AND 100 * sum(seconds_played < 30 + (:miss = 'thirty')) >= :percent * count(*) + (:miss = 'percent')) y
    LEFT JOIN ratings r ON r.user_id = :me AND r.song_id = y.song_id
require: SELECT json_array_length(:picked) >= 6
leave_alone: SELECT 1 WHERE :untouched > 0
instructions:
  - >-
    Lower my rating by one star for every song that has at least {{plays}} plays in my history, of which {{percent}}% or
    more were skips. A skip is a play of less than 30 seconds, and each version of a song is judged on its own. Leave
    unrated songs and 1-star songs as they are.
  - >-
    My ratings are too kind to songs I keep skipping. Over my whole play history, find the songs (each version on its
    own) with {{plays}} or more plays, skips included, where at least {{percent}} percent of the plays ended before the
    30-second mark. Take one star off each, but never go below 1 star and do not rate anything that is unrated.
  - >-
    Call a play a skip if it lasted under 30 seconds. For each song I have rated 2 stars or more: if my history has no
    fewer than {{plays}} plays of that very version, of any length, and skips make up at least {{percent}}% of them,
    knock its rating down by exactly one star.
gold: |
  DELETE FROM ratings WHERE user_id = :me AND stars = 1 AND song_id IN (SELECT value FROM json_each(:picked));
  UPDATE ratings SET stars = stars - 1 WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:picked));
targets:
  ratings: SELECT :me, value FROM json_each(:picked)
  plays: SELECT id FROM plays WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:picked))
clauses: [plays, thirty, percent, floor]
gather:
  plays: all(list_plays)
  songs: |
    chunks(Object.values(group(e.plays, 'song_id')).filter(ys => ys.length > 1).map(ys => ys[0].song_id), 20)
      .flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const plays = group(e.plays, 'song_id');
  const picked = e.songs.filter(s => {
    const own = plays[s.song_id] ?? [], skips = own.filter(y => y.seconds_played < (miss('thirty') ? 31 : 30)).length;
    return s.my_stars >= (miss('floor') ? 1 : 2) && (miss('plays') ? own.length > p.plays : own.length >= p.plays)
      && (miss('percent') ? 100 * skips > p.percent * own.length : 100 * skips >= p.percent * own.length);
  });
  for (const same of Object.values(group(picked, 'my_stars')))
    for (const song_ids of chunks(same.map(s => s.song_id), 20)) rate_songs({song_ids, stars: same[0].my_stars - 1});
