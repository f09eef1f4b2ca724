package tasks

import (
	"slices"
	"strings"

	"github.com/toolgap/toolgap/worlds"
)

// spelling is the same for any two diffs that grade alike: it calls each new
// key by the content of its row, and not by the id that it happened to get.
func spelling(diff worlds.Diff) string {
	names := map[worlds.NewKey]string{}
	for _, change := range diff {
		for _, row := range change.Inserted {
			for _, value := range row.Pick(change.Key) {
				if key, isNew := value.(worlds.NewKey); isNew && key.Table == change.Table {
					names[key] = spellRow(row, nil)
				}
			}
		}
	}
	var rows []string
	for _, change := range diff {
		for _, row := range written(change) {
			rows = append(rows, change.Table+"+"+spellRow(row, names))
		}
		for _, row := range change.Deleted {
			rows = append(rows, change.Table+"-"+row.Identity())
		}
	}
	slices.Sort(rows)
	return strings.Join(rows, "\n")
}

func spellRow(row worlds.Row, names map[worlds.NewKey]string) string {
	row = slices.Clone(row)
	for i, value := range row {
		if key, isNew := value.(worlds.NewKey); isNew {
			row[i] = worlds.NewKey{Table: key.Table, ID: names[key]}
		}
	}
	return row.Identity()
}
