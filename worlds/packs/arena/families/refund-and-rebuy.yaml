summary: Refund the recent heroes never played, and spend only that gold on the cheapest wishes.
capabilities: [full-retrieval, filtering, aggregation, step-dependency]
suite: core
count: 6
choices: SELECT captain_id AS me, date('2026-04-21', value || ' days') AS since FROM teams, json_each('[1, 2, 3, 4, 5, 6, 7, 8]')
decide:
  - |
    SELECT json_group_array(hero_id) AS refunded, sum(iif(:miss = 'paid', price, paid)) AS budget FROM owned_heroes JOIN heroes ON id = hero_id
    WHERE player_id = :me AND source = 'purchase' AND acquired_on >= date(:since, (:miss = 'since') || ' days')
      AND (:miss = 'played' OR hero_id NOT IN (SELECT hero_id FROM match_players WHERE player_id = :me))
  - |
    SELECT json_group_array(id) AS bought FROM (
      SELECT id, sum(price) OVER (ORDER BY iif(:miss = 'cheapest', 0, price), priority) AS spent
      FROM wishes JOIN heroes ON id = hero_id WHERE player_id = :me AND status = 'available')
    WHERE spent <= :budget
require: SELECT json_array_length(:refunded) >= 5
leave_alone: SELECT hero_id FROM owned_heroes WHERE player_id = :me AND source = 'reward' AND acquired_on >= :since
instructions:
  - >-
    Refund every hero I purchased on or after {{since}} and have never played in a match. Then use only the gold that comes back to buy
    available heroes from my wishlist, cheapest first (the more wanted one at equal prices), until the next one no longer fits.
  - >-
    I bought too many heroes from {{since}} on, that day included. Return the ones that appear nowhere in my match history. The refunds together are your
    whole budget for my wishlist: buy from the lowest price upwards, breaking ties by my priority and skipping vaulted heroes, and stop before you exceed it.
  - >-
    Swap my unused purchases for heroes I want. Get a refund for each hero bought no earlier than {{since}} that I have not played once. Spend at most the
    total refunded, none of my other gold, on wishlist heroes that can be bought, always taking the cheapest one left, or the most wanted of the equally cheap.
gold: |
  INSERT INTO ledger (player_id, kind, hero_id, amount, booked_on)
  SELECT :me, 'refund', hero_id, paid, date('now') FROM owned_heroes WHERE player_id = :me AND hero_id IN (SELECT value FROM json_each(:refunded));
  DELETE FROM owned_heroes WHERE player_id = :me AND hero_id IN (SELECT value FROM json_each(:refunded));
  INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on)
  SELECT :me, id, 'purchase', price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  DELETE FROM wishes WHERE player_id = :me AND hero_id IN (SELECT value FROM json_each(:bought));
  INSERT INTO ledger (player_id, kind, hero_id, amount, booked_on)
  SELECT :me, 'purchase', id, -price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  UPDATE wallets SET gold = (SELECT sum(amount) FROM ledger WHERE player_id = :me) WHERE player_id = :me;
targets:
  owned_heroes: SELECT :me, value FROM json_each(:refunded)
  wishes: SELECT :me, value FROM json_each(:bought)
  heroes: SELECT value FROM json_each(:bought)
clauses: [since, played, paid, cheapest]
gather:
  heroes: all(list_heroes)
  wishes: all(list_wishlist)
  matches: all(list_matches)
  owned: all(list_owned_heroes)
act: |
  const heroes = index(e.heroes, 'hero_id'), played = index(e.matches, 'hero');
  const unused = e.owned.filter(h => h.source === 'purchase' && (miss('since') ? h.acquired_on > p.since : h.acquired_on >= p.since)
    && (miss('played') || !played[h.name]));
  for (const {hero_id} of unused) refund_hero({hero_id});
  let budget = unused.reduce((sum, h) => sum + (miss('paid') ? heroes[h.hero_id]?.price : h.paid), 0);
  const price = w => heroes[w.hero_id].price;
  const wanted = e.wishes.filter(w => heroes[w.hero_id]?.status === 'available');
  for (const w of wanted.sort((a, b) => (miss('cheapest') ? 0 : price(a) - price(b)) || a.priority - b.priority)) {
    budget -= price(w);
    if (budget >= 0) buy_hero({hero_id: w.hero_id});
  }
