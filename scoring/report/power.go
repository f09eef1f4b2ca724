package report

import (
	"fmt"
	"math"

	"github.com/toolgap/toolgap/scoring/internal/stats"
)

// Sensitivity is what a planned comparison of two arms could show.
type Sensitivity struct {
	// Difference is the smallest true difference that it would detect four times
	// in five. It is nil if the design is too small to detect any.
	Difference  *float64 `json:"difference"`
	Assumptions string   `json:"assumptions"`
}

const (
	// effectSpread is the standard deviation of the true difference between
	// families, and again between the tasks of one.
	effectSpread = 0.15
	// trialVariance is that of one trial given its task. It equals pass^1 − pass^2,
	// which is 0.147 for GPT-4o on τ-bench's airline tasks.
	trialVariance = 0.15
)

// Detectable sizes a design from the number of tasks in each family and the trials of each task.
func Detectable(familySizes []int, trials int) Sensitivity {
	s := Sensitivity{Assumptions: fmt.Sprintf("one paired comparison at the 5%% level with 80%% power; "+
		"the true difference varies by %.0f points (SD) between families and as much between their tasks; "+
		"trials are as noisy as when pass^2 is %.0f points below pass^1", effectSpread*100, trialVariance*100)}
	var families, tasks, squares float64
	for _, size := range familySizes {
		if size > 0 {
			families, tasks, squares = families+1, tasks+float64(size), squares+float64(size)*float64(size)
		}
	}
	if families < 2 || trials < 1 {
		return s
	}
	variance := effectSpread*effectSpread*(squares+tasks)/(tasks*tasks) + 2*trialVariance/(float64(trials)*tasks)
	if d := (stats.Quantile(0.975, families-1) + stats.Quantile(0.8, families-1)) * math.Sqrt(variance); d <= 1 {
		s.Difference = &d
	}
	return s
}

// String is one sentence, with the assumptions.
func (s Sensitivity) String() string {
	if s.Difference == nil {
		return "This design has too few families to detect any difference that would hold on other tasks; add families."
	}
	return fmt.Sprintf("The smallest difference that this design could detect is about %.0f points (assuming %s).", *s.Difference*100, s.Assumptions)
}
