package main

import (
	"github.com/urfave/cli/v2"

	"github.com/toolgap/toolgap/harness/study"
)

func ablateCommand() *cli.Command {
	return &cli.Command{
		Name: "ablate", Usage: "play all four arms, to split failures into the tool gap, the information gap and the rest", ArgsUsage: "[STUDY.yaml]",
		Description: "This is run with --info hidden,evidence. The same command again resumes.\n\n" + examples(
			"toolgap ablate --agent hasty,forgetful,sloppy --trials 1 --out planted.run",
			"toolgap ablate --model openai/NAME --dry-run",
			"toolgap ablate --model openai/NAME --vary reasoning-effort=low,high --out effort.run",
			"toolgap ablate study.yaml --out study.run"),
		Flags:  studyFlags(study.Ablation()),
		Action: func(c *cli.Context) error { return runStudy(c, study.Ablation()) },
	}
}
