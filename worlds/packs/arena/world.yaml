format: 1
name: arena
version: 1
description: the social platform of a five-a-side online battle game
clock: 2026-05-20 19:00:00
