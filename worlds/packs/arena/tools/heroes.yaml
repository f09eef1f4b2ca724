- name: list_heroes
  description: List all heroes by name, with today's price in gold. status is available, or vaulted (cannot be bought).
  parameters:
    role: {type: string, enum: [tank, fighter, mage, marksman, support]}
  page: SELECT id AS hero_id, name, epithet, role, price, status FROM heroes WHERE role = coalesce(:role, role) ORDER BY name
  page_size: 25
  shows: {heroes: [hero_id]}

- name: list_owned_heroes
  description: List the heroes you own, by name. source is purchase, reward or gift.
  page: |
    SELECT o.hero_id, h.name, o.source, o.paid, o.acquired_on FROM owned_heroes o JOIN heroes h ON h.id = o.hero_id
    WHERE o.player_id = :me ORDER BY h.name
  shows: {owned_heroes: [me, hero_id]}

- name: list_wishlist
  description: List the heroes that you or a friend wish for, by name. The lowest priority number is the most wanted. A hero leaves the list once owned.
  parameters:
    player_id: {type: integer, description: Omit for yourself.}
  steps:
    - guard: |
        SELECT 'Player ' || :player_id || ' is not your friend: see list_friends.'
        WHERE :player_id <> :me AND :player_id NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me)
  page: |
    SELECT w.player_id, w.hero_id, h.name, w.priority FROM wishes w JOIN heroes h ON h.id = w.hero_id
    WHERE w.player_id = coalesce(:player_id, :me) ORDER BY h.name
  page_size: 15
  shows: {wishes: [player_id, hero_id]}

- name: buy_hero
  description: Buy an available hero with your gold, for yourself or as a gift for a friend.
  parameters:
    hero_id: {type: integer}
    gift_to: {type: integer, description: A friend's player id. Omit for yourself.}
  required: [hero_id]
  steps:
    - let: |
        SELECT price, status, gold, coalesce(:gift_to, :me) AS owner, nullif(:gift_to, :me) AS friend
        FROM heroes, wallets WHERE id = :hero_id AND player_id = :me
    - guard: |
        SELECT 'No hero ' || :hero_id || '. Find ids with list_heroes.' WHERE :price IS NULL
        UNION ALL SELECT 'This hero is vaulted and cannot be bought.' WHERE :status = 'vaulted'
        UNION ALL
        SELECT 'Player ' || :friend || ' is not your friend: see list_friends.'
        WHERE :friend IS NOT NULL AND :friend NOT IN (SELECT friend_id FROM friendships WHERE player_id = :me)
        UNION ALL SELECT iif(:friend, 'They', 'You') || ' already own this hero.' FROM owned_heroes WHERE player_id = :owner AND hero_id = :hero_id
        UNION ALL SELECT 'This hero costs ' || :price || ' gold and you have ' || :gold || '.' WHERE :price > :gold
    - write: |
        INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on)
        VALUES (:owner, :hero_id, iif(:friend, 'gift', 'purchase'), iif(:friend, 0, :price), date('now'));
        DELETE FROM wishes WHERE player_id = :owner AND hero_id = :hero_id;
        INSERT INTO ledger (player_id, kind, hero_id, recipient_id, amount, booked_on)
        VALUES (:me, iif(:friend, 'gift', 'purchase'), :hero_id, :friend, -:price, date('now'));
        UPDATE wallets SET gold = gold - :price WHERE player_id = :me;
  row: SELECT :price AS paid, gold FROM wallets WHERE player_id = :me

- name: refund_hero
  description: Give back a hero you purchased in the last 30 days, for the gold you paid. Rewards and gifts cannot be refunded.
  parameters:
    hero_id: {type: integer}
  required: [hero_id]
  steps:
    - let: SELECT source, paid, acquired_on FROM owned_heroes WHERE player_id = :me AND hero_id = :hero_id
    - guard: |
        SELECT 'You own no hero ' || :hero_id || ': see list_owned_heroes.' WHERE :source IS NULL
        UNION ALL SELECT 'This hero was a ' || :source || ' and cannot be refunded.' WHERE :source <> 'purchase'
        UNION ALL SELECT 'This hero was bought over 30 days ago and cannot be refunded.' WHERE :acquired_on < date('now', '-30 days')
    - write: |
        DELETE FROM owned_heroes WHERE player_id = :me AND hero_id = :hero_id;
        INSERT INTO ledger (player_id, kind, hero_id, amount, booked_on) VALUES (:me, 'refund', :hero_id, :paid, date('now'));
        UPDATE wallets SET gold = gold + :paid WHERE player_id = :me;
  row: SELECT :paid AS refunded, gold FROM wallets WHERE player_id = :me
