package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnIntervalIsAbsentOrHasWidthAndHoldsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sample Sample
		for range rapid.IntRange(1, 12).Draw(t, "tasks") {
			sample.Add(Trials{rapid.IntRange(0, 3).Draw(t, "passed"), 3}.Rate(), rapid.IntRange(0, 3).Draw(t, "family"))
		}
		rate := sample.Rate(3 * sample.Len())
		require.Equal(t, sample.Clusters() < 2, math.IsNaN(rate.Low))
		require.False(t, rate.Low < 0 || rate.High > 1)
		for _, e := range []Estimate{rate, sample.Mean()} {
			require.False(t, e.High-e.Low < 1e-6 || e.Value < e.Low || e.Value > e.High, "%+v", e)
		}
	})
}

func TestRoundingNoiseIsNoSpread(t *testing.T) {
	var sample Sample
	for family := range 30 {
		passed := family % 3
		sample.Add(Trials{passed + 1, 3}.Rate()-Trials{passed, 3}.Rate(), family)
	}
	assert.True(t, math.IsNaN(sample.Mean().P))
}

func TestFixedTasksP(t *testing.T) {
	discordant := func(better, worse int) [][2]Trials {
		return slices.Concat(slices.Repeat([][2]Trials{{{0, 1}, {1, 1}}}, better), slices.Repeat([][2]Trials{{{1, 1}, {0, 1}}}, worse))
	}
	assert.InDelta(t, 1, FixedTasksP([][2]Trials{{{3, 3}, {3, 3}}}), 1e-12)
	assert.InDelta(t, 2*(1+10+45)/1024.0, FixedTasksP(discordant(8, 2)), 1e-12)
	// Past 1,000 trials it approximates; scipy.stats.binomtest(1050, 2000) gives 0.02682.
	assert.InDelta(t, 0.02682, FixedTasksP(discordant(1050, 950)), 1e-4)
}

func TestACorrelationNeedsBothToVary(t *testing.T) {
	clusters := []int{0, 1, 2, 3}
	assert.True(t, math.IsNaN(Correlation([]float64{0.1, 0.1, 0.1, 0.1}, []float64{0, 1, 0, 1}, clusters).Value))
	perfect := Correlation([]float64{1, 2, 3, 4}, []float64{0.4, 0.3, 0.2, 0.1}, clusters)
	assert.Equal(t, -1.0, perfect.Value)
	assert.True(t, math.IsNaN(perfect.Low))
}
