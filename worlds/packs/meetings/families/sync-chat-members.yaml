summary: Make a chat's members match the staff of three departments.
capabilities: [full-retrieval, filtering]
suite: core
count: 6
choices: |
  SELECT u.id AS me, c.id AS chat_id, c.name AS chat, a.name AS one, b.name AS other
  FROM employees u CROSS JOIN chats c ON c.owner_id = u.id
  CROSS JOIN departments a ON a.office_id = u.office_id AND a.id <> u.department_id
  CROSS JOIN departments b ON b.office_id = u.office_id AND b.id <> u.department_id AND b.id > a.id
  WHERE u.is_head AND c.meeting_id IS NULL AND NOT c.archived AND c.name NOT LIKE '% team' AND c.name NOT LIKE '%sign-up%'
decide:
  - |
    SELECT json_group_array(e.id) AS wanted FROM departments d CROSS JOIN employees e ON e.department_id = d.id
    WHERE (d.name IN (:one, :other) OR d.id = (SELECT department_id FROM employees WHERE id = :me))
      AND e.status = 'active' AND (:miss = 'contract' OR e.contract <> 'contractor')
  - |
    SELECT json_group_array(employee_id) AS removed FROM chat_members
    WHERE chat_id = :chat_id AND (role = 'member' OR (role = 'admin' AND :miss = 'admins')) AND :miss <> 'remove'
      AND employee_id NOT IN (SELECT value FROM json_each(:wanted))
leave_alone: SELECT employee_id FROM chat_members WHERE chat_id = :chat_id AND role = 'member' AND employee_id IN (SELECT value FROM json_each(:wanted))
instructions:
  - >-
    The chat "{{chat}}" should hold everyone who currently works in my department, {{one}} or {{other}}, apart from
    contractors. Add whoever is missing and remove everybody else, but never remove an admin, even one who has left.
  - >-
    Fix the membership of "{{chat}}". Its admins stay whatever their situation. Beyond them, the members must be exactly
    the active permanent staff and interns of three departments: mine, {{one}} and {{other}}.
  - >-
    We are reopening the chat "{{chat}}" for my department and the {{one}} and {{other}} departments. Bring in all of
    their active people who are not contractors. Take out any member who does not fit that description, except the
    chat's admins, who all stay.
gold: |
  DELETE FROM chat_members WHERE chat_id = :chat_id AND employee_id IN (SELECT value FROM json_each(:removed));
  INSERT OR IGNORE INTO chat_members (chat_id, employee_id) SELECT :chat_id, value FROM json_each(:wanted);
targets:
  employees: SELECT value FROM json_each(:wanted)
  chat_members: SELECT :chat_id, value FROM json_each(:removed)
clauses: [contract, admins, remove]
gather:
  me: '[get_me()]'
  chats: all(list_chats)
  members: 'e.chats.filter(c => c.name === p.chat).flatMap(c => all(list_chat_members, {chat_id: c.chat_id}))'
  departments: '[p.one, p.other].flatMap(query => all(list_departments, {query}).filter(d => d.name === query))'
  people: |
    [...e.me, ...e.departments].flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
act: |
  const chat_id = e.chats.find(c => c.name === p.chat)?.chat_id, members = index(e.members, 'employee_id');
  const wanted = e.people.filter(x => x.status === 'active' && (miss('contract') || x.contract !== 'contractor')).map(x => x.employee_id);
  const extra = e.members.filter(m => (m.role === 'member' || (m.role === 'admin' && miss('admins'))) && !wanted.includes(m.employee_id));
  if (chat_id) {
    for (const add of chunks(wanted.filter(id => !members[id]), 10)) edit_chat_members({chat_id, add});
    if (!miss('remove')) for (const remove of chunks(extra.map(m => m.employee_id), 10)) edit_chat_members({chat_id, remove});
  }
