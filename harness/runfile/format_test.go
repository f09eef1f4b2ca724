package runfile

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/worlds"
)

// Each fixture is a run of a scripted model that a cap stopped: an error, a
// failure, a pass and an unplayed episode. A fixture is never rewritten, and a
// new format needs one more.
func TestAFileOfEveryFormatCanBeReadAndAddedTo(t *testing.T) {
	for format := 1; format <= len(migrations); format++ {
		fixture, err := os.ReadFile(fmt.Sprintf("testdata/format%d.sqlite", format))
		require.NoError(t, err)
		path := tempRun(t)
		require.NoError(t, os.WriteFile(path, fixture, 0o600))
		f := create(t, path)

		results, err := f.Results()
		require.NoError(t, err)
		require.Len(t, results, 3)
		assert.Equal(t, []scoring.Outcome{scoring.Errored, scoring.Failed, scoring.Passed},
			[]scoring.Outcome{results[0].Outcome, results[1].Outcome, results[2].Outcome})
		assert.Equal(t, []any{"openai-compatible/scripted code goja", "library/new-shelf", int64(1800), 0.002},
			[]any{results[1].Name(), results[1].Task, *results[1].InputTokens, *results[1].Cost})
		failed, err := f.Episode(SlotOf(results[1]))
		require.NoError(t, err)
		assert.Equal(t, `Make a shelf called "Poetry".`, failed.Instruction)
		assert.Equal(t, "exec_code", failed.Tools[len(failed.Tools)-1].Name)
		assert.Equal(t, "create_shelf", failed.Transcript[0].Calls[0].Script.Calls[0].Name)
		assert.Contains(t, failed.Actual[0].Inserted[0], "Prose")
		assert.IsType(t, worlds.NewKey{}, failed.Expected[0].Inserted[0][0])
		spend, err := f.Spent()
		require.NoError(t, err)
		assert.Equal(t, []any{5, 1, int64(4000)}, []any{spend.Requests, spend.Failed, spend.ChargedTokens})

		failed.Trial = 2
		missing, err := f.Missing()
		require.NoError(t, err)
		require.Equal(t, []Slot{SlotOf(failed.Result)}, missing)
		require.NoError(t, f.Save(failed))
		assert.Equal(t, schemaOf(t, create(t, tempRun(t))), schemaOf(t, f), "a change to the tables needs a migration")
	}
}

func schemaOf(t *testing.T, f *File) []string {
	statements, err := list(f, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name",
		func(row scanner, statement *string) error { return row.Scan(statement) })
	require.NoError(t, err)
	return statements
}
