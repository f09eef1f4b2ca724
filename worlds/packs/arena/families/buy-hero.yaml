summary: Buy one hero from the wishlist.
capabilities: [filtering]
suite: smoke
count: 2
choices: |
  SELECT captain_id AS me, h.name AS hero, h.role, json_array(h.id) AS bought
  FROM teams CROSS JOIN wishes ON player_id = captain_id JOIN heroes h ON h.id = hero_id WHERE status = 'available'
instructions:
  - Buy the {{role}} hero {{hero}} for me.
  - I want to play {{hero}}, the {{role}}. Please buy that hero with my gold.
  - Add {{hero}} to my heroes. You will find it in the store under {{role}}.
gold: |
  INSERT INTO owned_heroes (player_id, hero_id, source, paid, acquired_on)
  SELECT :me, id, 'purchase', price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  DELETE FROM wishes WHERE player_id = :me AND hero_id IN (SELECT value FROM json_each(:bought));
  INSERT INTO ledger (player_id, kind, hero_id, amount, booked_on)
  SELECT :me, 'purchase', id, -price, date('now') FROM heroes WHERE id IN (SELECT value FROM json_each(:bought));
  UPDATE wallets SET gold = (SELECT sum(amount) FROM ledger WHERE player_id = :me) WHERE player_id = :me;
targets:
  heroes: SELECT value FROM json_each(:bought)
gather:
  heroes: 'all(list_heroes, {role: p.role})'
act: |
  const hero = e.heroes.find(h => h.name === p.hero);
  if (hero) buy_hero({hero_id: hero.hero_id});
