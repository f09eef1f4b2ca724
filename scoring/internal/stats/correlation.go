package stats

import (
	"cmp"
	"math"
	"slices"
)

type moments struct{ n, x, y, xx, yy, xy float64 }

func (m *moments) add(x, y float64) {
	*m = moments{m.n + 1, m.x + x, m.y + y, m.xx + x*x, m.yy + y*y, m.xy + x*y}
}

func (m moments) without(o moments) moments {
	return moments{m.n - o.n, m.x - o.x, m.y - o.y, m.xx - o.xx, m.yy - o.yy, m.xy - o.xy}
}

// correlation is NaN where a variable is constant, judged against the rounding error of the whole.
func (m moments) correlation(whole moments) float64 {
	xx, yy := m.xx-m.x*m.x/m.n, m.yy-m.y*m.y/m.n
	if xx <= negligible*(1+whole.xx) || yy <= negligible*(1+whole.yy) {
		return math.NaN()
	}
	r := (m.xy - m.x*m.y/m.n) / math.Sqrt(xx*yy)
	if math.Abs(r) > 1-1e-9 {
		return math.Copysign(1, r)
	}
	return r
}

// Correlation is Pearson's. Its interval comes from leaving out one cluster at
// a time, on Fisher's scale, which keeps it between −1 and 1.
func Correlation(x, y []float64, clusters []int) Estimate {
	var sample Sample
	for i, value := range x {
		sample.Add(value, clusters[i])
	}
	var whole moments
	parts := make([]moments, sample.Clusters())
	for i := range x {
		whole.add(x[i], y[i])
		parts[sample.clusters[i]].add(x[i], y[i])
	}
	r, g := whole.correlation(whole), float64(len(parts))
	leftOut, mean := make([]float64, len(parts)), 0.0
	for i, part := range parts {
		leftOut[i] = math.Atanh(whole.without(part).correlation(whole))
		mean += leftOut[i] / g
	}
	variance := 0.0
	for _, z := range leftOut {
		variance += (z - mean) * (z - mean) * (g - 1) / g
	}
	z := withT(math.Atanh(r), math.Sqrt(variance), g-1)
	return Estimate{r, math.NaN(), math.Tanh(z.Low), math.Tanh(z.High), z.P}
}

// Ranks gives tied values the mean of their ranks.
func Ranks(values []float64) []float64 {
	ranks, sorted := make([]float64, len(values)), order(values)
	for first, last := 0, 0; first < len(sorted); first = last {
		for last < len(sorted) && values[sorted[last]] == values[sorted[first]] {
			last++
		}
		for _, at := range sorted[first:last] {
			ranks[at] = float64(first+last+1) / 2
		}
	}
	return ranks
}

// Centre subtracts from each value the mean of its group.
func Centre(values []float64, groups []int) []float64 {
	sums, counts := map[int]float64{}, map[int]float64{}
	for i, value := range values {
		sums[groups[i]] += value
		counts[groups[i]]++
	}
	centred := make([]float64, len(values))
	for i, value := range values {
		centred[i] = value - sums[groups[i]]/counts[groups[i]]
	}
	return centred
}

// order lists the positions of values from the least to the greatest.
func order(values []float64) []int {
	positions := make([]int, len(values))
	for i := range positions {
		positions[i] = i
	}
	slices.SortFunc(positions, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return positions
}
