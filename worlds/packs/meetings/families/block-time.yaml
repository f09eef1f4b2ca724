summary: Add a block to the calendar.
capabilities: []
suite: smoke
count: 2
choices: |
  SELECT u.id AS me, t.value AS title, d.value AS day, m.value AS minutes
  FROM employees u, json_each('["Board paper", "Train to the airport"]') t, json_each('["2026-05-12", "2026-05-20"]') d, json_each('[45, 90]') m
  WHERE u.is_head
instructions:
  - Put a {{minutes}}-minute block called "{{title}}" on my calendar, starting at 07:30 on {{day}}.
  - Block {{minutes}} minutes of my calendar on {{day}} from 07:30, with the title "{{title}}".
gold: |
  INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at)
  VALUES (:me, 'block', :title, :day || ' 07:30', strftime('%Y-%m-%d %H:%M', :day || ' 07:30', :minutes || ' minutes'))
gather:
  calendar: 'all(list_calendar, {first_day: p.day, last_day: p.day})'
act: |
  const end = new Date(Date.parse(`${p.day}T07:30:00Z`) + p.minutes * 60000).toISOString().slice(0, 16);
  create_block({title: p.title, starts_at: `${p.day} 07:30`, ends_at: end});
