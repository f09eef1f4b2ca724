- name: list_chats
  description: List the group chats that you are in. my_role is owner, admin or member. meeting_id is the linked meeting, if any. An archived chat is read-only.
  page: |
    SELECT c.id AS chat_id, c.name, m.role AS my_role, c.meeting_id, c.archived AS "archived:bool", m.muted AS "muted:bool", c.member_count,
           (SELECT max(sent_at) FROM messages WHERE chat_id = c.id) AS last_message_at
    FROM chat_members m CROSS JOIN chats c ON c.id = m.chat_id WHERE m.employee_id = :me ORDER BY c.name, c.id
  page_size: 15
  shows: {chats: [chat_id], chat_members: [chat_id, me]}

- name: list_chat_members
  description: List the members of a chat.
  parameters:
    chat_id: {type: integer}
  required: [chat_id]
  steps:
    - guard: |
        SELECT 'You are in no chat ' || :chat_id || '. Find ids with list_chats.'
        WHERE NOT EXISTS (SELECT 1 FROM chat_members WHERE chat_id = :chat_id AND employee_id = :me)
  page: |
    SELECT m.chat_id, m.employee_id, e.name, m.role FROM chat_members m JOIN employees e ON e.id = m.employee_id
    WHERE m.chat_id = :chat_id ORDER BY e.name, e.id
  shows: {chat_members: [chat_id, employee_id]}

- name: list_messages
  description: List a chat's messages, newest first.
  parameters:
    chat_id: {type: integer}
    first_day: {type: string, description: 'Only from this day on, YYYY-MM-DD.'}
  required: [chat_id]
  steps:
    - guard: |
        SELECT 'You are in no chat ' || :chat_id || '. Find ids with list_chats.'
        WHERE NOT EXISTS (SELECT 1 FROM chat_members WHERE chat_id = :chat_id AND employee_id = :me)
    - guard: SELECT 'Write first_day as YYYY-MM-DD.' WHERE date(:first_day, '+0 days') IS NOT :first_day
  page: |
    SELECT id AS message_id, chat_id, sender_id, text, sent_at FROM messages
    WHERE chat_id = :chat_id AND sent_at >= ifnull(:first_day, '') ORDER BY sent_at DESC, id DESC
  shows: {messages: [message_id]}

- name: create_chat
  description: Create a group chat with you as owner and only member. meeting_id links it to a meeting that you organize, which can have one chat.
  parameters:
    name: {type: string, minLength: 1, maxLength: 100}
    meeting_id: {type: integer}
  required: [name]
  steps:
    - guard: |
        SELECT 'You organize no meeting ' || :meeting_id || '. Check list_meetings.'
        WHERE :meeting_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM meetings WHERE id = :meeting_id AND organizer_id = :me)
        UNION ALL SELECT 'That meeting already has chat ' || id || '. Use it.' FROM chats WHERE meeting_id = :meeting_id
    - write: INSERT INTO chats (owner_id, name, meeting_id) VALUES (:me, :name, :meeting_id)
  row: SELECT last_insert_rowid() AS chat_id

- name: edit_chat_members
  description: Add or remove people, by employee id, in a chat where you are owner or admin. Adding a current member changes nothing.
  parameters:
    chat_id: {type: integer}
    add: {type: array, items: {type: integer}, maxItems: 10}
    remove: {type: array, items: {type: integer}, maxItems: 10}
  required: [chat_id]
  steps:
    - guard: |
        SELECT 'You are not owner or admin of a chat ' || :chat_id || '. Check my_role in list_chats.'
        WHERE NOT EXISTS (SELECT 1 FROM chat_members WHERE chat_id = :chat_id AND employee_id = :me AND role <> 'member')
    - guard: SELECT 'Chat ' || id || ' is archived, so it is read-only.' FROM chats WHERE id = :chat_id AND archived
    - guard: |
        SELECT 'No active employee ' || value || '. Check list_employees.' FROM json_each(:add) j
        WHERE NOT EXISTS (SELECT 1 FROM employees WHERE id = j.value AND status = 'active')
        UNION ALL SELECT 'Employee ' || value || ' is the owner or not in the chat. Check list_chat_members.' FROM json_each(:remove)
        WHERE value NOT IN (SELECT employee_id FROM chat_members WHERE chat_id = :chat_id AND role <> 'owner')
        UNION ALL SELECT 'Employee ' || value || ' is in both add and remove. Choose one.' FROM json_each(:add)
        WHERE value IN (SELECT value FROM json_each(:remove))
    - write: |
        DELETE FROM chat_members WHERE chat_id = :chat_id AND employee_id IN (SELECT value FROM json_each(:remove));
        INSERT OR IGNORE INTO chat_members (chat_id, employee_id) SELECT :chat_id, value FROM json_each(:add);
  row: SELECT member_count FROM chats WHERE id = :chat_id

- name: update_chats
  description: Mute or unmute chats for yourself, or archive or restore chats that you own.
  parameters:
    chat_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    muted: {type: boolean}
    archived: {type: boolean}
  required: [chat_ids]
  steps:
    - guard: |
        SELECT 'Give muted, archived or both.' WHERE :muted IS NULL AND :archived IS NULL
        UNION ALL SELECT iif(:archived IS NULL, 'You are in no chat ', 'You own no chat ') || value || '. Check list_chats.' FROM json_each(:chat_ids)
        WHERE value NOT IN (SELECT chat_id FROM chat_members WHERE employee_id = :me AND (:archived IS NULL OR role = 'owner'))
    - write: |
        UPDATE chat_members SET muted = ifnull(:muted, muted) WHERE employee_id = :me AND chat_id IN (SELECT value FROM json_each(:chat_ids));
        UPDATE chats SET archived = ifnull(:archived, archived) WHERE id IN (SELECT value FROM json_each(:chat_ids));
  row: SELECT changes() AS updated

- name: post_message
  description: Post a message in a chat. It cannot be taken back.
  parameters:
    chat_id: {type: integer}
    text: {type: string, minLength: 1, maxLength: 2000}
  required: [chat_id, text]
  steps:
    - guard: |
        SELECT 'You are in no chat ' || :chat_id || '. Find ids with list_chats.'
        WHERE NOT EXISTS (SELECT 1 FROM chat_members WHERE chat_id = :chat_id AND employee_id = :me)
    - guard: SELECT 'Chat ' || id || ' is archived, so it is read-only.' FROM chats WHERE id = :chat_id AND archived
    - write: INSERT INTO messages (chat_id, sender_id, text) VALUES (:chat_id, :me, :text)
  row: SELECT last_insert_rowid() AS message_id
