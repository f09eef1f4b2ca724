summary: Hand the leavers' open action items, one by one, to whoever has the least open work.
capabilities: [full-retrieval, filtering, aggregation, step-dependency]
suite: core
count: 6
choices: |
  SELECT u.id AS me, u.department_id, c.value AS contracts
  FROM employees u, json_each('["permanent employees", "permanent employees and contractors"]') c WHERE u.is_head
decide:
  - |
    WITH RECURSIVE orphans AS MATERIALIZED (
      SELECT i.* FROM employees e CROSS JOIN action_items i ON i.assignee_id = e.id
      WHERE e.department_id = :department_id AND e.status = 'left' AND i.status = 'open'),
    queue AS MATERIALIZED (SELECT row_number() OVER (ORDER BY hours DESC, due_on) AS n, * FROM orphans WHERE priority <> 'low' OR :miss = 'low'),
    takers AS MATERIALIZED (
      SELECT id AS who, hired_on, (SELECT total(hours) FROM action_items WHERE assignee_id = e.id AND status = 'open') AS load FROM employees e
      WHERE department_id = :department_id AND status = 'active' AND id <> :me AND (:miss = 'contract' OR instr(:contracts, contract))),
    walk (n, plan) AS (
      SELECT 0, '[]' UNION ALL
      SELECT q.n, json_insert(w.plan, '$[#]', json_array(q.id, q.hours, (
        SELECT who FROM (SELECT who, hired_on, load + (SELECT total(value ->> 1) FROM json_each(w.plan) WHERE value ->> 2 = who AND :miss <> 'running') AS sum
                         FROM takers) ORDER BY sum, hired_on LIMIT 1)))
      FROM walk w JOIN queue q ON q.n = w.n + 1)
    SELECT plan, (SELECT json_group_array(id) FROM orphans WHERE id NOT IN (SELECT id FROM queue)) AS dropped,
           EXISTS (SELECT 1 FROM queue GROUP BY hours, due_on HAVING count(*) > 1) AS tied
    FROM walk ORDER BY n DESC LIMIT 1
require: SELECT json_array_length(:plan) >= 8
ties: SELECT 1 WHERE :tied
instructions:
  - >-
    Some people in my department have left the company but still have open action items. Mark the low-priority ones
    dropped, without reassigning them. Share out the others among my department's active {{contracts}}, not me: take the items by most
    hours first (then earliest due date) and give each to the person with the fewest hours of open items at that moment,
    counting what you have just assigned. On a tie, choose whoever was hired first.
  - >-
    Deal with the open action items assigned to my department's people who have left the company. Low priority: just
    set the status to dropped. Any other priority: reassign one at a time, largest estimate first and the earlier due date among equals,
    always to the least loaded of the {{contracts}} who now work in my department, other than me. Load is the total
    hours of a person's open items, new ones included; the longest serving wins a tie.
  - >-
    The open action items of everyone in my department whose status is left need new owners, except those of low
    priority, which you should only mark as dropped.
    Candidates are the active {{contracts}} of my department, excluding me. Go from the biggest item in hours to the
    smallest, sooner due date first when equal. Each goes to the candidate whose open items then add up to the fewest
    hours (update the totals as you go), and among equals to the one hired earliest.
gold: |
  UPDATE action_items SET status = 'dropped' WHERE id IN (SELECT value FROM json_each(:dropped));
  UPDATE action_items SET assignee_id = (SELECT value ->> 2 FROM json_each(:plan) WHERE value ->> 0 = action_items.id)
  WHERE id IN (SELECT value ->> 0 FROM json_each(:plan));
targets:
  action_items: SELECT value ->> 0 FROM json_each(:plan) UNION SELECT value FROM json_each(:dropped)
clauses: [low, contract, running]
gather:
  me: '[get_me()]'
  people: |
    e.me.flatMap(d => chunks(all(list_employees, {department_id: d.department_id}).map(x => x.employee_id), 15))
      .flatMap(employee_ids => get_employees({employee_ids}).items)
  items: |
    e.people.filter(x => x.employee_id !== e.me[0].employee_id).flatMap(x => all(list_action_items, {assignee_id: x.employee_id}))
act: |
  const people = index(e.people, 'employee_id'), open = e.items.filter(i => i.status === 'open');
  const takers = e.people.filter(x => x.status === 'active' && x.employee_id !== e.me[0]?.employee_id && (miss('contract') || p.contracts.includes(x.contract)))
    .map(x => ({...x, load: open.filter(i => i.assignee_id === x.employee_id).reduce((sum, i) => sum + i.hours, 0)}));
  for (const item of open.filter(i => people[i.assignee_id]?.status === 'left').sort((a, b) => b.hours - a.hours || (a.due_on < b.due_on ? -1 : 1))) {
    const [taker] = takers.sort((a, b) => a.load - b.load || (a.hired_on < b.hired_on ? -1 : 1));
    if (item.priority === 'low' && !miss('low')) update_action_items({item_ids: [item.item_id], status: 'dropped'});
    else if (taker) {
      update_action_items({item_ids: [item.item_id], assignee_id: taker.employee_id});
      if (!miss('running')) taker.load += item.hours;
    }
  }
