summary: Turn a chat's sign-ups and withdrawals into a meeting with a limited number of places.
capabilities: [full-retrieval, filtering, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, c.id AS chat_id, c.name AS chat, upper(substr(c.name, instr(c.name, ': ') + 2, 1)) || substr(c.name, instr(c.name, ': ') + 3) AS title,
         d.value AS deadline, n.value AS places, date('2026-05-26', (c.id % 3) || ' days') AS day
  FROM employees u CROSS JOIN chats c ON c.owner_id = u.id, json_each('["2026-05-07 12:30", "2026-05-07 15:30", "2026-05-08 10:00"]') d, json_each('[6, 8, 10]') n
  WHERE u.is_head AND c.name LIKE '%sign-up:%'
decide:
  - |
    SELECT json_group_array(json_array(sender_id, iif(place <= :places, 'required', 'optional'))) AS picked FROM (
      SELECT sender_id, row_number() OVER (ORDER BY at) AS place FROM (
        SELECT sender_id, text, max(sent_at) AS at FROM messages
        WHERE chat_id = :chat_id AND sender_id <> :me AND (:miss = 'deadline' OR sent_at < :deadline)
          AND (text LIKE '+1%' OR (text LIKE '-1%' AND :miss <> 'withdrawn') OR (:miss = 'starts' AND text LIKE '%+1%'))
        GROUP BY sender_id)
      WHERE text NOT LIKE '-1%')
require: SELECT json_array_length(:picked) >= :places + 3
instructions:
  - >-
    Create a meeting "{{title}}" on {{day}} from 14:00 to 16:00, with no room, for the people who signed up in the chat
    "{{chat}}". A vote is a message from anyone but me that starts with +1 or -1 and was sent before {{deadline}}; only
    each person's last vote counts. Order those whose last vote is +1 by the time of that vote, and invite the first
    {{places}} as required and the rest as optional.
  - >-
    Sign-up in "{{chat}}" closed at {{deadline}}, so ignore later messages, and my own. People are in if their latest
    message beginning with +1 or -1 begins with +1, and they queue by when they sent that latest one. Set up "{{title}}"
    for {{day}}, 14:00-16:00, without a room: the {{places}} at the front of the queue are required, and everyone else
    who is in is optional.
  - >-
    Read the chat "{{chat}}" up to {{deadline}}. For each person other than me, keep only their final message that opens
    with "+1" (coming) or "-1" (not coming). Invite all who are coming to a new roomless meeting "{{title}}", {{day}}
    14:00 to 16:00. The {{places}} whose kept messages are the oldest are required; the others are optional.
gold: |
  INSERT INTO meetings (organizer_id, title, starts_at, ends_at) VALUES (:me, :title, :day || ' 14:00', :day || ' 16:00');
  INSERT INTO attendees (meeting_id, employee_id, role)
  SELECT (SELECT max(id) FROM meetings), value ->> 0, value ->> 1 FROM json_each(:picked) ORDER BY 2;
targets:
  messages: SELECT id FROM messages WHERE chat_id = :chat_id AND sent_at < :deadline AND sender_id IN (SELECT value ->> 0 FROM json_each(:picked)) AND text LIKE '+1%'
clauses: [deadline, withdrawn, starts]
gather:
  me: '[get_me()]'
  chats: all(list_chats)
  messages: 'e.chats.filter(c => c.name === p.chat).flatMap(c => all(list_messages, {chat_id: c.chat_id}))'
act: |
  const votes = e.messages.filter(m => m.sender_id !== e.me[0]?.employee_id && (miss('deadline') || m.sent_at < p.deadline)
    && (m.text.startsWith('+1') || (m.text.startsWith('-1') && !miss('withdrawn')) || (miss('starts') && m.text.includes('+1'))))
    .sort((a, b) => a.sent_at < b.sent_at ? -1 : 1);
  const last = index(votes, 'sender_id');
  const queue = votes.filter(m => last[m.sender_id] === m && !m.text.startsWith('-1')).map(m => m.sender_id);
  const {meeting_id} = create_meeting({title: p.title, starts_at: `${p.day} 14:00`, ends_at: `${p.day} 16:00`});
  for (const [role, people] of [['required', queue.slice(0, p.places)], ['optional', queue.slice(p.places)]])
    for (const employee_ids of chunks(people, 10)) invite_attendees({meeting_id, employee_ids, role});
