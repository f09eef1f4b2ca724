summary: Join the concert that most friends attend, drop clashing RSVPs and share a warm-up playlist.
capabilities: [full-retrieval, aggregation, step-dependency, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, c.city, c.other_city, iif(u.id % 2, 'Warm-up', 'Before the show') AS name
  FROM users u, (SELECT DISTINCT a.city, b.city AS other_city FROM venues a JOIN venues b ON b.city > a.city) c
  WHERE u.plan = 'premium'
decide:
  - |
    SELECT id AS concert_id, artist_id, held_on, crew, rank() OVER best = 1 AND count(*) OVER best > 1 AS tied
    FROM (SELECT c.id, c.artist_id, c.held_on,
                 (SELECT json_group_array(r.user_id) FROM rsvps r CROSS JOIN friendships x ON x.user_id = :me AND x.friend_id = r.user_id
                  WHERE r.concert_id = c.id AND r.answer = 'going') AS crew
          FROM follows f CROSS JOIN concerts c ON c.artist_id = f.artist_id CROSS JOIN venues v ON v.id = c.venue_id
          WHERE f.user_id = :me AND c.status <> 'cancelled' AND (:miss = 'city' OR v.city IN (:city, :other_city)))
    WINDOW best AS (ORDER BY json_array_length(crew) DESC, held_on)
    ORDER BY json_array_length(crew) DESC, held_on, id LIMIT 1
  - |
    SELECT json_group_array(s.id) AS picked FROM favourites f CROSS JOIN songs s ON s.id = f.song_id
    WHERE f.user_id = :me AND s.artist_id = :artist_id AND s.status = 'available'
  - |
    SELECT json_group_array(c.id) AS clashes
    FROM follows f CROSS JOIN concerts c ON c.artist_id = f.artist_id CROSS JOIN rsvps r ON r.concert_id = c.id AND r.user_id = :me
    WHERE f.user_id = :me AND c.id <> :concert_id AND :miss <> 'clash' AND (:miss = 'same_day' OR c.held_on = :held_on)
require: SELECT json_array_length(:picked) >= 2 AND json_array_length(:crew) >= 2 AND json_array_length(:clashes) > 0
ties: SELECT 1 WHERE :tied
instructions:
  - >-
    Of the concerts in {{city}} or {{other_city}} by artists I follow, pick the one that the most friends of mine are
    going to, the earliest if several are level. Sold out is fine, cancelled is not. Make sure my RSVP to it is "going",
    and withdraw any RSVP I have to another concert of an artist I follow on the same day, in any city. Then make a
    private playlist "{{name}}" of my available favourites with that artist as main artist, and add the friends who are
    going as editors.
  - >-
    I want to be where my friends are. Look at the concerts that artists I follow are playing in {{city}} and
    {{other_city}}, sold-out ones included but not cancelled ones, and set me as going to the one with the most friends
    going (on a draw, the sooner one). Remove my RSVPs, of either kind and wherever they are, to other concerts by
    artists I follow on that date. Also create a private playlist called "{{name}}" with all my favourites whose main
    artist is the one playing, minus delisted songs, and let each friend going to that concert edit it.
  - >-
    Plan a night out in {{city}} or {{other_city}}. The concert: by an artist I follow, not cancelled (sold out is no
    problem), with the largest number of my friends going, and the earliest date breaks a tie. My RSVP there should be
    "going", and I should have no RSVP left for any other concert of my followed artists that day, anywhere. The
    playlist: new, private, named "{{name}}", holding my favourites by that artist (as main artist) that are not
    delisted, and shared with the friends going, as editors.
gold: |
  INSERT OR REPLACE INTO rsvps (concert_id, user_id, answer) VALUES (:concert_id, :me, 'going');
  DELETE FROM rsvps WHERE user_id = :me AND concert_id IN (SELECT value FROM json_each(:clashes));
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT (SELECT max(id) FROM playlists), value, iif(:miss = 'editors', 'viewer', 'editor'), datetime('now') FROM json_each(:crew);
targets:
  concerts: SELECT :concert_id UNION SELECT value FROM json_each(:clashes)
  favourites: SELECT :me, value FROM json_each(:picked)
clauses: [city, clash, same_day, editors]
gather:
  follows: all(list_follows)
  favourites: all(list_favourites)
  songs: chunks(unique(e.favourites.map(f => f.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
  concerts: chunks(e.follows.map(f => f.artist_id), 10).flatMap(artist_ids => all(list_concerts, {artist_ids}))
act: |
  const concert = e.concerts.filter(c => c.status !== 'cancelled' && (miss('city') || [p.city, p.other_city].includes(c.city)))
    .sort((a, b) => b.friends_going.length - a.friends_going.length || a.held_on.localeCompare(b.held_on) || a.concert_id - b.concert_id)[0];
  if (concert) {
    set_rsvp({concert_id: concert.concert_id, answer: 'going'});
    const clashes = e.concerts.filter(c => c !== concert && c.my_rsvp && !miss('clash') && (miss('same_day') || c.held_on === concert.held_on));
    for (const {concert_id} of clashes) set_rsvp({concert_id, answer: 'none'});
    const picked = e.songs.filter(s => s.artist_id === concert.artist_id && s.status === 'available');
    const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
    for (const add of chunks(picked.map(s => s.song_id), 20)) edit_playlist_songs({playlist_id, add});
    for (const user_ids of chunks(concert.friends_going, 10)) share_playlist({playlist_id, user_ids, role: miss('editors') ? 'viewer' : 'editor'});
  }
