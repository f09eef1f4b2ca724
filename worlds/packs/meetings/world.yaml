format: 1
name: meetings
version: 1
description: a company's collaboration tool, with calendars, meeting rooms and group chats
clock: 2026-05-08 19:00:00
