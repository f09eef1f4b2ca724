# These run after every task, so each stays cheap.
- name: an artist's followers are counted
  sql: SELECT id FROM artists a WHERE followers <> (SELECT count(*) FROM follows WHERE artist_id = a.id)
- name: an album's tracks are counted
  sql: SELECT id FROM albums a WHERE track_count <> (SELECT count(*) FROM songs WHERE album_id = a.id)
- name: a playlist's songs are counted
  sql: SELECT id FROM playlists p WHERE song_count <> (SELECT count(*) FROM playlist_songs WHERE playlist_id = p.id)
- name: a device's downloads are summed, and fit
  sql: |
    SELECT id FROM devices d
    WHERE used_mb > limit_mb OR used_mb <> (SELECT coalesce(sum(size_mb), 0) FROM downloads WHERE device_id = d.id)
- name: a playlist is older than its songs, its members and its last play
  sql: |
    SELECT id FROM playlists p
    WHERE last_played_at < created_at
       OR EXISTS (SELECT 1 FROM playlist_songs WHERE playlist_id = p.id AND added_at < p.created_at)
       OR EXISTS (SELECT 1 FROM playlist_members WHERE playlist_id = p.id AND shared_at < p.created_at)
- name: an owner is not a member of their own playlist
  sql: SELECT p.id FROM playlist_members m JOIN playlists p ON p.id = m.playlist_id WHERE m.user_id = p.owner_id
- name: an owner's playlists have different names
  sql: SELECT owner_id FROM playlists GROUP BY owner_id, name HAVING count(*) > 1
- name: a friendship is mutual
  sql: |
    SELECT user_id, friend_id FROM friendships f
    WHERE NOT EXISTS (SELECT 1 FROM friendships WHERE user_id = f.friend_id AND friend_id = f.user_id AND since = f.since)
- name: no request is pending between friends
  sql: |
    SELECT r.id FROM friend_requests r JOIN friendships f ON f.user_id = r.recipient_id AND f.friend_id = r.sender_id
    WHERE r.status = 'pending'
- name: a song is favourited after its release and before its delisting
  sql: |
    SELECT f.user_id, f.song_id FROM favourites f JOIN songs s ON s.id = f.song_id JOIN albums a ON a.id = s.album_id
    WHERE f.added_at < a.released_on OR f.added_at >= s.delisted_on
- name: a song is played before its delisting, and for no longer than it lasts
  sql: SELECT p.id FROM plays p JOIN songs s ON s.id = p.song_id WHERE p.played_at >= s.delisted_on OR p.seconds_played > s.seconds
