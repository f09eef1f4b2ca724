- name: list_concerts
  description: >-
    List artists' upcoming concerts, soonest first. status is on_sale, sold_out or cancelled. my_rsvp is going, interested
    or null. friends_going has the user ids of your friends who are going.
  parameters:
    artist_ids: {type: array, items: {type: integer}, minItems: 1, maxItems: 10}
  required: [artist_ids]
  steps:
    - guard: |
        SELECT 'No artist ' || value || '. Find ids with search_catalogue.'
        FROM json_each(:artist_ids) WHERE value NOT IN (SELECT id FROM artists)
  page: |
    SELECT c.id AS concert_id, c.artist_id, v.name AS venue, v.city, c.held_on, c.price_eur, c.status,
           (SELECT answer FROM rsvps WHERE concert_id = c.id AND user_id = :me) AS my_rsvp,
           (SELECT json_group_array(r.user_id) FROM rsvps r CROSS JOIN friendships f ON f.user_id = :me AND f.friend_id = r.user_id
            WHERE r.concert_id = c.id AND r.answer = 'going') AS "friends_going:json"
    FROM concerts c JOIN venues v ON v.id = c.venue_id
    WHERE c.artist_id IN (SELECT value FROM json_each(:artist_ids)) ORDER BY c.held_on, c.id
  shows: {concerts: [concert_id], rsvps: [concert_id, me]}

- name: set_rsvp
  description: Set your RSVP to a concert, replacing any earlier one. none withdraws it, and is all that a cancelled concert allows.
  parameters:
    concert_id: {type: integer}
    answer: {type: string, enum: [going, interested, none]}
  required: [concert_id, answer]
  steps:
    - guard: |
        SELECT 'No concert ' || :concert_id || '. Find ids with list_concerts.' WHERE :concert_id NOT IN (SELECT id FROM concerts)
        UNION ALL
        SELECT 'Concert ' || id || ' is cancelled: an RSVP to it can only be withdrawn.'
        FROM concerts WHERE id = :concert_id AND status = 'cancelled' AND :answer <> 'none'
    - write: |
        DELETE FROM rsvps WHERE concert_id = :concert_id AND user_id = :me;
        INSERT INTO rsvps (concert_id, user_id, answer) SELECT :concert_id, :me, :answer WHERE :answer <> 'none';
  row: SELECT :concert_id AS concert_id, :answer AS answer
