summary: Unfriend lapsed friends, and clear their access, their additions and their unread tips.
capabilities: [full-retrieval, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT DISTINCT u.id AS me, o.last_active_on AS cutoff, u.city
  FROM users u CROSS JOIN friendships f ON f.user_id = u.id CROSS JOIN users o ON o.id = f.friend_id
  WHERE u.plan = 'premium' AND o.city <> u.city AND o.last_active_on BETWEEN '2026-02-10' AND '2026-03-10'
decide:
  - |
    SELECT json_group_array(o.id) AS picked FROM friendships f JOIN users o ON o.id = f.friend_id
    WHERE f.user_id = :me AND (o.last_active_on < :cutoff OR (:miss = 'before' AND o.last_active_on = :cutoff))
      AND (:miss = 'city' OR o.city <> :city)
require: SELECT json_array_length(:picked) BETWEEN 4 AND 10
instructions:
  - >-
    Unfriend everyone who was last active before {{cutoff}} (not on that day), except friends who live in {{city}}. For
    each person you unfriend, also take away their access to the playlists I own, remove the songs they added to those
    playlists, and dismiss their recommendations that are still unread in my inbox.
  - >-
    I am dropping the friends outside {{city}} who have not been active on or after {{cutoff}}. End those friendships
    and clean up after them: on my own playlists they lose their membership and the songs they added go, and whatever
    they recommended to me that is unread gets dismissed. Recommendations I have saved stay saved.
  - >-
    Find my friends whose last activity was earlier than {{cutoff}} and who do not live in {{city}}. Delete their
    additions from every playlist I own, remove them as members of those playlists, mark their unread recommendations to
    me as dismissed, and remove them as friends. Leave playlists owned by others alone.
gold: |
  DELETE FROM friendships WHERE user_id = :me AND friend_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM friendships WHERE friend_id = :me AND user_id IN (SELECT value FROM json_each(:picked));
  DELETE FROM playlist_members
  WHERE :miss <> 'access' AND user_id IN (SELECT value FROM json_each(:picked)) AND playlist_id IN (SELECT id FROM playlists WHERE owner_id = :me);
  DELETE FROM playlist_songs
  WHERE :miss <> 'songs' AND added_by IN (SELECT value FROM json_each(:picked)) AND playlist_id IN (SELECT id FROM playlists WHERE owner_id = :me);
  UPDATE playlists SET song_count = (SELECT count(*) FROM playlist_songs WHERE playlist_id = playlists.id)
  WHERE owner_id = :me;
  UPDATE recommendations SET status = 'dismissed'
  WHERE recipient_id = :me AND sender_id IN (SELECT value FROM json_each(:picked)) AND (:miss = 'unread' OR status = 'unread');
targets:
  friendships: SELECT :me, value FROM json_each(:picked)
  playlist_songs: |
    SELECT playlist_id, song_id FROM playlists p JOIN playlist_songs ON playlist_id = p.id
    WHERE p.owner_id = :me AND added_by IN (SELECT value FROM json_each(:picked))
  recommendations: |
    SELECT id FROM recommendations WHERE recipient_id = :me AND status = 'unread' AND sender_id IN (SELECT value FROM json_each(:picked))
clauses: [before, city, access, songs, unread]
gather:
  playlists: all(list_playlists)
  members: |
    e.playlists.filter(l => l.my_role === 'owner').flatMap(l => all(list_playlist_members, {playlist_id: l.playlist_id}))
  entries: unique(e.members.map(m => m.playlist_id)).flatMap(playlist_id => all(list_playlist_songs, {playlist_id}))
  inbox: all(list_recommendations)
  friends: all(list_friends)
act: |
  const picked = e.friends.filter(f => (miss('before') ? f.last_active_on <= p.cutoff : f.last_active_on < p.cutoff)
    && (miss('city') || f.city !== p.city)).map(f => f.friend_id);
  const byPlaylist = list => Object.values(group(list, 'playlist_id'));
  if (!miss('songs')) for (const added of byPlaylist(e.entries.filter(x => picked.includes(x.added_by))))
    for (const remove of chunks(added.map(x => x.song_id), 20)) edit_playlist_songs({playlist_id: added[0].playlist_id, remove});
  if (!miss('access')) for (const members of byPlaylist(e.members.filter(m => picked.includes(m.user_id))))
    share_playlist({playlist_id: members[0].playlist_id, user_ids: members.map(m => m.user_id), role: 'none'});
  const tips = e.inbox.filter(r => picked.includes(r.sender_id) && (miss('unread') || r.status === 'unread'));
  for (const recommendation_ids of chunks(tips.map(r => r.recommendation_id), 20)) mark_recommendations({recommendation_ids, status: 'dismissed'});
  for (const user_id of picked) remove_friend({user_id});
