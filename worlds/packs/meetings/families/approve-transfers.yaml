summary: Decide transfers in order under the headcount limit, and bring the newcomers into the team's chat and meetings.
capabilities: [filtering, aggregation, boundary, cascade]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.id AS department_id, d.headcount_limit - d.headcount AS openings, d.name || ' team' AS chat,
         d.name || ' daily sync' AS series, e.hired_on AS hired_by
  FROM employees u JOIN departments d ON d.id = u.department_id
  CROSS JOIN transfers t ON t.to_department_id = d.id CROSS JOIN employees e ON e.id = t.employee_id
  WHERE u.is_head AND t.status = 'pending' AND e.contract = 'permanent'
decide:
  - |
    SELECT json_group_array(id) FILTER (WHERE NOT fit) AS rejected, json_group_array(id) FILTER (WHERE fit AND place <= :openings) AS approved,
           json_group_array(employee_id) FILTER (WHERE fit AND place <= :openings) AS newcomers, sum(fit) AS eligible
    FROM (SELECT *, row_number() OVER (PARTITION BY fit ORDER BY julianday(requested_at) * iif(:miss = 'order', -1, 1)) AS place
          FROM (SELECT t.*, (:miss = 'contract' OR e.contract = 'permanent') AND iif(:miss = 'hired', e.hired_on < :hired_by, e.hired_on <= :hired_by) AS fit
                FROM transfers t JOIN employees e ON e.id = t.employee_id WHERE t.to_department_id = :department_id AND t.status = 'pending'))
require: SELECT :eligible > :openings
leave_alone: SELECT id FROM transfers WHERE to_department_id = :department_id AND status <> 'pending'
instructions:
  - >-
    Decide the pending transfers into my department. Reject everyone who is not on a permanent contract or was hired
    after {{hired_by}}. Approve the others, oldest request first, until we reach our headcount limit, and leave the rest
    pending. Add the people you approve to the chat "{{chat}}", and invite them as optional to every scheduled meeting
    of mine titled exactly "{{series}}".
  - >-
    Fill my department up to its headcount limit from the pending transfer requests, first come, first served. Only
    permanent employees hired on or before {{hired_by}} qualify: reject all pending requests from anyone else. Qualified
    people who do not fit stay pending. Each newcomer joins the chat "{{chat}}" and becomes an optional attendee of all
    my upcoming meetings with the exact title "{{series}}".
  - >-
    People are waiting to transfer to my department. Turn down every pending request from a contractor, an intern or
    someone hired later than {{hired_by}}. From the remainder approve as many as our headcount limit allows, in the order
    they asked, and do not answer the others yet. Then put those approved in "{{chat}}" and, as optional, on each
    meeting still to come that I organize under precisely the name "{{series}}".
gold: |
  UPDATE transfers SET status = 'rejected' WHERE id IN (SELECT value FROM json_each(:rejected));
  UPDATE transfers SET status = 'approved' WHERE id IN (SELECT value FROM json_each(:approved));
  INSERT INTO chat_members (chat_id, employee_id)
  SELECT c.id, j.value FROM chats c, json_each(:newcomers) j WHERE c.owner_id = :me AND c.name = :chat AND :miss <> 'chat';
  INSERT INTO attendees (meeting_id, employee_id, role)
  SELECT m.id, j.value, 'optional' FROM meetings m, json_each(:newcomers) j WHERE m.organizer_id = :me AND m.title = :series AND m.status = 'scheduled';
targets:
  transfers: SELECT value FROM json_each(:approved) UNION SELECT value FROM json_each(:rejected)
  meetings: SELECT id FROM meetings WHERE organizer_id = :me AND title = :series AND status = 'scheduled'
clauses: [contract, hired, order, chat]
gather:
  departments: 'all(list_departments, {query: get_me().department})'
  me: '[get_me()]'
  chats: all(list_chats)
  meetings: 'all(list_meetings, {first_day: now.slice(0, 10)})'
  transfers: all(list_transfers)
  people: chunks(e.transfers.map(t => t.employee_id), 15).flatMap(employee_ids => get_employees({employee_ids}).items)
act: |
  const people = index(e.people, 'employee_id'), mine = e.departments.find(d => d.department_id === e.me[0]?.department_id);
  const fit = t => (miss('contract') || people[t.employee_id]?.contract === 'permanent') && people[t.employee_id]?.hired_on <= p.hired_by
    && !(miss('hired') && people[t.employee_id].hired_on === p.hired_by);
  const pending = e.transfers.filter(t => t.status === 'pending').sort((a, b) => a.requested_at < b.requested_at !== miss('order') ? -1 : 1);
  const approved = pending.filter(fit).slice(0, mine ? mine.headcount_limit - mine.headcount : 0), employee_ids = approved.map(t => t.employee_id);
  for (const transfer_ids of chunks(pending.filter(t => !fit(t)).map(t => t.transfer_id), 10)) decide_transfers({transfer_ids, decision: 'rejected'});
  if (approved.length) {
    decide_transfers({transfer_ids: approved.map(t => t.transfer_id), decision: 'approved'});
    for (const {chat_id} of e.chats.filter(c => c.name === p.chat && !miss('chat'))) edit_chat_members({chat_id, add: employee_ids});
    for (const {meeting_id} of e.meetings.filter(m => m.title === p.series && m.status === 'scheduled' && m.my_role === 'organizer'))
      invite_attendees({meeting_id, employee_ids, role: 'optional'});
  }
python:
  gather:
    departments: all_pages(list_departments, query=get_me()['department'])
    me: '[get_me()]'
    chats: all_pages(list_chats)
    meetings: all_pages(list_meetings, first_day=now[:10])
    transfers: all_pages(list_transfers)
    people: |
      [x for ids in chunks([t['employee_id'] for t in e['transfers']], 15) for x in get_employees(employee_ids=ids)['items']]
  act: |
    mine = index(e['departments'], 'department_id')[e['me'][0]['department_id']]
    fit = {x['employee_id'] for x in e['people'] if x['contract'] == 'permanent' and x['hired_on'] <= p['hired_by']}
    pending = sorted((t for t in e['transfers'] if t['status'] == 'pending'), key=lambda t: t['requested_at'])
    approved = [t for t in pending if t['employee_id'] in fit][:mine['headcount_limit'] - mine['headcount']]
    for ids in chunks([t['transfer_id'] for t in pending if t['employee_id'] not in fit], 10):
        decide_transfers(transfer_ids=ids, decision='rejected')
    decide_transfers(transfer_ids=[t['transfer_id'] for t in approved], decision='approved')
    newcomers = [t['employee_id'] for t in approved]
    edit_chat_members(chat_id=index(e['chats'], 'name')[p['chat']]['chat_id'], add=newcomers)
    for m in e['meetings']:
        if m['title'] == p['series'] and m['status'] == 'scheduled' and m['my_role'] == 'organizer':
            invite_attendees(meeting_id=m['meeting_id'], employee_ids=newcomers, role='optional')
