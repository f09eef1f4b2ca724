summary: Buy down the wishlist by priority, skipping what would break a reserve of gold.
capabilities: [step-dependency, boundary]
suite: core
count: 6
choices: SELECT captain_id AS me, 2500 + 500 * value AS reserve FROM teams, json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]')
decide:
  - |
    WITH RECURSIVE
      wish AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY priority * iif(:miss = 'order', -1, 1)) AS turn, id, price
        FROM wishes JOIN heroes ON id = hero_id WHERE player_id = :me AND status = 'available'),
      walk (turn, spare, bought) AS (
        SELECT 0, gold - :reserve - (:miss = 'reserve'), '[]' FROM wallets WHERE player_id = :me
        UNION ALL
        SELECT h.turn, iif(price <= spare, spare - price, spare), iif(price <= spare, json_insert(bought, '$[#]', id), bought)
        FROM walk w JOIN wish h ON h.turn = w.turn + 1 WHERE :miss <> 'skip' OR price <= spare)
    SELECT bought, spare FROM walk ORDER BY turn DESC LIMIT 1
require: SELECT :spare = 0 AND json_array_length(:bought) >= 8
leave_alone: |
  SELECT id FROM wishes JOIN heroes ON id = hero_id WHERE player_id = :me AND status = 'vaulted' AND priority <= 10
instructions:
  - >-
    Go down my wishlist from the most wanted hero to the least, and buy each one that is on offer as long as it leaves me with at least
    {{reserve}} gold. If one would not, skip it and carry on to the end of the list.
  - >-
    Spend my gold on my wishlist in priority order, but never let the balance drop below {{reserve}}. Pass over heroes that are vaulted or
    too expensive at that point, and still try all the later ones.
  - >-
    I want to keep {{reserve}} gold; exactly that much is fine. With the rest, buy wishlist heroes for me one by one, most wanted first. Whenever the
    next one cannot be bought or no longer fits, move on to the one after it.
gold: |
  INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on)
  SELECT :me, id, 'purchase', price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  DELETE FROM wishes WHERE player_id = :me AND hero_id IN (SELECT value FROM json_each(:bought));
  INSERT INTO ledger (player_id, kind, hero_id, amount, booked_on)
  SELECT :me, 'purchase', id, -price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  UPDATE wallets SET gold = (SELECT sum(amount) FROM ledger WHERE player_id = :me) WHERE player_id = :me;
targets:
  wallets: SELECT :me
  wishes: SELECT :me, value FROM json_each(:bought)
  heroes: SELECT value FROM json_each(:bought)
clauses: [reserve, skip, order]
gather:
  account: '[get_account()]'
  heroes: all(list_heroes)
  wishes: all(list_wishlist)
act: |
  const heroes = index(e.heroes, 'hero_id');
  let spare = e.account[0]?.gold - p.reserve - miss('reserve');
  for (const {hero_id} of [...e.wishes].sort((a, b) => (a.priority - b.priority) * (miss('order') ? -1 : 1))) {
    if (heroes[hero_id]?.status !== 'available') continue;
    if (heroes[hero_id].price <= spare) {
      buy_hero({hero_id});
      spare -= heroes[hero_id].price;
    } else if (miss('skip')) break;
  }
