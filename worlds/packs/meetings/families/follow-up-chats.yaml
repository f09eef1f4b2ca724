summary: Open a chat for each past meeting with enough open action items, or reuse the one it has.
capabilities: [full-retrieval, aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS first_day, n.value AS items
  FROM employees u, json_each('["2026-04-27", "2026-04-28", "2026-04-29", "2026-04-30"]') d, json_each('[2, 3]') n WHERE u.is_head
decide:
  - |
    SELECT json_group_array(id) AS picked FROM meetings m WHERE organizer_id = :me AND status = 'held' AND starts_at >= :first_day
      AND (SELECT count(*) FROM action_items WHERE meeting_id = m.id AND (status = 'open' OR :miss = 'open')) >= :items + (:miss = 'enough')
  - |
    SELECT json_group_array(value) AS fresh FROM json_each(:picked) j WHERE NOT EXISTS (SELECT 1 FROM chats WHERE meeting_id = j.value)
require: SELECT json_array_length(:fresh) BETWEEN 3 AND 8
leave_alone: SELECT id FROM chats WHERE meeting_id IN (SELECT value FROM json_each(:picked))
instructions:
  - >-
    For each meeting I organized on or after {{first_day}} that was held and still has at least {{items}} open action
    items, post "Please update your action items" in its chat. If it has no chat, first create one linked to it, named
    exactly like the meeting, and add the assignees of its open items. Do not change the members of existing chats.
  - >-
    Chase the follow-ups from the meetings I have held as organizer since {{first_day}}, that day included. Where
    {{items}} or more of a meeting's action items are open, its linked chat gets the message "Please update your action
    items". A meeting that lacks a chat needs a new linked one, with the meeting's title as its name and just me and the
    people who have an open item from it. Chats that exist only get the message.
  - >-
    Which of my own past meetings from {{first_day}} onwards left {{items}} or more action items that are still open?
    Make sure each has a linked chat: keep an existing one as it is, otherwise create it under the meeting's title and
    bring in whoever is assigned those open items. Then send "Please update your action items" once to each of these
    meetings' chats, old or new.
gold: |
  INSERT INTO chats (owner_id, name, meeting_id) SELECT :me, title, id FROM meetings WHERE id IN (SELECT value FROM json_each(:fresh));
  INSERT OR IGNORE INTO chat_members (chat_id, employee_id)
  SELECT c.id, i.assignee_id FROM chats c JOIN action_items i ON i.meeting_id = c.meeting_id
  WHERE c.meeting_id IN (SELECT value FROM json_each(:fresh)) AND (i.status = 'open' OR :miss = 'open');
  INSERT INTO messages (chat_id, sender_id, text)
  SELECT id, :me, 'Please update your action items' FROM chats WHERE meeting_id IN (SELECT value FROM json_each(iif(:miss = 'existing', :fresh, :picked)));
targets:
  action_items: SELECT id FROM action_items WHERE status = 'open' AND meeting_id IN (SELECT value FROM json_each(:picked))
clauses: [open, enough, existing]
gather:
  chats: all(list_chats)
  meetings: 'all(list_meetings, {first_day: p.first_day, last_day: now.slice(0, 10)})'
  items: |
    e.meetings.filter(m => m.my_role === 'organizer').flatMap(m => all(list_action_items, {meeting_id: m.meeting_id}))
act: |
  const open = group(e.items.filter(i => miss('open') || i.status === 'open'), 'meeting_id'), chats = index(e.chats, 'meeting_id');
  for (const {meeting_id, title} of e.meetings.filter(m => open[m.meeting_id]?.length >= p.items + (miss('enough') ? 1 : 0))) {
    if (chats[meeting_id] && miss('existing')) continue;
    const {chat_id} = chats[meeting_id] ?? create_chat({name: title, meeting_id});
    if (!chats[meeting_id]) for (const add of chunks(unique(open[meeting_id].map(i => i.assignee_id)), 10)) edit_chat_members({chat_id, add});
    post_message({chat_id, text: 'Please update your action items'});
  }
