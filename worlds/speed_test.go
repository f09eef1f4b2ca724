package worlds_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/worlds"
)

// BenchmarkForkAndDiff forks music, changes 25 rows spread over the whole of a table, and diffs, at both scales in turn.
func BenchmarkForkAndDiff(b *testing.B) {
	pack, err := worlds.Open("music")
	require.NoError(b, err)
	var sizes [2]*worlds.World
	for i, scale := range []int{1, 10} {
		sizes[i], err = pack.Build(b.Context(), worlds.Options{Scale: scale})
		require.NoError(b, err)
	}
	var spent [2]time.Duration
	for b.Loop() {
		for i, w := range sizes {
			began := time.Now()
			diff := diffAfter(b, w, `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 24),
				ends(low, high) AS (SELECT (SELECT min(id) FROM songs), (SELECT max(id) FROM songs))
				UPDATE songs SET title = title || '!' WHERE id IN (SELECT (SELECT min(id) FROM songs WHERE id >= low + i * (high - low) / 25) FROM n, ends)`)
			spent[i] += time.Since(began)
			require.Equal(b, 25, diff.Changes())
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N), "ms-scale-1")
	b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "ms-scale-10")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
}
