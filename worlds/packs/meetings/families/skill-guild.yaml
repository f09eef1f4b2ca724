summary: Open a chat for the people in three departments who have a skill.
capabilities: [filtering, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, a.name AS one, b.name AS other, s.name AS skill, s.name || ' guild' AS chat, 2 + s.id % 2 AS level
  FROM employees u CROSS JOIN departments a ON a.office_id = u.office_id AND a.id <> u.department_id
  CROSS JOIN departments b ON b.office_id = u.office_id AND b.id <> u.department_id AND b.id > a.id, skills s WHERE u.is_head
decide:
  - |
    SELECT json_group_array(e.id) AS picked FROM departments d CROSS JOIN employees e ON e.department_id = d.id
    CROSS JOIN employee_skills k ON k.employee_id = e.id JOIN skills s ON s.id = k.skill_id
    WHERE (d.name IN (:one, :other) OR d.id = (SELECT department_id FROM employees WHERE id = :me)) AND e.id <> :me
      AND e.status = 'active' AND (:miss = 'interns' OR e.contract <> 'intern') AND s.name = :skill AND (:miss = 'level' OR k.level >= :level)
require: SELECT json_array_length(:picked) >= 11
instructions:
  - >-
    Start a chat called "{{chat}}" with everyone currently working in my department, {{one}} or {{other}} whose
    {{skill}} skill is at level {{level}} or higher, except interns. Post "Welcome to the guild" in it.
  - >-
    I am founding a guild across three departments: mine, {{one}} and {{other}}. Create the chat "{{chat}}", add their
    active people who have {{skill}} at level {{level}} or above and are not interns, and send the message "Welcome to
    the guild" there.
  - >-
    Who in {{one}}, {{other}} and my own department has at least level {{level}} in {{skill}}? Leaving out interns and
    people who have left, put them all in a new chat named "{{chat}}" and greet them with exactly "Welcome to the guild".
gold: |
  INSERT INTO chats (owner_id, name) VALUES (:me, :chat);
  INSERT INTO chat_members (chat_id, employee_id) SELECT (SELECT max(id) FROM chats), value FROM json_each(:picked);
  INSERT INTO messages (chat_id, sender_id, text) SELECT max(id), :me, 'Welcome to the guild' FROM chats;
targets:
  employees: SELECT value FROM json_each(:picked)
clauses: [level, interns]
gather:
  me: '[get_me()]'
  departments: '[p.one, p.other].flatMap(query => all(list_departments, {query}).filter(d => d.name === query))'
  people: |
    [...e.me, ...e.departments].flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
act: |
  const picked = e.people.filter(x => x.status === 'active' && (miss('interns') || x.contract !== 'intern')
    && x.skills[p.skill] >= (miss('level') ? 1 : p.level));
  const {chat_id} = create_chat({name: p.chat});
  for (const add of chunks(picked.map(x => x.employee_id), 10)) edit_chat_members({chat_id, add});
  post_message({chat_id, text: 'Welcome to the guild'});
