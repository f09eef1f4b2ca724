package main

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/toolgap/toolgap/harness"
	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/tasks"
)

func tasksCommand() *cli.Command {
	return &cli.Command{
		Name: "tasks", Usage: "list, show and certify tasks",
		Description: examples("toolgap tasks list --world music", "toolgap tasks verify --seed 7"),
		Subcommands: []*cli.Command{
			tasksListCommand(),
			tasksShowCommand(),
			tasksVerifyCommand(),
			tasksSynthCommand(),
		},
	}
}

func selectTasks(c *cli.Context, chosen harness.Selection) ([]*harness.Task, error) {
	defer generating(c.App.ErrWriter)()
	return harness.Select(c.Context, chosen)
}

// taskLine is a task in JSON.
type taskLine struct {
	ID           string   `json:"id"`
	World        string   `json:"world"`
	Family       string   `json:"family"`
	Capabilities []string `json:"capabilities"`
	Instruction  string   `json:"instruction"`
	Changes      int      `json:"changes"`
	Hash         string   `json:"hash"`
	Recorded     bool     `json:"recorded,omitempty"`
	Origin       string   `json:"origin,omitempty"`
	Scenario     string   `json:"scenario,omitempty"`
	Tell         []string `json:"tell,omitempty"`
	Assertions   []string `json:"assertions,omitempty"`
}

func describeTask(task *harness.Task) taskLine {
	line := taskLine{task.ID, task.World, task.Family, task.Capabilities, task.Instruction, task.Gold.Changes(), task.Hash, task.Recording != nil, "",
		task.Scenario, task.Tell, task.Assertions}
	if line.Recorded {
		line.Origin = task.Recording.Origin
	}
	return line
}

// request is the instruction, or what stands in its place.
func (line taskLine) request() string {
	if line.Scenario != "" {
		return "Scenario, for the user only: " + line.Scenario
	}
	return line.Instruction
}

func tasksListCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list tasks with their instructions",
		Description: examples("toolgap tasks list --suite smoke", "toolgap tasks list --world music --split test --json"),
		Flags:       append(selectionFlags(), jsonFlag()),
		Action: func(c *cli.Context) error {
			selected, err := selectTasks(c, selection(c, harness.Selection{}))
			if err != nil {
				return err
			}
			lines := make([]taskLine, len(selected))
			for i, task := range selected {
				lines[i] = describeTask(task)
			}
			if c.Bool("json") {
				return printJSONLines(c.App.Writer, lines)
			}
			return table(c.App.Writer, func(w io.Writer) {
				say(w, "task\tchanges\tinstruction")
				for _, line := range lines {
					say(w, "%s\t%d\t%s", line.ID, line.Changes, strings.Join(strings.Fields(line.request()), " "))
				}
			})
		},
	}
}

func tasksShowCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "show a task with its solution and gold diff", ArgsUsage: "ID",
		Description: examples("toolgap tasks show music/prune-delisted/1", "toolgap tasks show shop/restock/2 --world ./shop --json"),
		Flags:       append(seedFlags(), worldFlag(), jsonFlag()),
		Action:      tasksShow,
	}
}

func tasksShow(c *cli.Context) error {
	id, err := oneArgument(c)
	if err != nil {
		return err
	}
	selected, err := selectTasks(c, selection(c, harness.Selection{Tasks: []string{id}}))
	if err == nil {
		err = harness.Certify(c.Context, selected, nil)
	}
	if err != nil {
		return err
	}
	task, w := selected[0], c.App.Writer
	if c.Bool("json") {
		return printJSON(w, struct {
			taskLine
			Solution []tasks.Step     `json:"solution"`
			Gold     []scoring.Change `json:"gold"`
		}{describeTask(task), task.Certificate.Calls, scoring.Changes(task.Gold)})
	}
	say(w, "%s (%s)\n\n%s\n", task.ID, strings.Join(task.Capabilities, ", "), describeTask(task).request())
	for _, fact := range task.Tell {
		say(w, "Must be told to the user: %s\n", fact)
	}
	for _, assertion := range task.Assertions {
		say(w, "For a judge: %s\n", assertion)
	}
	if task.Recording != nil {
		say(w, "A recorded task, with no evidence and a weaker certificate. %s\n", task.Recording.Origin)
	}
	say(w, "Solution (%d calls, * writes):", len(task.Certificate.Calls))
	for _, step := range task.Certificate.Calls {
		say(w, "%s %s %s", map[bool]string{true: "*", false: " "}[step.Writes], step.Name, step.Arguments)
	}
	say(w, "\nGold diff (%d rows):", task.Gold.Changes())
	for _, change := range scoring.Changes(task.Gold) {
		say(w, "  %s", change)
	}
	return nil
}
