summary: Take the people who keep accepting and not coming off the rest of a series.
capabilities: [full-retrieval, aggregation]
suite: core
count: 6
choices: |
  SELECT u.id AS me, d.name || ' daily sync' AS series, n.value AS times
  FROM employees u JOIN departments d ON d.id = u.department_id, json_each('[2, 3, 4]') n WHERE u.is_head
decide:
  - |
    SELECT json_group_array(employee_id) AS picked FROM (
      SELECT a.employee_id FROM meetings m CROSS JOIN attendees a ON a.meeting_id = m.id
      WHERE m.organizer_id = :me AND m.title = :series AND m.status = 'held' AND NOT a.attended AND (:miss = 'accepted' OR a.response = 'accepted')
      GROUP BY a.employee_id HAVING count(*) >= :times + (:miss = 'enough'))
require: SELECT json_array_length(:picked) BETWEEN 2 AND 5
instructions:
  - >-
    Look at all the past meetings of mine titled exactly "{{series}}" that were held. Anyone who accepted but then did
    not attend at least {{times}} of them is to be removed from every scheduled meeting with that title.
  - >-
    I am tired of no-shows at "{{series}}" (only meetings with that exact title count). A no-show is when someone had
    accepted a meeting that took place and was not there. Take everyone with {{times}} or more no-shows off all the
    upcoming ones, whatever they answered to those.
  - >-
    Uninvite from all my remaining scheduled "{{series}}" meetings the people who, {{times}} times or more, accepted one
    that was held and failed to turn up. Absences after declining or not answering do not count, nor do meetings whose
    title is merely similar.
gold: |
  DELETE FROM attendees WHERE employee_id IN (SELECT value FROM json_each(:picked))
    AND meeting_id IN (SELECT id FROM meetings WHERE organizer_id = :me AND title = :series AND status = 'scheduled')
targets:
  meetings: SELECT id FROM meetings WHERE organizer_id = :me AND title = :series AND status <> 'cancelled'
clauses: [accepted, enough]
gather:
  meetings: all(list_meetings)
  attendees: |
    e.meetings.filter(m => m.title === p.series).flatMap(m => all(list_attendees, {meeting_id: m.meeting_id}))
act: |
  const absences = group(e.attendees.filter(a => a.attended === false && (miss('accepted') || a.response === 'accepted')), 'employee_id');
  for (const {meeting_id} of e.meetings.filter(m => m.title === p.series && m.status === 'scheduled')) {
    const out = e.attendees.filter(a => a.meeting_id === meeting_id && absences[a.employee_id]?.length >= p.times + (miss('enough') ? 1 : 0));
    if (out.length) remove_attendees({meeting_id, employee_ids: out.map(a => a.employee_id)});
  }
python:
  gather:
    meetings: all_pages(list_meetings)
    attendees: |
      [a for m in e['meetings'] if m['title'] == p['series'] for a in all_pages(list_attendees, meeting_id=m['meeting_id'])]
  act: |
    absences = [a['employee_id'] for a in e['attendees'] if a['attended'] is False and a['response'] == 'accepted']
    for m in e['meetings']:
        out = [a['employee_id'] for a in e['attendees'] if a['meeting_id'] == m['meeting_id'] and absences.count(a['employee_id']) >= p['times']]
        if out and m['status'] == 'scheduled':
            remove_attendees(meeting_id=m['meeting_id'], employee_ids=out)
