summary: Remove delisted favourites added before a date, except the best rated.
capabilities: [full-retrieval, filtering, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, date(f.added_at) AS cutoff
  FROM users u CROSS JOIN favourites f ON f.user_id = u.id CROSS JOIN songs s ON s.id = f.song_id
  WHERE u.plan = 'premium' AND s.status = 'delisted' AND f.added_at >= '2025-08-01'
decide:
  - |
    SELECT json_group_array(f.song_id) AS picked
    FROM favourites f JOIN songs s ON s.id = f.song_id LEFT JOIN ratings r ON r.user_id = :me AND r.song_id = s.id
    WHERE f.user_id = :me
      AND (:miss = 'delisted' OR s.status = 'delisted')
      AND (date(f.added_at) < :cutoff OR (:miss = 'before' AND date(f.added_at) = :cutoff))
      AND (:miss = 'stars' OR r.stars IS NOT 5)
require: SELECT json_array_length(:picked) >= 5
instructions:
  - >-
    Remove from my favourites every delisted song that I added to them before {{cutoff}} (not on that day), unless I
    rated it 5 stars.
  - >-
    Some of my favourites have been delisted. Take out the ones I favourited earlier than {{cutoff}}; any from that day
    on can stay, and so can any song I gave 5 stars.
  - >-
    Time to tidy my favourites: a song goes if it's delisted and was added before the day {{cutoff}} began. Songs that I
    rated 5 stars stay regardless.
gold: DELETE FROM favourites WHERE user_id = :me AND song_id IN (SELECT value FROM json_each(:picked))
targets:
  favourites: SELECT :me, value FROM json_each(:picked)
  songs: SELECT value FROM json_each(:picked)
clauses: [delisted, before, stars]
gather:
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const songs = index(e.songs, 'song_id');
  const picked = e.favourites.filter(f => {
    const song = songs[f.song_id], day = f.added_at.slice(0, 10);
    return (miss('delisted') || song?.status === 'delisted') && (miss('before') ? day <= p.cutoff : day < p.cutoff)
      && (miss('stars') || song?.my_stars !== 5);
  });
  for (const remove of chunks(picked.map(f => f.song_id), 20)) edit_favourites({remove});
python:
  gather:
    favourites: all_pages(list_favourites)
    songs: |
      [s for ids in chunks(unique([f['song_id'] for f in e['favourites']]), 20) for s in get_songs(song_ids=ids)['items']]
  act: |
    doomed = {s['song_id'] for s in e['songs'] if s['status'] == 'delisted' and s['my_stars'] != 5}
    picked = [f['song_id'] for f in e['favourites'] if f['song_id'] in doomed and f['added_at'][:10] < p['cutoff']]
    for ids in chunks(picked, 20):
        edit_favourites(remove=ids)
