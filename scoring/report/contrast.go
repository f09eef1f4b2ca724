package report

import (
	"slices"

	"github.com/toolgap/toolgap/scoring/internal/stats"
)

// Contrast compares two arms task by task, on the tasks that both were graded on.
type Contrast struct {
	// A is the baseline arm's name.
	A string `json:"a"`
	B string `json:"b"`
	// Factor is what differs: model, mode, info, engine, a setting's name, or several.
	Factor string `json:"factor"`
	// Primary contrasts share one Holm correction. The rest have no PAdjusted.
	Primary bool `json:"primary"`
	Scope
	// AvgA and AvgB are the arms' averages on those tasks, and Diff is B's minus A's.
	AvgA      float64  `json:"avg_a"`
	AvgB      float64  `json:"avg_b"`
	Diff      float64  `json:"diff"`
	SE        *float64 `json:"se"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	P         *float64 `json:"p"`
	PAdjusted *float64 `json:"p_adjusted"`
	// PTheseTasks tests for a difference on these tasks only. It is set where
	// the families cannot speak for others.
	PTheseTasks *float64 `json:"p_these_tasks"`
	// Better and Worse count the tasks on which B passed more and less often.
	Better int `json:"better"`
	Worse  int `json:"worse"`
}

func (c Contrast) difference() Estimate { return Estimate{&c.Diff, c.Low, c.High, c.P} }

// mostLevels is how many models, or values of a setting, are all compared with
// each other. Past it, each is compared with the first.
const mostLevels = 8

func (s *study) contrasts() []Contrast {
	all := []Contrast{}
	add := func(a, b *arm, factor string, primary bool) {
		if tasks := s.common(a, b); len(tasks) > 0 {
			c := s.contrast(a, b, tasks)
			c.Factor, c.Primary = factor, primary
			all = append(all, c)
		}
	}
	for i, a := range s.arms {
		before, after := map[string]int{}, map[string][]*arm{}
		for j, b := range s.arms {
			if factors := differences(a, b); len(factors) == 1 && j < i {
				before[factors[0]]++
			} else if len(factors) == 1 {
				after[factors[0]] = append(after[factors[0]], b)
			}
		}
		for _, b := range s.arms[i+1:] {
			factors := differences(a, b)
			if len(factors) != 1 {
				continue
			}
			if factor := factors[0]; before[factor] == 0 || before[factor]+len(after[factor]) < mostLevels {
				add(a, b, factor, !b.hasEvidence() || factor == "info" && b.Mode != "plain")
			}
		}
	}
	if len(all) == 0 {
		for _, b := range s.arms[1:] {
			add(s.arms[0], b, "several", true)
		}
	}
	adjust(all)
	// What a study varies within a model comes before the comparison of models.
	slices.SortStableFunc(all, func(a, b Contrast) int { return a.rank() - b.rank() })
	return all
}

func (c Contrast) rank() int {
	switch {
	case !c.Primary:
		return 2
	case c.Factor == "model":
		return 1
	}
	return 0
}

// differences names the factors in which two arms differ. A plain arm has no
// engine, and no setting that concerns only scripts, so it pairs with any.
func differences(a, b *arm) []string {
	var factors []string
	differ := func(factor, x, y string, forScripts bool) {
		lacks := func(one, other *arm, value string) bool {
			return forScripts && value == "" && one.Mode == "plain" && other.Mode != "plain"
		}
		if x != y && !lacks(a, b, x) && !lacks(b, a, y) {
			factors = append(factors, factor)
		}
	}
	differ("model", a.Model, b.Model, false)
	differ("mode", a.Mode, b.Mode, false)
	if a.hasEvidence() != b.hasEvidence() || a.Info != "" && b.Info != "" {
		differ("info", a.Info, b.Info, false)
	}
	differ("engine", a.Engine, b.Engine, true)
	for _, setting := range settingsOf(a.Arm, b.Arm) {
		differ(setting, a.Settings[setting], b.Settings[setting], true)
	}
	return factors
}

func (s *study) contrast(a, b *arm, tasks []int) Contrast {
	sample := s.sample(tasks, gain(a, b))
	mean := sample.Mean()
	c := Contrast{
		A: a.name, B: b.name, Scope: scopeOf(sample),
		Diff: mean.Value, SE: known(mean.SE), Low: known(mean.Low), High: known(mean.High), P: known(mean.P),
	}
	pairs := make([][2]stats.Trials, len(tasks))
	for i, t := range tasks {
		pairs[i] = [2]stats.Trials{a.cells[t], b.cells[t]}
		c.AvgA, c.AvgB = c.AvgA+a.rate(t), c.AvgB+b.rate(t)
		if b.rate(t) > a.rate(t) {
			c.Better++
		} else if b.rate(t) < a.rate(t) {
			c.Worse++
		}
	}
	c.AvgA, c.AvgB = c.AvgA/float64(len(tasks)), c.AvgB/float64(len(tasks))
	if c.Descriptive || c.P == nil {
		c.PTheseTasks = known(stats.FixedTasksP(pairs))
	}
	return c
}

func adjust(contrasts []Contrast) {
	anyPrimary := slices.ContainsFunc(contrasts, func(c Contrast) bool { return c.Primary })
	var tested []*Contrast
	var ps []float64
	for i := range contrasts {
		c := &contrasts[i]
		if c.Primary = c.Primary || !anyPrimary; c.Primary && c.P != nil {
			tested, ps = append(tested, c), append(ps, *c.P)
		}
	}
	for i, p := range stats.Holm(ps) {
		tested[i].PAdjusted = &p
	}
}
