summary: Mute or unmute each chat by how many messages others have posted in it.
capabilities: [aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS since, n.value AS noisy
  FROM employees u, json_each('["2026-05-06", "2026-05-07"]') d, json_each('[4, 5, 6, 7]') n WHERE u.is_head
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE loud AND NOT muted) AS mute, json_group_array(id) FILTER (WHERE muted AND NOT loud) AS unmute
    FROM (SELECT c.id, m.muted,
                 (SELECT count(*) FROM messages WHERE chat_id = c.id AND sent_at >= :since AND (:miss = 'others' OR sender_id <> :me))
                   >= :noisy + (:miss = 'enough') AS loud
          FROM chat_members m JOIN chats c ON c.id = m.chat_id WHERE m.employee_id = :me AND NOT c.archived)
require: SELECT json_array_length(:mute) >= 5
instructions:
  - >-
    Mute every chat of mine in which other people have posted at least {{noisy}} messages on or after {{since}}, and
    make sure that all my other chats are unmuted. Leave archived chats as they are.
  - >-
    Reset my chat notifications, skipping archived chats. Count each chat's messages from the start of {{since}} until
    now, not counting my own: with {{noisy}} or more it should be muted, and with fewer it should be unmuted.
  - >-
    I want exactly the noisy chats muted and the rest unmuted (do not touch archived ones). Noisy means {{noisy}} or more
    messages from people other than me since {{since}}, that day included.
gold: |
  UPDATE chat_members SET muted = NOT muted
  WHERE employee_id = :me AND chat_id IN (SELECT value FROM json_each(:mute) UNION SELECT value FROM json_each(:unmute))
targets:
  chats: SELECT value FROM json_each(:mute) UNION SELECT value FROM json_each(:unmute)
clauses: [enough, others]
gather:
  me: '[get_me()]'
  chats: all(list_chats)
  messages: |
    e.chats.filter(c => (c.last_message_at ?? '') >= p.since).flatMap(c => all(list_messages, {chat_id: c.chat_id, first_day: p.since}))
act: |
  const posts = group(e.messages.filter(m => miss('others') || m.sender_id !== e.me[0]?.employee_id), 'chat_id');
  const loud = c => (posts[c.chat_id]?.length ?? 0) >= p.noisy + (miss('enough') ? 1 : 0);
  for (const muted of [true, false]) {
    const wrong = e.chats.filter(c => !c.archived && loud(c) === muted && c.muted !== muted);
    for (const chat_ids of chunks(wrong.map(c => c.chat_id), 10)) update_chats({chat_ids, muted});
  }
python:
  gather:
    me: '[get_me()]'
    chats: all_pages(list_chats)
    messages: |
      [m for c in e['chats'] if (c['last_message_at'] or '') >= p['since']
       for m in all_pages(list_messages, chat_id=c['chat_id'], first_day=p['since'])]
  act: |
    posts = [m['chat_id'] for m in e['messages'] if m['sender_id'] != e['me'][0]['employee_id']]
    for muted in (True, False):
        wrong = [c['chat_id'] for c in e['chats']
                 if not c['archived'] and (posts.count(c['chat_id']) >= p['noisy']) == muted and c['muted'] != muted]
        for ids in chunks(wrong, 10):
            update_chats(chat_ids=ids, muted=muted)
