-- Times are 'YYYY-MM-DD HH:MM' in the company's one time zone, so they compare as text. An interval excludes its end.

CREATE TABLE offices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  country TEXT NOT NULL,
  address TEXT NOT NULL
);

CREATE TABLE departments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  office_id INTEGER NOT NULL REFERENCES offices (id),
  headcount INTEGER NOT NULL,
  headcount_limit INTEGER NOT NULL
);

CREATE TABLE employees (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL,
  department_id INTEGER NOT NULL REFERENCES departments (id),
  office_id INTEGER NOT NULL REFERENCES offices (id),
  is_head INTEGER NOT NULL,
  contract TEXT NOT NULL CHECK (contract IN ('permanent', 'contractor', 'intern')),
  status TEXT NOT NULL CHECK (status IN ('active', 'left')),
  hired_on TEXT NOT NULL,
  left_on TEXT,
  work_starts TEXT NOT NULL,
  work_ends TEXT NOT NULL
);
CREATE INDEX employees_by_department ON employees (department_id);

CREATE TABLE skills (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE
);

CREATE TABLE employee_skills (
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  skill_id INTEGER NOT NULL REFERENCES skills (id),
  level INTEGER NOT NULL CHECK (level BETWEEN 1 AND 5),
  PRIMARY KEY (employee_id, skill_id)
) WITHOUT ROWID;

CREATE TABLE transfers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  from_department_id INTEGER NOT NULL REFERENCES departments (id),
  to_department_id INTEGER NOT NULL REFERENCES departments (id),
  reason TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'rejected', 'withdrawn')),
  requested_at TEXT NOT NULL
);
CREATE INDEX transfers_by_destination ON transfers (to_department_id);

CREATE TABLE leave_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  kind TEXT NOT NULL CHECK (kind IN ('holiday', 'training', 'family')),
  first_day TEXT NOT NULL,
  last_day TEXT NOT NULL CHECK (last_day >= first_day),
  status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'rejected')),
  requested_at TEXT NOT NULL
);
CREATE INDEX leave_by_employee ON leave_requests (employee_id);

CREATE TABLE rooms (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  office_id INTEGER NOT NULL REFERENCES offices (id),
  name TEXT NOT NULL,
  floor INTEGER NOT NULL,
  seats INTEGER NOT NULL,
  UNIQUE (office_id, name)
);

CREATE TABLE room_equipment (
  room_id INTEGER NOT NULL REFERENCES rooms (id),
  item TEXT NOT NULL,
  PRIMARY KEY (room_id, item)
) WITHOUT ROWID;

CREATE TABLE bookings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  room_id INTEGER NOT NULL REFERENCES rooms (id),
  booked_by INTEGER NOT NULL REFERENCES employees (id),
  starts_at TEXT NOT NULL,
  ends_at TEXT NOT NULL CHECK (ends_at > starts_at),
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now'))
);
CREATE INDEX bookings_by_room ON bookings (room_id, starts_at, ends_at);
CREATE INDEX bookings_by_person ON bookings (booked_by, starts_at);

CREATE TABLE meetings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  organizer_id INTEGER NOT NULL REFERENCES employees (id),
  title TEXT NOT NULL,
  starts_at TEXT NOT NULL,
  ends_at TEXT NOT NULL CHECK (ends_at > starts_at),
  booking_id INTEGER UNIQUE REFERENCES bookings (id) ON DELETE SET NULL,
  status TEXT NOT NULL DEFAULT 'scheduled' CHECK (status IN ('scheduled', 'held', 'cancelled')),
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now'))
);
CREATE INDEX meetings_by_organizer ON meetings (organizer_id, starts_at);

CREATE TABLE attendees (
  meeting_id INTEGER NOT NULL REFERENCES meetings (id),
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  role TEXT NOT NULL CHECK (role IN ('organizer', 'required', 'optional')),
  response TEXT NOT NULL DEFAULT 'pending' CHECK (response IN ('pending', 'accepted', 'declined')),
  attended INTEGER,
  invited_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now')),
  PRIMARY KEY (meeting_id, employee_id)
) WITHOUT ROWID;
CREATE INDEX attendees_by_employee ON attendees (employee_id);

CREATE TABLE calendar_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  kind TEXT NOT NULL CHECK (kind IN ('meeting', 'leave', 'block')),
  title TEXT NOT NULL,
  starts_at TEXT NOT NULL,
  ends_at TEXT NOT NULL CHECK (ends_at > starts_at),
  busy INTEGER NOT NULL DEFAULT 1,
  private INTEGER NOT NULL DEFAULT 0,
  meeting_id INTEGER REFERENCES meetings (id)
);
CREATE INDEX entries_by_employee ON calendar_entries (employee_id, ends_at);
CREATE UNIQUE INDEX entries_by_meeting ON calendar_entries (meeting_id, employee_id) WHERE meeting_id IS NOT NULL;

CREATE TABLE action_items (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  meeting_id INTEGER REFERENCES meetings (id),
  assignee_id INTEGER NOT NULL REFERENCES employees (id),
  title TEXT NOT NULL,
  priority TEXT NOT NULL CHECK (priority IN ('low', 'normal', 'high')),
  hours INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('open', 'done', 'dropped')),
  due_on TEXT NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX items_by_meeting ON action_items (meeting_id);
CREATE INDEX items_by_assignee ON action_items (assignee_id);

CREATE TABLE chats (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  owner_id INTEGER NOT NULL REFERENCES employees (id),
  name TEXT NOT NULL,
  meeting_id INTEGER UNIQUE REFERENCES meetings (id),
  archived INTEGER NOT NULL DEFAULT 0,
  member_count INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now'))
);
CREATE INDEX chats_by_owner ON chats (owner_id);

CREATE TABLE chat_members (
  chat_id INTEGER NOT NULL REFERENCES chats (id),
  employee_id INTEGER NOT NULL REFERENCES employees (id),
  role TEXT NOT NULL DEFAULT 'member' CHECK (role IN ('owner', 'admin', 'member')),
  muted INTEGER NOT NULL DEFAULT 0,
  joined_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now')),
  PRIMARY KEY (chat_id, employee_id)
) WITHOUT ROWID;
CREATE INDEX members_by_employee ON chat_members (employee_id);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id INTEGER NOT NULL REFERENCES chats (id),
  sender_id INTEGER NOT NULL REFERENCES employees (id),
  text TEXT NOT NULL,
  likes INTEGER NOT NULL DEFAULT 0,
  edited INTEGER NOT NULL DEFAULT 0,
  sent_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M', 'now'))
);
CREATE INDEX messages_by_chat ON messages (chat_id, sent_at);

-- The triggers keep calendars and counters in step, for the fill, the tools and the gold statements alike.

CREATE TRIGGER organizer_attends AFTER INSERT ON meetings BEGIN
  INSERT INTO attendees (meeting_id, employee_id, role, response, attended, invited_at)
  VALUES (NEW.id, NEW.organizer_id, 'organizer', 'accepted', iif(NEW.status = 'held', 1, NULL), NEW.created_at);
END;

CREATE TRIGGER meeting_changed AFTER UPDATE OF title, starts_at, ends_at, status ON meetings BEGIN
  DELETE FROM calendar_entries WHERE meeting_id = NEW.id AND NEW.status = 'cancelled';
  UPDATE calendar_entries SET title = NEW.title, starts_at = NEW.starts_at, ends_at = NEW.ends_at WHERE meeting_id = NEW.id;
END;

CREATE TRIGGER attendee_invited AFTER INSERT ON attendees BEGIN
  INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at, busy, meeting_id)
  SELECT NEW.employee_id, 'meeting', title, starts_at, ends_at, NEW.response <> 'declined', id
  FROM meetings WHERE id = NEW.meeting_id AND status <> 'cancelled';
END;

CREATE TRIGGER attendee_responded AFTER UPDATE OF response ON attendees BEGIN
  UPDATE calendar_entries SET busy = NEW.response <> 'declined' WHERE meeting_id = NEW.meeting_id AND employee_id = NEW.employee_id;
END;

CREATE TRIGGER attendee_removed AFTER DELETE ON attendees BEGIN
  DELETE FROM calendar_entries WHERE meeting_id = OLD.meeting_id AND employee_id = OLD.employee_id;
END;

CREATE TRIGGER leave_approved AFTER UPDATE OF status ON leave_requests WHEN NEW.status = 'approved' BEGIN
  INSERT INTO calendar_entries (employee_id, kind, title, starts_at, ends_at)
  VALUES (NEW.employee_id, 'leave', 'Out of office', NEW.first_day || ' 00:00', date(NEW.last_day, '+1 day') || ' 00:00');
END;

CREATE TRIGGER transfer_approved AFTER UPDATE OF status ON transfers WHEN NEW.status = 'approved' BEGIN
  UPDATE employees SET department_id = NEW.to_department_id WHERE id = NEW.employee_id;
  UPDATE departments SET headcount = headcount + iif(id = NEW.to_department_id, 1, -1)
  WHERE id IN (NEW.from_department_id, NEW.to_department_id);
END;

CREATE TRIGGER owner_joins AFTER INSERT ON chats BEGIN
  INSERT INTO chat_members (chat_id, employee_id, role, joined_at) VALUES (NEW.id, NEW.owner_id, 'owner', NEW.created_at);
END;

CREATE TRIGGER member_joined AFTER INSERT ON chat_members BEGIN
  UPDATE chats SET member_count = member_count + 1 WHERE id = NEW.chat_id;
END;

CREATE TRIGGER member_left AFTER DELETE ON chat_members BEGIN
  UPDATE chats SET member_count = member_count - 1 WHERE id = OLD.chat_id;
END;

-- The numbers 0 to 47, from which families lay out days and half-hour slots.
CREATE VIEW numbers (n) AS WITH RECURSIVE c (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 47) SELECT n FROM c;
