package report

import (
	"cmp"
	"slices"

	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/scoring/internal/stats"
)

// Gaps divides one model's failures. P and C stand for plain and code mode, H
// and E for hidden information and evidence.
type Gaps struct {
	// Name is the model's, with the engine and settings where it has several sets of gaps.
	Name string `json:"name"`
	// Arm is CH.
	scoring.Arm
	Breakdown
	ByWorld      []GapSlice `json:"by_world"`
	ByCapability []GapSlice `json:"by_capability"`
	// Fixed lists the tasks that mostly failed in PH and mostly passed in CH; Broken, the reverse.
	Fixed  []string `json:"fixed"`
	Broken []string `json:"broken"`
}

// Breakdown rests on the tasks that all of its arms were graded on, so that its
// parts add up. A part is nil if the run lacks one of its arms.
type Breakdown struct {
	Scope
	// Plain is PH.
	Plain *Estimate `json:"plain"`
	// Tool is CH−PH.
	Tool *Estimate `json:"tool"`
	// Information is CE−CH.
	Information *Estimate `json:"information"`
	// Residual is 1−CE.
	Residual *Estimate `json:"residual"`
	// Interaction is CE−CH−PE+PH.
	Interaction *Estimate `json:"interaction"`
	// Undivided is 1−CH, where there is no CE to divide it.
	Undivided *Estimate `json:"undivided"`
	// ToolPTheseTasks tests the tool gap on these tasks only, as a Contrast does.
	ToolPTheseTasks *float64 `json:"tool_p_these_tasks"`
}

// GapSlice is the breakdown on the tasks of one world or capability.
type GapSlice struct {
	Name string `json:"name"`
	Breakdown
}

// Moderator tests whether code helps B more than A: its value is B's tool gap
// minus A's. These tests explore, and their p is not adjusted.
type Moderator struct {
	// Kind is model or capability.
	Kind string `json:"kind"`
	// Within names the Gaps whose capabilities are compared.
	Within string `json:"within,omitempty"`
	// A is empty where capability B is compared with all other tasks.
	A string `json:"a"`
	B string `json:"b"`
	Estimate
	Descriptive bool `json:"descriptive"`
}

// square is a model's four arms. Only ch is sure to be there.
type square struct {
	name           string
	ph, pe, ch, ce *arm
	tasks          []int
}

// partner finds the graded arm that differs from a in one factor and fits.
func (s *study) partner(a *arm, factor string, fits func(*arm) bool) *arm {
	for _, b := range s.arms {
		if a != nil && len(b.graded) > 0 && fits(b) && slices.Equal(differences(a, b), []string{factor}) {
			return b
		}
	}
	return nil
}

func (s *study) squares() []square {
	inMode := func(mode string) func(*arm) bool { return func(a *arm) bool { return a.Mode == mode } }
	var all []square
	perModel := map[string]int{}
	for _, ch := range s.arms {
		// Code-only mode stands in for code mode where that was not run.
		if ch.hasEvidence() || ch.Mode != "code" && (ch.Mode != "code-only" || s.partner(ch, "mode", inMode("code")) != nil) {
			continue
		}
		q := square{ch: ch, ph: s.partner(ch, "mode", inMode("plain")), ce: s.partner(ch, "info", (*arm).hasEvidence)}
		if q.ce != nil {
			q.pe = s.partner(q.ph, "info", (*arm).hasEvidence)
		}
		if q.tasks = s.common(q.ph, q.pe, ch, q.ce); len(q.tasks) > 0 && (q.ph != nil || q.ce != nil) {
			all = append(all, q)
			perModel[ch.Model]++
		}
	}
	for i, q := range all {
		label := scoring.Arm{Model: cmp.Or(q.ch.Model, "agent")}
		if perModel[q.ch.Model] > 1 {
			label.Engine, label.Settings = q.ch.Engine, q.ch.Settings
		}
		all[i].name = label.Name()
	}
	return all
}

func (s *study) gaps() ([]Gaps, []Moderator) {
	all, moderators := []Gaps{}, []Moderator{}
	squares := s.squares()
	for i, q := range squares {
		g := Gaps{Name: q.name, Arm: q.ch.Arm, Breakdown: s.breakdown(q, q.tasks), Fixed: []string{}, Broken: []string{}}
		capabilities := s.groupBy(q.tasks, byCapability)
		g.ByWorld, g.ByCapability = s.gapSlices(q, s.groupBy(q.tasks, byWorld)), s.gapSlices(q, capabilities)
		if q.ph != nil {
			for _, t := range q.tasks {
				if plain, code := q.ph.rate(t), q.ch.rate(t); plain < 0.5 && code > 0.5 {
					g.Fixed = append(g.Fixed, s.tasks[t].id)
				} else if plain > 0.5 && code < 0.5 {
					g.Broken = append(g.Broken, s.tasks[t].id)
				}
			}
			if i == 0 || len(squares) <= mostLevels {
				moderators = append(moderators, s.betweenModels(q, squares[i+1:])...)
			}
			moderators = append(moderators, s.betweenCapabilities(q, capabilities)...)
		}
		all = append(all, g)
	}
	return all, moderators
}

func (s *study) gapSlices(q square, groups []group) []GapSlice {
	all := []GapSlice{}
	for _, g := range groups {
		all = append(all, GapSlice{g.name, s.breakdown(q, g.tasks)})
	}
	return all
}

func (s *study) breakdown(q square, tasks []int) Breakdown {
	mean := func(value func(int) float64) *Estimate { return new(estimate(s.sample(tasks, value).Mean())) }
	failures := func(a *arm) *Estimate {
		return new(estimate(s.sample(tasks, func(t int) float64 { return 1 - a.rate(t) }).Rate(a.trials(tasks))))
	}
	b := Breakdown{Scope: scopeOf(s.sample(tasks, q.ch.rate))}
	if q.ph != nil {
		tool := s.contrast(q.ph, q.ch, tasks)
		b.Plain = new(estimate(s.sample(tasks, q.ph.rate).Rate(q.ph.trials(tasks))))
		b.Tool, b.ToolPTheseTasks = new(tool.difference()), tool.PTheseTasks
	}
	if q.ce == nil {
		b.Undivided = failures(q.ch)
		return b
	}
	b.Information, b.Residual = mean(gain(q.ch, q.ce)), failures(q.ce)
	if q.pe != nil {
		b.Interaction = mean(func(t int) float64 { return gain(q.ch, q.ce)(t) - gain(q.ph, q.pe)(t) })
	}
	return b
}

func (s *study) betweenModels(a square, others []square) []Moderator {
	var all []Moderator
	for _, b := range others {
		if b.ph == nil || !slices.Equal(differences(a.ch, b.ch), []string{"model"}) {
			continue
		}
		sample := s.sample(s.common(a.ph, a.ch, b.ph, b.ch), func(t int) float64 { return gain(b.ph, b.ch)(t) - gain(a.ph, a.ch)(t) })
		if sample.Len() > 0 {
			all = append(all, Moderator{"model", "", a.name, b.name, estimate(sample.Mean()), scopeOf(sample).Descriptive})
		}
	}
	return all
}

// betweenCapabilities compares each capability with all other tasks, and with
// each other capability on the tasks that need just one of the two.
func (s *study) betweenCapabilities(q square, capabilities []group) []Moderator {
	const mostCompared = 100
	if len(capabilities) > mostCompared {
		return nil
	}
	var all []Moderator
	only := func(in, notIn group) *stats.Sample {
		tasks := slices.DeleteFunc(slices.Clone(in.tasks), func(t int) bool {
			_, found := slices.BinarySearch(notIn.tasks, t)
			return found
		})
		return s.sample(tasks, gain(q.ph, q.ch))
	}
	add := func(a, b string, x, y *stats.Sample) {
		if x.Len() > 0 && y.Len() > 0 {
			all = append(all, Moderator{"capability", q.name, a, b, estimate(stats.Difference(x, y)), scopeOf(x).Descriptive || scopeOf(y).Descriptive})
		}
	}
	for _, b := range capabilities {
		add("", b.name, only(group{tasks: q.tasks}, b), only(b, group{}))
	}
	if len(capabilities) <= mostLevels {
		for i, a := range capabilities {
			for _, b := range capabilities[i+1:] {
				add(a.name, b.name, only(a, b), only(b, a))
			}
		}
	}
	return all
}
