package harness

import (
	"github.com/toolgap/toolgap/harness/runfile"
	"github.com/toolgap/toolgap/scoring"
)

// Arm names the arm in which an agent plays under these settings.
func (s Settings) Arm(agent string) scoring.Arm {
	arm := scoring.Arm{Model: agent, Mode: s.Mode, Info: s.Info}
	if s.Mode != Plain {
		arm.Engine = string(s.Engine)
	}
	return arm
}

// Conditions gives, by name, all that must stay the same for episodes under these settings to be pooled.
func (s Settings) Conditions() map[string]string {
	conditions := map[string]string{}
	for _, name := range SettingNames() {
		conditions[name], _ = s.Describe(name)
	}
	delete(conditions, "engine")
	if s.Mode != Plain {
		conditions["engine hash"] = s.Engine.Hash()
	}
	return conditions
}

// Origin is what a run file keeps in order to generate the task again.
func (t *Task) Origin() runfile.Task {
	return runfile.Task{ID: t.ID, Hash: t.Hash, World: t.World, WorldHash: t.In.Hash, Source: t.In.Location, Seed: t.In.Seed, Scale: t.In.Scale}
}
