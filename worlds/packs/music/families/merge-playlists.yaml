summary: Merge a series of playlists into a new one, carry their members over and delete them.
capabilities: [full-retrieval, step-dependency, cascade]
suite: core
count: 6
choices: |
  SELECT DISTINCT u.id AS me, substr(p.name, 1, instr(p.name, ':') - 1) AS prefix, name.value AS name
  FROM users u CROSS JOIN playlists p ON p.owner_id = u.id, json_each('["The big one", "All together now", "Todo junto"]') name
  WHERE u.plan = 'premium' AND instr(p.name, ':')
decide:
  - |
    SELECT json_group_array(id) AS sources, sum(song_count) AS entries FROM playlists
    WHERE owner_id = :me AND (instr(name, :prefix) = 1 OR (:miss = 'starts' AND instr(name, :prefix)))
  - |
    SELECT json_group_array(DISTINCT s.id) AS picked FROM playlist_songs e JOIN songs s ON s.id = e.song_id
    WHERE e.playlist_id IN (SELECT value FROM json_each(:sources)) AND s.status = 'available'
require: SELECT :entries + json_array_length(:picked) > 230
instructions:
  - >-
    Merge all the playlists I own whose name starts with "{{prefix}}" into one new private playlist, "{{name}}", with
    each of their tracks once (other versions of a song are other tracks; leave out delisted ones). Everyone they were shared with gets the new one: as an
    editor if they could edit any of them, otherwise as a viewer. Then delete the old playlists.
  - >-
    I have too many playlists beginning with "{{prefix}}". Replace the ones I own with a single private playlist called
    "{{name}}" that holds all their songs except the delisted ones. Share it with all their members, giving each person
    the highest role they had on any of them, and delete the originals.
  - >-
    Create a private playlist "{{name}}" and fill it with every available song from my own playlists whose names begin
    with "{{prefix}}". Nobody should lose access: an editor of at least one of those becomes an editor of the new
    playlist, and their other members become viewers. Finally, delete those old playlists.
gold: |
  INSERT INTO playlists (owner_id, name, visibility, created_at, song_count)
  VALUES (:me, :name, 'private', datetime('now'), json_array_length(:picked));
  INSERT INTO playlist_songs (playlist_id, song_id, added_by, added_at)
  SELECT (SELECT max(id) FROM playlists), value, :me, datetime('now') FROM json_each(:picked);
  INSERT INTO playlist_members (playlist_id, user_id, role, shared_at)
  SELECT (SELECT max(id) FROM playlists), user_id, iif(:miss <> 'roles' AND max(role = 'editor'), 'editor', 'viewer'), datetime('now')
  FROM playlist_members WHERE playlist_id IN (SELECT value FROM json_each(:sources)) AND :miss <> 'members' GROUP BY user_id;
  DELETE FROM playlists WHERE id IN (SELECT value FROM json_each(:sources)) AND :miss <> 'delete';
targets:
  playlists: SELECT value FROM json_each(:sources)
  playlist_songs: |
    SELECT playlist_id, song_id FROM playlist_songs WHERE playlist_id IN (SELECT value FROM json_each(:sources)) AND song_id IN (SELECT value FROM json_each(:picked))
  playlist_members: SELECT playlist_id, user_id FROM playlist_members WHERE playlist_id IN (SELECT value FROM json_each(:sources))
clauses: [starts, members, roles, delete]
gather:
  playlists: all(list_playlists)
  members: |
    e.playlists.filter(l => l.my_role === 'owner' && l.name.includes(p.prefix))
      .flatMap(l => all(list_playlist_members, {playlist_id: l.playlist_id}))
  entries: |
    e.playlists.filter(l => l.my_role === 'owner' && l.name.includes(p.prefix))
      .flatMap(l => all(list_playlist_songs, {playlist_id: l.playlist_id}))
  songs: chunks(unique(e.entries.map(x => x.song_id)), 20).flatMap(song_ids => get_songs({song_ids}).items)
act: |
  const sources = e.playlists.filter(l => l.my_role === 'owner' && (miss('starts') ? l.name.includes(p.prefix) : l.name.startsWith(p.prefix)))
    .map(l => l.playlist_id);
  const songs = index(e.songs, 'song_id');
  const picked = unique(e.entries.filter(x => sources.includes(x.playlist_id) && songs[x.song_id]?.status === 'available').map(x => x.song_id));
  const members = miss('members') ? [] : e.members.filter(m => sources.includes(m.playlist_id));
  const editors = miss('roles') ? [] : unique(members.filter(m => m.role === 'editor').map(m => m.user_id));
  const viewers = unique(members.map(m => m.user_id)).filter(id => !editors.includes(id));
  const {playlist_id} = create_playlist({name: p.name, visibility: 'private'});
  for (const add of chunks(picked, 20)) edit_playlist_songs({playlist_id, add});
  for (const user_ids of chunks(editors, 10)) share_playlist({playlist_id, user_ids, role: 'editor'});
  for (const user_ids of chunks(viewers, 10)) share_playlist({playlist_id, user_ids, role: 'viewer'});
  if (!miss('delete')) for (const id of sources) delete_playlist({playlist_id: id});
python:
  gather:
    playlists: all_pages(list_playlists)
    members: |
      [m for x in e['playlists'] if x['my_role'] == 'owner' and p['prefix'] in x['name']
       for m in all_pages(list_playlist_members, playlist_id=x['playlist_id'])]
    entries: |
      [s for x in e['playlists'] if x['my_role'] == 'owner' and p['prefix'] in x['name']
       for s in all_pages(list_playlist_songs, playlist_id=x['playlist_id'])]
    songs: |
      [s for ids in chunks(unique([x['song_id'] for x in e['entries']]), 20) for s in get_songs(song_ids=ids)['items']]
  act: |
    sources = [x['playlist_id'] for x in e['playlists'] if x['my_role'] == 'owner' and x['name'].startswith(p['prefix'])]
    available = {s['song_id'] for s in e['songs'] if s['status'] == 'available'}
    picked = sorted({x['song_id'] for x in e['entries'] if x['playlist_id'] in sources} & available)
    members = [m for m in e['members'] if m['playlist_id'] in sources]
    editors = {m['user_id'] for m in members if m['role'] == 'editor'}
    merged = create_playlist(name=p['name'], visibility='private')['playlist_id']
    for ids in chunks(picked, 20):
        edit_playlist_songs(playlist_id=merged, add=ids)
    for role, people in (('editor', editors), ('viewer', {m['user_id'] for m in members} - editors)):
        for ids in chunks(sorted(people), 10):
            share_playlist(playlist_id=merged, user_ids=ids, role=role)
    for source in sources:
        delete_playlist(playlist_id=source)
