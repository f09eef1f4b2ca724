package inputs

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgap/toolgap/scoring"
)

// join lists the results of all inputs. Arms of one name are pooled as more
// trials, unless they ran under different conditions.
func (s *Set) join() {
	type series struct{ arm, world, task string }
	type slot struct {
		series
		trial int
	}
	// Seconds are measured to the microsecond or finer, so two episodes that share them are copies.
	type fingerprint struct {
		slot
		seconds float64
	}
	differing := s.differingConditions()
	taken, latest, played := map[slot]*input{}, map[series]int{}, map[fingerprint]*input{}
	s.options.Planned = map[string]int{}
	copies, pooled, total := 0, 0, 0
	for _, in := range s.inputs {
		total += len(in.results)
	}
	s.Results = make([]scoring.Result, 0, total)
	for _, in := range s.inputs {
		labels, names := map[string]scoring.Arm{}, map[string]string{}
		label := func(arm scoring.Arm, conditions map[string]string) (scoring.Arm, string) {
			name := arm.Name()
			if _, ok := labels[name]; !ok {
				labels[name] = s.relabel(in, arm, conditions, differing)
				names[name] = labels[name].Name()
			}
			return labels[name], names[name]
		}
		for _, arm := range in.arms {
			_, name := label(arm.Arm, arm.Conditions)
			s.options.Planned[name] += arm.Planned
		}
		for at, result := range in.results {
			var here slot
			result.Arm, here.arm = label(result.Arm, nil)
			here.world, here.task, here.trial = result.World, result.Task, result.Trial
			if result.Seconds != nil && result.TaskHash != "" {
				mark := fingerprint{here, *result.Seconds}
				if first := played[mark]; first != nil && first != in {
					if copies++; len(in.arms) > 0 {
						s.options.Planned[here.arm]--
					}
					continue
				}
				played[mark] = in
			}
			if other := taken[here]; other != nil || here.trial < 1 {
				if here.trial = latest[here.series] + 1; other != nil && other != in {
					pooled++
				}
			}
			taken[here], latest[here.series], result.Trial = in, max(latest[here.series], here.trial), here.trial
			s.Results, s.origins = append(s.Results, result), append(s.origins, origin{in, at})
		}
	}
	if copies > 0 {
		s.options.Notes = append(s.options.Notes, fmt.Sprintf("Episodes that occur in more than one input are counted once (%d left out).", copies))
	}
	if pooled > 0 {
		s.options.Notes = append(s.options.Notes, "Several inputs hold the same arm on the same tasks, and are pooled as further trials. To compare them instead, give them different model names.")
	}
}

// differingConditions names the conditions in which arms of one model differ
// from input to input. Such arms must not be pooled, nor paired as if only their modes differed.
func (s *Set) differingConditions() map[string][]string {
	differing := map[string][]string{}
	for i, first := range s.inputs {
		for _, second := range s.inputs[i+1:] {
			for _, a := range first.arms {
				for _, b := range second.arms {
					if a.Model != b.Model {
						continue
					}
					sameKind := a.Name() == b.Name()
					for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(a.Conditions)), maps.Keys(b.Conditions)) {
						x, inA := a.Conditions[name]
						y, inB := b.Conditions[name]
						// Arms of different kinds differ in some conditions by their nature.
						if x != y && (sameKind || inA && inB && first.holdsFixed(a.Model, name) && second.holdsFixed(a.Model, name) && !ofKind(name)) {
							differing[a.Model] = append(differing[a.Model], name)
						}
					}
				}
			}
		}
	}
	return differing
}

// ofKind picks the conditions that follow from an arm's mode, info and engine.
func ofKind(condition string) bool {
	return condition == "mode" || condition == "info" || strings.HasPrefix(condition, "engine")
}

func (in *input) holdsFixed(model, condition string) bool {
	values := map[string]bool{}
	for _, arm := range in.arms {
		if value, ok := arm.Conditions[condition]; ok && arm.Model == model {
			values[value] = true
		}
	}
	return len(values) == 1
}

// relabel adds the differing conditions to an arm's settings. Among several
// inputs, results that name no model take their file's name.
func (s *Set) relabel(in *input, arm scoring.Arm, conditions map[string]string, differing map[string][]string) scoring.Arm {
	if arm.Model == "" {
		if arm.Model = "agent"; len(s.inputs) > 1 {
			arm.Model = in.name
		}
	}
	settings := map[string]string{}
	for _, name := range differing[arm.Model] {
		value, ok := conditions[name]
		if len(value) > 40 {
			value = fmt.Sprintf("#%.4x", sha256.Sum256([]byte(value)))
		}
		if ok {
			settings[name] = value
		}
	}
	maps.Copy(settings, arm.Settings)
	arm.Settings = settings
	return arm
}
