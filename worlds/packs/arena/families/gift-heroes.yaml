summary: Give each active friend in a group their most wanted hero within a price.
capabilities: [filtering, aggregation, boundary]
suite: core
count: 6
choices: |
  SELECT owner_id AS me, g.id AS group_id, g.name AS circle, 2500 + 250 * value AS most, '2026-04-01' AS since FROM friend_groups g, json_each('[1, 2, 3, 4, 5, 6]')
decide:
  - |
    SELECT json_group_array(json_array(friend_id, hero_id, price)) AS gifts, sum(price) AS cost FROM (
      SELECT f.friend_id, w.hero_id, h.price, min(w.priority * iif(:miss = 'wanted', -1, 1))
      FROM friendships f CROSS JOIN players p ON p.id = f.friend_id CROSS JOIN wishes w ON w.player_id = p.id CROSS JOIN heroes h ON h.id = w.hero_id
      WHERE f.player_id = :me AND f.group_id = :group_id AND (:miss = 'active' OR p.last_seen_on >= :since)
        AND h.status = 'available' AND h.price <= :most - (:miss = 'price')
      GROUP BY f.friend_id)
require: SELECT json_array_length(:gifts) >= 9 AND :cost <= gold FROM wallets WHERE player_id = :me
instructions:
  - >-
    Gift one hero to each friend in my "{{circle}}" group who was last seen on or after {{since}}: the most wanted one on their wishlist among
    those that can be bought and cost no more than {{most}} gold. Skip anyone who wishes for no such hero.
  - >-
    I am treating the "{{circle}}" group, apart from those last online before {{since}}. For each of them, go down their wishlist from their top
    priority and gift the first hero that is not vaulted and costs {{most}} gold or less. If there is none, they get nothing.
  - >-
    Buy presents for my friends filed under "{{circle}}" who have been online on {{since}} or later. One hero each, up to and including {{most}} gold per person,
    and it must be the one they want most out of the available heroes on their wishlist within that price. No such hero, no present.
gold: |
  INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on) SELECT value ->> 0, value ->> 1, 'gift', 0, date('now') FROM json_each(:gifts);
  DELETE FROM wishes WHERE (player_id, hero_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:gifts));
  INSERT INTO ledger (player_id, kind, hero_id, recipient_id, amount, booked_on)
  SELECT :me, 'gift', value ->> 1, value ->> 0, -(value ->> 2), date('now') FROM json_each(:gifts);
  UPDATE wallets SET gold = gold - :cost WHERE player_id = :me;
targets:
  wishes: SELECT value ->> 0, value ->> 1 FROM json_each(:gifts)
  players: SELECT value ->> 0 FROM json_each(:gifts)
  heroes: SELECT DISTINCT value ->> 1 FROM json_each(:gifts)
clauses: [price, active, wanted]
gather:
  heroes: all(list_heroes)
  friends: all(list_friends)
  players: |
    chunks(e.friends.filter(f => f.friend_group === p.circle).map(f => f.player_id), 20).flatMap(player_ids => get_players({player_ids}).items)
  wishes: e.players.flatMap(({player_id}) => all(list_wishlist, {player_id}))
act: |
  const heroes = index(e.heroes, 'hero_id');
  const affordable = group(e.wishes.filter(w => heroes[w.hero_id]?.status === 'available' && heroes[w.hero_id].price <= p.most - miss('price')), 'player_id');
  for (const {player_id} of e.players.filter(x => miss('active') || x.last_seen_on >= p.since)) {
    const wish = affordable[player_id]?.sort((a, b) => (a.priority - b.priority) * (miss('wanted') ? -1 : 1))[0];
    if (wish) buy_hero({hero_id: wish.hero_id, gift_to: player_id});
  }
