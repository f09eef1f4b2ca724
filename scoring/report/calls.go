package report

import (
	"math"
	"slices"

	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/scoring/internal/stats"
)

// Correlation is how success goes with the number of calls.
type Correlation struct {
	// Arm is an arm's name, or across models the conditions that they share.
	Arm  string `json:"arm"`
	Mode string `json:"mode"`
	// Calls is model_calls or tool_calls.
	Calls string `json:"calls"`
	// Level is episodes; within_task, which compares the trials of one task and
	// so leaves out its difficulty; or models, with a point for each.
	Level    string   `json:"level"`
	N        int      `json:"n"`
	Pearson  Estimate `json:"pearson"`
	Spearman Estimate `json:"spearman"`
}

// Bucket is the pass rate of the episodes that made From to To calls.
type Bucket struct {
	From int `json:"from"`
	// To is nil in the last bucket.
	To       *int `json:"to"`
	Episodes int  `json:"episodes"`
	Estimate
}

var bucketStarts = []int{0, 1, 3, 6, 11, 21, 51, 101}

func (s *study) buckets(a *arm, calls measure) []Bucket {
	samples := make([]stats.Sample, len(bucketStarts))
	for _, e := range a.graded {
		if n := calls(e.Result); n >= 0 {
			after, _ := slices.BinarySearch(bucketStarts, int(min(n, math.MaxInt32-1))+1)
			samples[after-1].Add(e.score(), s.tasks[e.task].cluster)
		}
	}
	all := []Bucket{}
	for i, sample := range samples {
		if sample.Len() == 0 {
			continue
		}
		bucket := Bucket{From: bucketStarts[i], Episodes: sample.Len(), Estimate: estimate(sample.Rate(sample.Len()))}
		if i+1 < len(bucketStarts) {
			bucket.To = new(bucketStarts[i+1] - 1)
		}
		all = append(all, bucket)
	}
	return all
}

// points pairs calls with success.
type points struct {
	calls, success  []float64
	tasks, clusters []int
}

func (p *points) add(calls, success float64, task, cluster int) {
	p.calls, p.success = append(p.calls, calls), append(p.success, success)
	p.tasks, p.clusters = append(p.tasks, task), append(p.clusters, cluster)
}

func (p *points) correlate(c Correlation) Correlation {
	of := func(x, y []float64) Estimate {
		if c.Level == "within_task" {
			x, y = stats.Centre(x, p.tasks), stats.Centre(y, p.tasks)
		}
		return estimate(stats.Correlation(x, y, p.clusters))
	}
	c.N, c.Pearson, c.Spearman = len(p.calls), of(p.calls, p.success), of(stats.Ranks(p.calls), stats.Ranks(p.success))
	return c
}

func (s *study) correlations() []Correlation {
	all := []Correlation{}
	for _, kind := range []struct {
		name  string
		calls measure
	}{{"model_calls", modelCalls}, {"tool_calls", toolCalls}} {
		var conditions []string
		models := map[string][]*arm{}
		for _, a := range s.arms {
			var p points
			for _, e := range a.graded {
				if n := kind.calls(e.Result); !math.IsNaN(n) {
					p.add(n, e.score(), e.task, s.tasks[e.task].cluster)
				}
			}
			if len(p.calls) == 0 {
				continue
			}
			for _, level := range []string{"episodes", "within_task"} {
				all = append(all, p.correlate(Correlation{Arm: a.name, Mode: a.Mode, Calls: kind.name, Level: level}))
			}
			if len(p.calls) == len(a.graded) {
				name := scoring.Arm{Model: "all models", Mode: a.Mode, Info: a.Info, Engine: a.Engine, Settings: a.Settings}.Name()
				if models[name] = append(models[name], a); len(models[name]) == 3 {
					conditions = append(conditions, name)
				}
			}
		}
		for _, name := range conditions {
			if p := s.modelPoints(models[name], kind.calls); len(p.calls) > 0 {
				all = append(all, p.correlate(Correlation{Arm: name, Mode: models[name][0].Mode, Calls: kind.name, Level: "models"}))
			}
		}
	}
	return all
}

// modelPoints averages each arm over the tasks that all of them share.
func (s *study) modelPoints(arms []*arm, calls measure) *points {
	var p points
	tasks := s.common(arms...)
	if len(tasks) == 0 {
		return &p
	}
	for i, a := range arms {
		sums := make([]float64, len(s.tasks))
		for _, e := range a.graded {
			sums[e.task] += calls(e.Result)
		}
		// Rounded, so that equal averages tie in rank whatever the order of their sums.
		mean := func(value func(int) float64) float64 {
			return math.Round(s.sample(tasks, value).Mean().Value*1e9) / 1e9
		}
		p.add(mean(func(t int) float64 { return sums[t] / float64(a.cells[t].Graded) }), mean(a.rate), 0, i)
	}
	return &p
}
