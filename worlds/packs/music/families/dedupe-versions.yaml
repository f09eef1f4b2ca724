summary: Keep one version of each favourite song, chosen by a ranked rule.
capabilities: [full-retrieval, aggregation]
suite: core
count: 6
choices: |
  SELECT u.id AS me, o.value AS keep, n.value AS unrated
  FROM users u, json_each('["first", "last"]') o, json_each('[3, 4]') n WHERE u.plan = 'premium'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE place > 1) AS picked, count(*) FILTER (WHERE place = 2 AND level = 1) AS tied
    FROM (SELECT s.id, row_number() OVER best AS place, rank() OVER best AS level
          FROM favourites f JOIN songs s ON s.id = f.song_id LEFT JOIN ratings r ON r.user_id = :me AND r.song_id = s.id
          WHERE f.user_id = :me
          WINDOW best AS (PARTITION BY s.original_id
                          ORDER BY :miss <> 'available' AND s.status = 'delisted',
                                   iif(:miss = 'stars', 0, coalesce(r.stars, iif(:miss = 'unrated', 0, :unrated))) DESC,
                                   unixepoch(f.added_at) * iif((:keep = 'first') <> (:miss = 'order'), 1, -1)))
require: SELECT json_array_length(:picked) >= 6
ties: SELECT 1 WHERE :tied > 0
instructions:
  - >-
    Where my favourites hold several versions of the same song, keep just one and remove the others. An available
    version beats a delisted one; after that the one I rated highest wins, with an unrated version counting as
    {{unrated}} stars; if still level, keep the one I favourited {{keep}}.
  - >-
    I have favourited some songs more than once, as studio, live, remastered or acoustic versions. Cut each such song
    down to a single favourite. Choose it by, in this order: not delisted; most stars from me (treat no rating as
    {{unrated}} stars); the one I favourited {{keep}}.
  - >-
    De-duplicate my favourites so that no song is there in two versions. Of the versions I favourited, drop the delisted
    ones first, unless all are delisted. Among those left keep the best rated, taking unrated as {{unrated}} stars, and
    settle a draw in favour of whichever I favourited {{keep}}.
gold: DELETE FROM favourites WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:picked))
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  songs: SELECT value FROM json_each(:picked)
clauses: [available, stars, unrated, order]
gather:
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const favourites = index(e.favourites, 'song_id');
  const gone = s => !miss('available') && s.status === 'delisted' ? 1 : 0;
  const stars = s => miss('stars') ? 0 : s.my_stars ?? (miss('unrated') ? 0 : p.unrated);
  const earlier = (a, b) => favourites[a.song_id]?.added_at < favourites[b.song_id]?.added_at ? -1 : 1;
  const direction = (p.keep === 'first') !== miss('order') ? 1 : -1;
  const works = group(e.songs.map(s => ({...s, work: Math.min(s.song_id, ...s.other_versions)})), 'work');
  const picked = Object.values(works).flatMap(versions =>
    versions.sort((a, b) => gone(a) - gone(b) || stars(b) - stars(a) || direction * earlier(a, b)).slice(1));
  for (const remove of chunks(picked.map(s => s.song_id), 20)) edit_favourites({remove});
