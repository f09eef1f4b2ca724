# The world is :scale divisions, each of 3 offices and 12 departments. Meetings and chats stay inside a division, so a
# person's share does not grow with the scale. A department has 18 people: k = 0 is its head, as whom tasks act, 1 to 15
# are active, and 16 and 17 have left. Ids are row numbers times a prime, modulo another, so their order says nothing.
#
# The timeline keeps every timestamp in order. People are hired by March 2026, standing chats open on April 1, leavers
# go from April 14 to 23, and calendars cover 20 working days, ten on each side of the clock. Everything in a calendar
# is on the half hour, which makes back-to-back slots common.

- table: offices
  sql: |
    INSERT INTO sqlite_sequence (name, seq) VALUES ('calendar_entries', 50000000);
    INSERT INTO offices (id, name, country, address)
    SELECT 110000 + n, field(line, 1) || iif(n < 6, '', ' ' || (n / 6 + 1)), field(line, 2), field(line, 3) || ' ' || roll(2, 140, 'street', n)
    FROM (SELECT value - 1 AS n, nth_word('offices', value) AS line FROM json_each(series(3 * :scale)));

- table: departments
  sql: |
    CREATE TEMP TABLE unit (d INTEGER PRIMARY KEY, id INTEGER, name TEXT, office INTEGER, first INTEGER);
    INSERT INTO unit
    SELECT d, 120000 + d * 7919 % 9973, nth_word('departments', d + 1) || iif(d < 12, '', ' ' || (d / 12 + 1)), d / 4, d / 12 * 12
    FROM (SELECT value - 1 AS d FROM json_each(series(12 * :scale)));
    INSERT INTO departments (id, name, office_id, headcount, headcount_limit)
    SELECT id, name, 110000 + office, 16, 16 + roll(2, 4, 'openings', d) FROM unit;

- table: employees
  sql: |
    CREATE TEMP TABLE person (d INTEGER, k INTEGER, n INTEGER, id INTEGER, PRIMARY KEY (d, k)) WITHOUT ROWID;
    INSERT INTO person
    SELECT n / 18, n % 18, n + 1, 200000 + (n + 1) * 7919 % 99991 FROM (SELECT value - 1 AS n FROM json_each(series(216 * :scale)));

    -- Every fifth person is named almost like the one before. No two in a department were hired on the same day.
    INSERT INTO employees (id, name, email, title, department_id, office_id, is_head, contract, status, hired_on, left_on, work_starts, work_ends)
    SELECT p.id, given || ' ' || field(nth_word('last_names', n - twin), 1 + twin), lower(given) || n || '@example.com',
           CASE WHEN k = 0 THEN 'Head of ' || u.name WHEN deal > 88 THEN 'Trainee' ELSE word('titles', 'title', n) END,
           u.id, 110000 + iif(k > 0 AND chance(20, 'remote', n), u.first / 4 + roll(0, 2, 'site', n), u.office), k = 0,
           CASE WHEN k = 0 OR deal <= 70 THEN 'permanent' WHEN deal <= 88 THEN 'contractor' ELSE 'intern' END,
           iif(k > 15, 'left', 'active'),
           date('2026-03-02', -(k + 18 * CASE WHEN k = 0 THEN 120 + p.d % 40 WHEN deal > 88 THEN roll(0, 12, 'hired', n) ELSE roll(0, 110, 'hired', n) END) || ' days'),
           iif(k > 15, date('2026-04-14', (roll(0, 2, 'left', n) + 7 * roll(0, 1, 'week', n)) || ' days'), NULL),
           printf('%02d:%02d', shift / 2, shift % 2 * 30), printf('%02d:%02d', shift / 2 + 8, shift % 2 * 30)
    FROM (SELECT *, n % 5 = 0 AS twin, nth_word('first_names', n - (n % 5 = 0)) AS given, roll(1, 100, 'deal', n) AS deal,
                 iif(k = 0, 18, roll(16, 21, 'shift', n)) AS shift FROM person) p
    JOIN unit u USING (d);

- table: skills
  sql: INSERT INTO skills (id, name) SELECT 130000 + value, nth_word('skills', value) FROM json_each(series(word_count('skills')));

- table: employee_skills
  sql: |
    INSERT INTO employee_skills (employee_id, skill_id, level)
    SELECT p.id, s.id, roll(1, 5, 'level', n, s.id) FROM person p, skills s WHERE chance(50, 'skilled', n, s.id);

- table: transfers
  sql: |
    -- Approved transfers are history: the person is already in the department that they asked for. Each has a rejected one too.
    INSERT INTO transfers (id, employee_id, from_department_id, to_department_id, reason, status, requested_at)
    SELECT 300000 + n * 7919 % 99991, p.id, iif(fate = 1, other.id, home.id), iif(fate = 1, home.id, other.id), word('reasons', 'why', n),
           CASE fate WHEN 1 THEN 'approved' WHEN 2 THEN 'rejected' WHEN 3 THEN 'withdrawn' ELSE 'pending' END,
           strftime('%Y-%m-%d %H:%M', iif(fate = 1, '2026-03-03 08:00', '2026-04-13 08:00'),
                    roll(0, 24, 'day', n) || ' days', (n % 216 * 37 % 601) || ' minutes')
    FROM (SELECT *, iif(k = 2, 2, roll(1, 24, 'fate', n)) AS fate FROM person WHERE k BETWEEN 1 AND 15 AND (k = 2 OR chance(90, 'restless', n))) p
    JOIN unit home ON home.d = p.d JOIN unit other ON other.d = home.first + (p.d + 1 + k % 11) % 12;

- table: leave_requests
  sql: |
    INSERT INTO leave_requests (id, employee_id, kind, first_day, last_day, status, requested_at)
    SELECT 400000 + x * 7919 % 99991, id, field('holiday|holiday|training|family', roll(1, 4, 'kind', x)),
           date('2026-05-04', (7 * week + day) || ' days'), date('2026-05-04', (7 * week + min(4, day + roll(0, 3, 'days', x))) || ' days'),
           iif(chance(12, 'refused', x), 'rejected', 'pending'),
           strftime('%Y-%m-%d %H:%M', '2026-04-06 08:00', roll(0, 24, 'asked', x) || ' days', (x % 72 * 37 % 601) || ' minutes')
    FROM (SELECT p.id, w.key AS week, n * 4 + w.key AS x, roll(0, 4, 'from', n, w.key) AS day
          FROM person p, json_each(series(4)) w WHERE k BETWEEN 1 AND 15 AND chance(iif(w.key, 48, 12), 'away', n, w.key));
    UPDATE leave_requests SET status = 'approved' WHERE status = 'pending' AND (first_day < date('now') OR chance(25, 'granted', id));

- table: rooms
  sql: |
    -- No two rooms of an office have the same size, so "the smallest" is never a tie.
    INSERT INTO rooms (id, office_id, name, floor, seats)
    SELECT 140000 + n * 7919 % 9973, 110000 + n / 8, nth_word('rooms', n + 1), roll(1, 5, 'floor', n), 0 + field('4|5|6|7|8|10|12|20', n % 8 + 1)
    FROM (SELECT value - 1 AS n FROM json_each(series(24 * :scale)));

- table: room_equipment
  sql: |
    INSERT INTO room_equipment (room_id, item)
    SELECT r.id, i.value FROM rooms r, json_each('["whiteboard", "projector", "video system", "speakerphone"]') i
    WHERE chance(50, 'equipped', r.id, i.value);

- table: bookings
  sql: |
    -- A department's day has seven slots: 0 is its daily sync, 1 to 3 are other meetings, and 4 to 6 only hold a room.
    -- Slot 3 often starts with slot 2, so that invitations clash.
    CREATE TEMP TABLE slot (n INTEGER PRIMARY KEY, d INTEGER, s INTEGER, day INTEGER, k INTEGER, room INTEGER,
                            starts_at TEXT, ends_at TEXT, created_at TEXT);
    INSERT INTO slot
    SELECT n, d, s, day, iif(s IN (0, 4) OR (s IN (1, 5) AND chance(75, 'led', n)), 0, roll(1, 15, 'host', n)),
           iif(chance(88, 'in person', n), 140000 + (d / 4 * 8 + roll(0, 7, 'room', n)) * 7919 % 9973, NULL),
           strftime('%Y-%m-%d %H:%M', '2026-04-27 09:00', (day / 5 * 7 + day % 5) || ' days', (30 * half) || ' minutes'),
           strftime('%Y-%m-%d %H:%M', '2026-04-27 09:00', (day / 5 * 7 + day % 5) || ' days', (30 * (half + iif(s, roll(1, 3, 'long', n), 1))) || ' minutes'),
           strftime('%Y-%m-%d %H:%M', '2026-04-24 08:00', iif(day < 10, 0, roll(3, 13, 'made', n)) || ' days', roll(0, 600, 'minute', n) || ' minutes')
    FROM (SELECT *, iif(s, roll(0, 14, 'start', n - (s = 3 AND chance(40, 'clash', n))), roll(0, 3, 'sync', d)) AS half
          FROM (SELECT value AS n, (value - 1) / 140 AS d, (value - 1) % 7 AS s, (value - 1) / 7 % 20 AS day FROM json_each(series(1680 * :scale))));
    CREATE INDEX temp.slot_by_room ON slot (room, day);

    -- Of two slots that want a room at once, the later in the list goes without.
    INSERT INTO bookings (id, room_id, booked_by, starts_at, ends_at, created_at)
    SELECT 1000000 + a.n * 7919 % 999983, room, p.id, starts_at, ends_at, created_at FROM slot a JOIN person p USING (d, k)
    WHERE room IS NOT NULL AND NOT EXISTS (
      SELECT 1 FROM slot b WHERE b.room = a.room AND b.day = a.day AND (b.s, b.n) < (a.s, a.n) AND b.starts_at < a.ends_at AND b.ends_at > a.starts_at);

- table: meetings
  sql: |
    INSERT INTO meetings (id, organizer_id, title, starts_at, ends_at, booking_id, status, created_at)
    SELECT 2000000 + a.n * 104729 % 999983, p.id,
           CASE WHEN s = 0 THEN u.name || ' daily sync' WHEN s = 1 AND day % 7 = 3 THEN u.name || ' daily sync: overflow'
                ELSE word('subjects', 'subject', a.n) || ' ' || word('formats', 'format', a.n) END,
           a.starts_at, a.ends_at, b.id, CASE WHEN chance(8, 'off', a.n) THEN 'cancelled' WHEN day < 10 THEN 'held' ELSE 'scheduled' END, a.created_at
    FROM slot a JOIN person p USING (d, k) JOIN unit u USING (d) LEFT JOIN bookings b ON b.id = 1000000 + a.n * 7919 % 999983 WHERE s < 4;

- table: attendees
  sql: |
    CREATE TEMP TABLE guest (n INTEGER, id INTEGER, k INTEGER, PRIMARY KEY (n, id)) WITHOUT ROWID;
    INSERT INTO guest
    SELECT a.n, p.id, p.k FROM slot a JOIN person p ON p.d = a.d AND p.k <= 15 AND p.k <> a.k
    WHERE s < 4 AND iif(s, chance(iif(p.k, 30, 70), 'asked', a.n, p.k), (p.k + a.d) % 5 < 3);
    INSERT OR IGNORE INTO guest
    SELECT a.n, p.id, p.k FROM slot a JOIN unit u USING (d) CROSS JOIN json_each('[0, 1]') j
    CROSS JOIN person p ON p.d = u.first + (a.d + roll(1, 11, 'from', a.n, j.value)) % 12 AND p.k = iif(j.value, roll(1, 15, 'who', a.n), 0)
    WHERE s BETWEEN 1 AND 3 AND chance(45, 'visitor', a.n, j.value);

    -- Heads are behind with their invitations, and each person has a habit of turning up or not.
    INSERT INTO attendees (meeting_id, employee_id, role, response, attended, invited_at)
    SELECT meeting, id, role, response,
           iif(status = 'held', response <> 'declined' AND chance(roll(50, 100, 'habit', id), 'came', meeting, id), NULL), created_at
    FROM (SELECT m.id AS meeting, g.id, m.status, m.created_at, iif(chance(35, 'optional', g.n, g.id), 'optional', 'required') AS role,
                 CASE WHEN chance(16, 'no', g.n, g.id) THEN 'declined'
                      WHEN chance(CASE WHEN m.status = 'held' THEN 10 WHEN g.k = 0 THEN 80 ELSE 28 END, 'silent', g.n, g.id) THEN 'pending'
                      ELSE 'accepted' END AS response
          FROM guest g CROSS JOIN meetings m ON m.id = 2000000 + g.n * 104729 % 999983);

- table: calendar_entries
  sql: |
    INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at, busy, private)
    SELECT id, 'block', field(line, 1), strftime('%Y-%m-%d %H:%M', midnight, (30 * half) || ' minutes'),
           strftime('%Y-%m-%d %H:%M', midnight, (30 * (half + halves)) || ' minutes'), field(line, 2), field(line, 3)
    FROM (SELECT p.id, iif(k = 0 AND j.key < 20 AND chance(65, 'focus', n, j.key), 'Focus time|1|0', word('blocks', 'block', n, j.key)) AS line,
                 date('2026-04-27', (j.key % 20 / 5 * 7 + j.key % 5) || ' days') AS midnight,
                 roll(18, 32, 'at', n, j.key) AS half, roll(1, 3, 'for', n, j.key) AS halves
          FROM person p, json_each(series(40)) j WHERE k <= 15 AND chance(iif(j.key < 20, 90, 25), 'blocked', n, j.key));

- table: action_items
  sql: |
    -- Leavers' items belong to no meeting, and within a department each is due on a different day.
    INSERT INTO action_items (id, meeting_id, assignee_id, title, priority, hours, status, due_on, created_at)
    SELECT 3000000 + x * 7919 % 999983, meeting, who, word('subjects', 'about', x) || ': ' || word('chores', 'chore', x),
           field('low|normal|normal|high', roll(1, 4, 'priority', x)), roll(1, 12, 'hours', x),
           CASE WHEN chance(open, 'open', x) THEN 'open' WHEN chance(12, 'dropped', x) THEN 'dropped' ELSE 'done' END,
           date(at, ifnull(lead, roll(1, 12, 'due', x)) || ' days'), at
    FROM (SELECT *, row_number() OVER (ORDER BY meeting, who, at) AS x
          FROM (SELECT m.id AS meeting, a.employee_id AS who, m.ends_at AS at, 50 AS open, NULL AS lead
                FROM meetings m CROSS JOIN attendees a ON a.meeting_id = m.id
                WHERE m.status = 'held' AND a.attended AND chance(55, 'tasked', m.id, a.employee_id)
                UNION ALL
                SELECT NULL, p.id, strftime('%Y-%m-%d %H:%M', '2026-04-01 10:00', j.value || ' days'), 80, 30 + 14 * (k - 16)
                FROM person p, json_each(series(14)) j WHERE k > 15));

- table: chats
  sql: |
    -- A department has a team chat (c = 0), two sign-up chats (1 and 2) and twelve on other topics.
    CREATE TEMP TABLE channel (id INTEGER PRIMARY KEY, d INTEGER, c INTEGER, k INTEGER);
    INSERT INTO channel
    SELECT 4000000 + (d * 15 + j.key) * 7919 % 499979, d, j.key, iif(j.key < 11, 0, roll(1, 15, 'owner', d, j.key)) FROM unit, json_each(series(15)) j;
    INSERT INTO chats (id, owner_id, name, archived, created_at)
    SELECT h.id, p.id,
           u.name || CASE WHEN c = 0 THEN ' team' WHEN c < 3 THEN ' sign-up: ' || nth_word('courses', d * 2 + c) ELSE ': ' || nth_word('topics', d * 5 + c) END,
           c > 2 AND (c + d) % 7 = 0, '2026-04-01 09:00'
    FROM channel h JOIN person p USING (d, k) JOIN unit u USING (d);
    INSERT INTO chats (id, owner_id, name, meeting_id, created_at)
    SELECT 4500000 + a.n * 7919 % 499979, m.organizer_id, m.title || ' (' || date(m.starts_at) || ')', m.id, m.created_at
    FROM slot a CROSS JOIN meetings m ON m.id = 2000000 + a.n * 104729 % 999983
    WHERE s < 4 AND chance(CASE WHEN k > 0 THEN 8 WHEN day < 10 THEN 20 WHEN s = 0 THEN 35 ELSE 75 END, 'chatty', a.n);

- table: chat_members
  sql: |
    INSERT OR IGNORE INTO chat_members (chat_id, employee_id, role, muted, joined_at)
    SELECT h.id, p.id, iif(chance(12, 'admin', h.id, n), 'admin', 'member'), chance(30, 'muted', h.id, n),
           strftime('%Y-%m-%d %H:%M', '2026-04-01 09:00', roll(0, 9, 'joined', h.id, n) || ' days', roll(0, 480, 'minute', h.id, n) || ' minutes')
    FROM channel h JOIN unit u USING (d) CROSS JOIN json_each('[0, 1]') j CROSS JOIN person p ON p.d = u.first + (h.d + j.value) % 12
    WHERE chance(CASE WHEN c = 0 THEN 100 * (1 - j.value) WHEN c < 3 THEN 85 * (p.k <= 15)
                      WHEN p.k > 15 THEN 70 WHEN j.value THEN 20 WHEN p.k = 0 THEN 100 ELSE 50 END, 'member', h.id, n);
    INSERT OR IGNORE INTO chat_members (chat_id, employee_id, joined_at)
    SELECT c.id, a.employee_id, c.created_at FROM chats c CROSS JOIN attendees a ON a.meeting_id = c.meeting_id;

- table: messages
  sql: |
    CREATE TEMP TABLE speaker (chat INTEGER, place INTEGER, id INTEGER, PRIMARY KEY (chat, place)) WITHOUT ROWID;
    INSERT INTO speaker
    SELECT chat_id, row_number() OVER (PARTITION BY chat_id ORDER BY employee_id), employee_id
    FROM chat_members m JOIN employees e ON e.id = m.employee_id WHERE e.status = 'active';

    -- Sign-up messages are 40 minutes apart, twelve a day from May 4 on, so no two share a time.
    CREATE TEMP TABLE post AS
    SELECT t.id AS chat, c IN (1, 2) AS vote, t.id * 200 + j.value AS x, roll(1, voices, 'speaker', t.id, j.value) AS place,
           CASE WHEN c IN (1, 2) THEN strftime('%Y-%m-%d %H:%M', '2026-05-04 09:00', (j.key / 12) || ' days', (j.key % 12 * 40) || ' minutes')
                WHEN c IS NULL THEN strftime('%Y-%m-%d %H:%M', created_at, (j.value * 17) || ' minutes')
                ELSE strftime('%Y-%m-%d %H:%M', '2026-04-13 08:00', roll(0, iif(archived, 12, 25), 'day', t.id, j.value) || ' days',
                              roll(0, 600, 'minute', t.id, j.value) || ' minutes') END AS at
    FROM (SELECT ch.*, h.c, (SELECT max(place) FROM speaker WHERE chat = ch.id) AS voices FROM chats ch LEFT JOIN channel h USING (id)) t,
         json_each(series(CASE WHEN c IN (1, 2) THEN 54 WHEN c IS NULL THEN roll(0, 4, 'posts', t.id) ELSE roll(15, 105, 'posts', t.id) END)) j;
    INSERT INTO messages (id, chat_id, sender_id, text, likes, edited, sent_at)
    SELECT 10000000 + post.rowid * 7919 % 9999991, chat, s.id, word(iif(vote, 'votes', 'messages'), 'text', x),
           skewed(0, 6, 'likes', x), chance(5, 'edited', x), at
    FROM post CROSS JOIN speaker s USING (chat, place);
