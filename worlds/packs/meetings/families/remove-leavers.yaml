summary: Remove people who left before a date from every chat that one can manage.
capabilities: [full-retrieval, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.value AS cutoff FROM employees u, json_each('["2026-04-16", "2026-04-21", "2026-04-22", "2026-04-23"]') d WHERE u.is_head
decide:
  - |
    SELECT json_group_array(json_array(m.chat_id, m.employee_id)) AS picked
    FROM chat_members mine CROSS JOIN chats c ON c.id = mine.chat_id CROSS JOIN chat_members m ON m.chat_id = c.id
    CROSS JOIN employees e ON e.id = m.employee_id
    WHERE mine.employee_id = :me AND mine.role <> 'member' AND NOT c.archived AND c.meeting_id IS NULL
      AND (e.left_on < :cutoff OR (:miss = 'before' AND e.left_on = :cutoff))
require: SELECT json_array_length(:picked) >= 10
leave_alone: SELECT id FROM chats WHERE owner_id = :me AND archived
instructions:
  - >-
    Remove everyone who left the company before {{cutoff}} from all the chats where I am the owner or an admin. Skip
    archived chats and those linked to a meeting. People who left on that day or later keep their access for now.
  - >-
    Security wants former employees out of our chats if their leaving date is earlier than {{cutoff}}. Do that in each
    chat that I own or am an admin of, other than archived ones and meeting chats.
  - >-
    In the chats I can manage (as owner or admin) that are neither archived nor linked to a meeting, take out every
    member, admin or not, who left the company strictly before {{cutoff}}.
gold: DELETE FROM chat_members WHERE (chat_id, employee_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:picked))
targets:
  chat_members: SELECT value ->> 0, value ->> 1 FROM json_each(:picked)
  employees: SELECT DISTINCT value ->> 1 FROM json_each(:picked)
clauses: [before]
gather:
  chats: all(list_chats)
  members: |
    e.chats.filter(c => c.my_role !== 'member' && !c.meeting_id).flatMap(c => all(list_chat_members, {chat_id: c.chat_id}))
  people: chunks(unique(e.members.map(m => m.employee_id)), 15).flatMap(employee_ids => get_employees({employee_ids}).items)
act: |
  const gone = index(e.people.filter(x => x.left_on && (miss('before') ? x.left_on <= p.cutoff : x.left_on < p.cutoff)), 'employee_id');
  for (const {chat_id} of e.chats.filter(c => !c.archived)) {
    const leavers = e.members.filter(m => m.chat_id === chat_id && gone[m.employee_id]);
    for (const remove of chunks(leavers.map(m => m.employee_id), 10)) edit_chat_members({chat_id, remove});
  }
