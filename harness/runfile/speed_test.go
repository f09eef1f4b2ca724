package runfile

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/scoring"
)

func BenchmarkSave50KB(b *testing.B) {
	f := create(b, tempRun(b))
	episode := sample(0, scoring.Passed, 50)
	for b.Loop() {
		episode.Trial++
		require.NoError(b, f.Save(episode))
	}
}

func BenchmarkResultsOf100000(b *testing.B) {
	f := create(b, tempRun(b))
	require.NoError(b, f.Save(sample(1, scoring.Passed, 1)))
	require.NoError(b, f.script(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
		INSERT INTO episodes (arm, task, trial, outcome, result) SELECT arm, task, i, outcome, result FROM n, episodes WHERE id = 1`))
	b.ReportAllocs()
	for b.Loop() {
		results, err := f.Results()
		require.NoError(b, err)
		require.Len(b, results, 100000)
	}
}
