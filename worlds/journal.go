package worlds

import (
	"slices"

	"github.com/toolgap/toolgap/worlds/internal/sqlite"
)

// journal remembers where a fork was written, so that a diff reads only those rows.
type journal struct {
	schema  schema
	touches []touch
	// index finds the touch that a row already has, so that the journal grows with rows and not with writes.
	index map[touchKey]bool
	bytes int
}

type touch struct {
	touchKey
	// locator is the row id, or the key where there is none. It is nil if the table must be scanned.
	locator Row
}

type touchKey struct {
	table    *Table
	identity string
	// removed says that the row left this place, so whatever is there now is another row.
	removed bool
}

// size is roughly the bytes that a touch takes.
func (k touchKey) size() int { return 200 + 2*len(k.identity) }

// scanned reports whether the change hook cannot locate this table's rows.
func (t *Table) scanned() bool {
	return t.rowID == "" && (len(t.Key) == 0 || t.hasComputed)
}

func (j *journal) record(change sqlite.Change) {
	t := j.schema.table(change.Table)
	if t == nil {
		return
	}
	if j.bytes > maxResultBytes {
		change.Refuse("too many rows have been changed: keep to some hundred thousand")
	}
	if t.scanned() {
		j.add(t, nil, false)
		return
	}
	locate := func(rowID int64, column func(int) any) Row {
		if t.rowID != "" {
			return Row{rowID}
		}
		key := make(Row, len(t.Key))
		for i, name := range t.Key {
			key[i] = column(slices.Index(t.Columns, name))
		}
		return key
	}
	var after Row
	if change.HasNew {
		after = locate(change.NewRowID, change.New)
		j.add(t, after, false)
	}
	if change.HasOld {
		if before := locate(change.OldRowID, change.Old); before.Identity() != after.Identity() {
			j.add(t, before, true)
		}
	}
}

func (j *journal) add(t *Table, locator Row, removed bool) {
	key := touchKey{t, locator.Identity(), removed}
	if j.index == nil {
		j.index = map[touchKey]bool{}
	}
	if !j.index[key] {
		j.index[key] = true
		j.touches = append(j.touches, touch{key, locator})
		j.bytes += key.size()
	}
}

func (j *journal) mark() int { return len(j.touches) }

// rewind forgets what was recorded since mark, after a rollback.
func (j *journal) rewind(mark int) {
	for _, undone := range j.touches[mark:] {
		delete(j.index, undone.touchKey)
		j.bytes -= undone.size()
	}
	j.touches = j.touches[:mark]
}
