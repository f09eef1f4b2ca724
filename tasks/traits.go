package tasks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgap/toolgap/worlds"
)

var (
	word = regexp.MustCompile(`[\pL\pN_-]*\pN[\pL\pN_-]*`)
	// calledAnID matches the text before a number that presents it as an id.
	calledAnID = regexp.MustCompile(`(?i)(\bids?\b[\s:=]*|#)$`)
)

// shortestBareID is the length from which a word that equals a key is no coincidence.
const shortestBareID = 5

// LeakedID returns an id of a target or changed row that the instruction
// states, or "". A short one, which might be a count, must be called an id.
func (t *Task) LeakedID(w *worlds.World) string {
	ids := map[string]bool{}
	add := func(table string, key worlds.Row) {
		described, err := w.Table(table)
		for i := 0; err == nil && i < min(len(key), len(described.Key)); i++ {
			// A text key that is not called an id is a name or a date, which a person may well say.
			if _, isNumber := key[i].(int64); isNumber || strings.HasSuffix(strings.ToLower(described.Key[i]), "id") {
				ids[fmt.Sprint(key[i])] = true
			}
		}
	}
	for table, keys := range t.Targets {
		for _, key := range keys {
			add(table, key)
		}
	}
	for _, change := range t.Gold {
		for _, row := range slices.Concat(written(change), change.Deleted) {
			add(change.Table, row.Pick(change.Key))
		}
	}
	for _, at := range word.FindAllStringIndex(t.Instruction, -1) {
		if text := t.Instruction[at[0]:at[1]]; ids[text] && (len(text) >= shortestBareID || calledAnID.MatchString(t.Instruction[:at[0]])) {
			return text
		}
	}
	return ""
}

// written lists the rows that a change inserts or updates, as it leaves them.
func written(change worlds.TableDiff) []worlds.Row {
	rows := slices.Clone(change.Inserted)
	for _, update := range change.Updated {
		rows = append(rows, update.After)
	}
	return rows
}
