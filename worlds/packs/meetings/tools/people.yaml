- name: get_me
  description: Get your own id, department and office.
  row: |
    SELECT e.id AS employee_id, e.name, e.department_id, d.name AS department, e.office_id, e.work_starts, e.work_ends
    FROM employees e JOIN departments d ON d.id = e.department_id WHERE e.id = :me
  shows: {employees: [employee_id]}

- name: list_departments
  description: List departments, optionally those whose name contains query.
  parameters:
    query: {type: string}
  page: |
    SELECT d.id AS department_id, d.name, d.office_id, o.name AS office, d.headcount, d.headcount_limit
    FROM departments d JOIN offices o ON o.id = d.office_id WHERE instr(lower(d.name), lower(ifnull(:query, ''))) ORDER BY d.name
  shows: {departments: [department_id]}

- name: list_employees
  description: List people, optionally by department or part of their name. status is active or left.
  parameters:
    department_id: {type: integer}
    query: {type: string}
  steps:
    - guard: |
        SELECT 'No department ' || :department_id || '. Find ids with list_departments.'
        WHERE :department_id NOT IN (SELECT id FROM departments)
  page: |
    SELECT id AS employee_id, name, title, department_id, status FROM employees
    WHERE department_id = ifnull(:department_id, department_id) AND instr(lower(name), lower(ifnull(:query, ''))) ORDER BY name, id
  page_size: 15
  shows: {employees: [employee_id]}

- name: get_employees
  description: Get people's details. contract is permanent, contractor or intern. skills maps a skill to a level from 1 to 5 (best).
  parameters:
    employee_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 15}
  required: [employee_ids]
  steps:
    - guard: |
        SELECT 'No employee ' || value || '. Find ids with list_employees.' FROM json_each(:employee_ids) WHERE value NOT IN (SELECT id FROM employees)
  rows: |
    SELECT e.id AS employee_id, e.name, e.department_id, o.name AS office, e.contract, e.status, e.hired_on, e.left_on, e.work_starts, e.work_ends,
           (SELECT json_group_object(s.name, k.level) FROM employee_skills k JOIN skills s ON s.id = k.skill_id WHERE k.employee_id = e.id) AS "skills:json"
    FROM employees e JOIN offices o ON o.id = e.office_id WHERE e.id IN (SELECT value FROM json_each(:employee_ids)) ORDER BY e.id
  shows: {employees: [employee_id]}

- name: list_transfers
  description: List requests to transfer into the department you head. status is pending, approved, rejected or withdrawn.
  page: |
    SELECT t.id AS transfer_id, t.employee_id, e.name, t.from_department_id, t.reason, t.status, t.requested_at
    FROM transfers t JOIN employees e ON e.id = t.employee_id
    WHERE t.to_department_id = (SELECT department_id FROM employees WHERE id = :me AND is_head) ORDER BY e.name, t.id
  page_size: 10
  shows: {transfers: [transfer_id]}

- name: decide_transfers
  description: Decide pending transfers, for good. Approval moves the person at once, but changes no chat or meeting.
  parameters:
    transfer_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    decision: {type: string, enum: [approved, rejected]}
  required: [transfer_ids, decision]
  steps:
    - let: SELECT department_id AS mine FROM employees WHERE id = :me AND is_head
    - guard: |
        SELECT 'No pending transfer ' || value || ' into your department. Check list_transfers.' FROM json_each(:transfer_ids)
        WHERE value NOT IN (SELECT id FROM transfers WHERE to_department_id = :mine AND status = 'pending')
    - guard: |
        SELECT 'Your department has room for only ' || (headcount_limit - headcount) || ' more. Approve fewer.' FROM departments
        WHERE id = :mine AND :decision = 'approved' AND headcount + (SELECT count(DISTINCT value) FROM json_each(:transfer_ids)) > headcount_limit
    - write: UPDATE transfers SET status = :decision WHERE id IN (SELECT value FROM json_each(:transfer_ids))
  row: SELECT changes() AS decided

- name: list_leave_requests
  description: List the leave requests of the department you head. last_day is inclusive. status is pending, approved or rejected.
  page: |
    SELECT l.id AS leave_id, l.employee_id, l.kind, l.first_day, l.last_day, l.status, l.requested_at
    FROM employees e CROSS JOIN leave_requests l ON l.employee_id = e.id
    WHERE e.department_id = (SELECT department_id FROM employees WHERE id = :me AND is_head) ORDER BY l.first_day, l.id
  page_size: 15
  shows: {leave_requests: [leave_id]}

- name: decide_leave_requests
  description: Decide pending leave requests, for good. Approved leave goes on the person's calendar, but changes no meeting.
  parameters:
    leave_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
    decision: {type: string, enum: [approved, rejected]}
  required: [leave_ids, decision]
  steps:
    - guard: |
        SELECT 'No pending leave request ' || value || ' in your department. Check list_leave_requests.' FROM json_each(:leave_ids) j
        WHERE NOT EXISTS (SELECT 1 FROM leave_requests l JOIN employees e ON e.id = l.employee_id JOIN employees boss ON boss.id = :me
                          WHERE l.id = j.value AND l.status = 'pending' AND boss.is_head AND boss.department_id = e.department_id)
    - write: UPDATE leave_requests SET status = :decision WHERE id IN (SELECT value FROM json_each(:leave_ids))
  row: SELECT changes() AS decided
