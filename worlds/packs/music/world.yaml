format: 1
name: music
version: 1
description: a music streaming service
clock: 2026-03-18 09:30:00
