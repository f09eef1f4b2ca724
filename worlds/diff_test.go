package worlds_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/worlds"
)

func build(t testing.TB, manifest, schema string) *worlds.World {
	t.Helper()
	pack, err := worlds.Read(fstest.MapFS{
		"world.yaml": {Data: []byte("name: test\nclock: 2026-03-18 09:30:00\n" + manifest)},
		"schema.sql": {Data: []byte(schema)},
	}, "test")
	require.NoError(t, err)
	w, err := pack.Build(t.Context(), worlds.Options{})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	return w
}

// diffAfter runs each piece of SQL as a transaction on a fresh fork.
func diffAfter(t require.TestingT, w *worlds.World, writes ...string) worlds.Diff {
	fork, err := w.Fork()
	require.NoError(t, err)
	defer fork.Close()
	for _, sql := range writes {
		require.NoError(t, fork.Transact(func() error { return fork.Exec(context.Background(), sql, nil) }), sql)
	}
	diff, err := fork.Diff(context.Background())
	require.NoError(t, err)
	return diff
}

const awkwardSchema = `
CREATE TABLE parents (id INTEGER PRIMARY KEY, v);
CREATE TABLE children (id INTEGER PRIMARY KEY, v, parent REFERENCES parents ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE pairs (v, id, side, PRIMARY KEY (side, id)) WITHOUT ROWID;
CREATE TABLE "odd ""names""" (id TEXT PRIMARY KEY COLLATE NOCASE, v, rowid);
CREATE TABLE computed (twice AS (id * 2), id PRIMARY KEY, v) WITHOUT ROWID;
CREATE TABLE keyless (id, v);
CREATE TRIGGER echo AFTER DELETE ON children BEGIN INSERT INTO keyless VALUES (old.id, CURRENT_TIMESTAMP); END;
INSERT INTO parents VALUES (1, 'a'), (2, 'b'), (3, 25);
INSERT INTO children VALUES (1, 'a', 1), (2, 'b', 1), (3, x'00', 3);
INSERT INTO pairs VALUES ('a', 1, 'left'), ('b', 2, 'left'), ('b', 2, 'right');
INSERT INTO "odd ""names""" VALUES (1, 'a', 7), (2, 'b', 7), (NULL, 'c', 7);
INSERT INTO computed VALUES (1, 'a'), (2, 25);
INSERT INTO keyless VALUES (1, 'a'), (1, 'a'), (2, 'b');`

func randomWrite(t *rapid.T) string {
	table := rapid.SampledFrom([]string{"parents", "children", "pairs", `"odd ""names"""`, "computed", "keyless"}).Draw(t, "table")
	id, other := rapid.IntRange(1, 5).Draw(t, "id"), rapid.IntRange(1, 5).Draw(t, "other")
	value := rapid.SampledFrom([]string{"'a'", "'b'", "25", "25.0", "'25'", "NULL", "x'00'", "0.5"}).Draw(t, "value")
	columns, values := "id, v", fmt.Sprint(id, ", ", value)
	if extra, has := map[string][2]string{"pairs": {"side", "'left'"}, "children": {"parent", fmt.Sprint(other)}}[table]; has {
		columns, values = columns+", "+extra[0], values+", "+extra[1]
	}
	return rapid.SampledFrom([]string{
		fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, columns, values),
		fmt.Sprintf("REPLACE INTO %s (%s) VALUES (%s)", table, columns, values),
		fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO UPDATE SET v = excluded.v", table, columns, values),
		fmt.Sprintf("UPDATE %s SET v = %s WHERE id <= %d", table, value, id),
		fmt.Sprintf("UPDATE OR REPLACE %s SET id = %d WHERE id = %d", table, other, id),
		fmt.Sprintf("DELETE FROM %s WHERE id = %d", table, id),
		"DELETE FROM " + table,
	}).Draw(t, "write")
}

// scan counts every row of every table, adding sign for each.
func scan(t require.TestingT, w *worlds.World, fork *worlds.Fork, counts map[string]int, sign int) {
	for _, table := range w.Tables() {
		rows, err := fork.Rows(context.Background(), "SELECT "+strings.Join(table.Columns, ", ")+" FROM "+worlds.QuoteName(table.Name), nil, math.MaxInt)
		require.NoError(t, err)
		for _, row := range rows {
			counts[table.Name+" "+row.Identity()] += sign
		}
	}
}

func TestDiffEqualsAFullScan(t *testing.T) {
	// A scan cannot tell a reused key from an update, so here no key is generated.
	w := build(t, "keys: {parents: natural, children: natural}", awkwardSchema)
	rapid.Check(t, func(t *rapid.T) {
		ctx := context.Background()
		fork, err := w.Fork()
		require.NoError(t, err)
		defer fork.Close()
		scanned := map[string]int{}
		scan(t, w, fork, scanned, -1)
		for range rapid.IntRange(0, 12).Draw(t, "transactions") {
			sql, rollBack := randomWrite(t)+"; "+randomWrite(t), rapid.IntRange(0, 4).Draw(t, "fate") == 0
			_ = fork.Transact(func() error { // a broken constraint is one more kind of rollback
				if err := fork.Exec(ctx, sql, nil); err != nil || !rollBack {
					return err
				}
				return errors.New("rolled back")
			})
		}
		scan(t, w, fork, scanned, +1)
		maps.DeleteFunc(scanned, func(_ string, count int) bool { return count == 0 })

		diff, err := fork.Diff(ctx)
		require.NoError(t, err)
		reported, size := map[string]int{}, 0
		for _, change := range diff {
			inserted, deleted := slices.Clone(change.Inserted), slices.Clone(change.Deleted)
			for _, update := range change.Updated {
				require.Equal(t, update.Before.Pick(change.Key).Identity(), update.After.Pick(change.Key).Identity())
				inserted, deleted = append(inserted, update.After), append(deleted, update.Before)
			}
			for sign, rows := range map[int][]worlds.Row{+1: inserted, -1: deleted} {
				for _, row := range rows {
					reported[change.Table+" "+row.Identity()] += sign
					size++
				}
			}
		}
		require.Equal(t, scanned, reported)
		for _, count := range scanned {
			size -= max(count, -count)
		}
		require.Zero(t, size, "the diff must be net")
	})
}

// Without AUTOINCREMENT, a new list takes the id of a deleted last one.
const listsSchema = `
CREATE TABLE lists (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE covers (list INTEGER PRIMARY KEY REFERENCES lists ON DELETE CASCADE);
CREATE TABLE stickers (cover REFERENCES covers ON DELETE CASCADE, text);
CREATE TABLE items (list REFERENCES lists ON DELETE CASCADE, item, PRIMARY KEY (list, item));
INSERT INTO lists VALUES (1, 'old 1'), (2, 'old 2'), (3, 'old 3');
INSERT INTO items VALUES (2, 1), (3, 1);`

func createList(name string, item int) string {
	return fmt.Sprintf(`INSERT INTO lists (name) VALUES ('%s'); INSERT INTO covers VALUES (last_insert_rowid());
		INSERT INTO items SELECT max(id), %d FROM lists; INSERT INTO stickers SELECT max(id), 'new' FROM lists`, name, item)
}

func TestVerdictIgnoresTheOrderOfWritesAndTheIDsThatTheyGet(t *testing.T) {
	w := build(t, "", listsSchema)
	rapid.Check(t, func(t *rapid.T) {
		writes := []string{"DELETE FROM lists WHERE name = 'old 3'", "DELETE FROM lists WHERE name = 'old 2'", "UPDATE lists SET name = 'kept' WHERE name = 'old 1'"}
		for range rapid.IntRange(0, 4).Draw(t, "lists") {
			writes = append(writes, createList(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"), rapid.IntRange(1, 2).Draw(t, "item")))
		}
		gold := diffAfter(t, w, append(slices.Clone(writes), createList("c", 1))...)
		right := diffAfter(t, w, rapid.Permutation(append(slices.Clone(writes), createList("c", 1))).Draw(t, "right")...)
		wrong := diffAfter(t, w, rapid.Permutation(append(slices.Clone(writes), createList("c", 2))).Draw(t, "wrong")...)
		require.True(t, scoring.Compare(gold, right).Passed, scoring.Compare(gold, right))
		require.False(t, scoring.Compare(gold, wrong).Passed)
	})
}

func TestAReusedKeyIsADeleteAndAnInsert(t *testing.T) {
	w := build(t, "", listsSchema)
	diff := diffAfter(t, w, "DELETE FROM lists WHERE id = 3", "INSERT INTO lists (name) VALUES ('old 3'); INSERT INTO items VALUES (3, 1)")
	fresh := worlds.NewKey{Table: "lists", ID: "3"}
	assert.Equal(t, worlds.Diff{
		{Table: "items", Columns: []string{"list", "item"}, Key: []int{0, 1}, Inserted: []worlds.Row{{fresh, int64(1)}}, Deleted: []worlds.Row{{int64(3), int64(1)}}},
		{Table: "lists", Columns: []string{"id", "name"}, Key: []int{0}, Inserted: []worlds.Row{{fresh, "old 3"}}, Deleted: []worlds.Row{{int64(3), "old 3"}}},
	}, diff)
}

func TestARolledBackDeleteDoesNotMakeAKeyNew(t *testing.T) {
	fork, err := build(t, "", listsSchema).Fork()
	require.NoError(t, err)
	defer fork.Close()
	tried, err := fork.Try(t.Context(), func() error { return fork.Exec(t.Context(), "DELETE FROM lists WHERE id = 1", nil) })
	require.NoError(t, err)
	assert.Equal(t, 1, tried.Changes())
	require.NoError(t, fork.Exec(t.Context(), "UPDATE lists SET name = 'new' WHERE id = 1", nil))
	diff, err := fork.Diff(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []worlds.Update{{Before: worlds.Row{int64(1), "old 1"}, After: worlds.Row{int64(1), "new"}}}, diff[0].Updated)
}

func TestUngradedColumnsAndTablesAreLeftOut(t *testing.T) {
	w := build(t, "ungraded: [lists.name, stickers, covers]", listsSchema)
	assert.Empty(t, diffAfter(t, w, "UPDATE lists SET name = 'x'", "INSERT INTO covers VALUES (1); INSERT INTO stickers VALUES (1, 'x')"))
	assert.Equal(t, 2, diffAfter(t, w, createList("x", 1)).Changes())
}

func TestRowsSurviveJSON(t *testing.T) {
	row := worlds.Row{nil, int64(math.MaxInt64), 0.1, float64(1 << 62), math.Inf(-1), "é", "\xff", []byte{}, worlds.NewKey{Table: "t", ID: "1"}}
	text, err := json.Marshal(row)
	require.NoError(t, err)
	var read worlds.Row
	require.NoError(t, json.Unmarshal(text, &read))
	assert.Equal(t, row, read)
}
