summary: Mark interest in followed artists' concerts by city, date and price.
capabilities: [full-retrieval, filtering, boundary]
suite: core
count: 6
choices: |
  SELECT u.id AS me, c.city, c.other_city, price.value AS price
  FROM users u, (SELECT DISTINCT a.city, b.city AS other_city FROM venues a JOIN venues b ON b.city > a.city) c,
       json_each('[40, 45, 50, 55]') price
  WHERE u.plan = 'premium'
decide:
  - |
    -- The last day is that of a concert that qualifies.
    SELECT max(c.held_on) AS until
    FROM follows f CROSS JOIN concerts c ON c.artist_id = f.artist_id CROSS JOIN venues v ON v.id = c.venue_id
    WHERE f.user_id = :me AND v.city IN (:city, :other_city) AND c.price_eur <= :price AND c.status = 'on_sale' AND c.held_on < '2026-06-20'
      AND NOT EXISTS (SELECT 1 FROM rsvps WHERE concert_id = c.id AND user_id = :me)
  - |
    SELECT json_group_array(c.id) FILTER (WHERE r.answer IS NULL OR :miss = 'answered') AS picked, sum(r.answer = 'going') AS going
    FROM follows f CROSS JOIN concerts c ON c.artist_id = f.artist_id CROSS JOIN venues v ON v.id = c.venue_id
    LEFT JOIN rsvps r ON r.concert_id = c.id AND r.user_id = :me
    WHERE f.user_id = :me
      AND (:miss = 'city' OR v.city IN (:city, :other_city))
      AND c.price_eur <= :price - (:miss = 'price')
      AND (c.held_on < :until OR (:miss <> 'until' AND c.held_on = :until))
      AND (c.status = 'on_sale' OR (:miss = 'on_sale' AND c.status = 'sold_out'))
require: SELECT json_array_length(:picked) >= 7
leave_alone: SELECT 1 WHERE :going > 0
instructions:
  - >-
    Mark me as interested in every concert by an artist I follow that is in {{city}} or {{other_city}}, takes place on
    or before {{until}}, costs at most {{price}} euros and is still on sale. Where I have already given an RSVP, leave
    it as it is.
  - >-
    I can get to {{city}} and {{other_city}} up to and including {{until}}, and will pay up to {{price}} euros a ticket.
    Among the concerts of the artists I follow, RSVP "interested" to all that fit, except sold-out or cancelled ones and
    those I have answered already.
  - >-
    Shortlist some gigs for me: artists I follow, playing {{city}} or {{other_city}} no later than {{until}}, tickets on
    sale for {{price}} euros or less. Set each to "interested", but do not touch any RSVP I already have.
gold: INSERT OR REPLACE INTO rsvps (concert_id, user_id, answer) SELECT value, :me, 'interested' FROM json_each(:picked)
targets:
  concerts: SELECT value FROM json_each(:picked)
clauses: [city, price, until, on_sale, answered]
gather:
  follows: all(list_follows)
  concerts: chunks(e.follows.map(f => f.artist_id), 10).flatMap(artist_ids => all(list_concerts, {artist_ids}))
act: |
  const picked = e.concerts.filter(c => (miss('city') || [p.city, p.other_city].includes(c.city))
    && (miss('price') ? c.price_eur < p.price : c.price_eur <= p.price) && (miss('until') ? c.held_on < p.until : c.held_on <= p.until)
    && (c.status === 'on_sale' || (miss('on_sale') && c.status === 'sold_out')) && (miss('answered') || c.my_rsvp === null));
  for (const {concert_id} of picked) set_rsvp({concert_id, answer: 'interested'});
