package queue

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/toolgap/toolgap/harness/runfile"
	"github.com/toolgap/toolgap/harness/study"
	"github.com/toolgap/toolgap/scoring"
)

// letter is one message from a worker to a run. Reading it twice does no harm.
type letter struct {
	Episode *scoring.Episode `json:"episode,omitempty"`
	// Conditions are those of the episode's arm.
	Conditions map[string]string `json:"conditions,omitempty"`
	Request    *runfile.Request  `json:"request,omitempty"`
	Notice     string            `json:"notice,omitempty"`
}

// address names a study and the run that it belongs to.
type address struct{ run, study string }

// send mails a letter. In the same transaction it removes the job, if one is
// given: an episode is then always either queued, in the mail or in the run file.
func (q *Queue) send(ctx context.Context, to address, l letter, jobID int64, job *study.Job) error {
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	var charged runfile.Request
	if l.Request != nil {
		charged = *l.Request
	}
	return q.exec(ctx, `WITH done AS (DELETE FROM toolgap.river_job WHERE id = $1)
		INSERT INTO toolgap.mail (run, study, job, charged_cost, charged_tokens, letter) VALUES ($2, $3, $4, $5, $6, $7)`,
		jobID, to.run, to.study, job, charged.ChargedCost, charged.ChargedTokens, text)
}

type delivery struct {
	ID     int64
	Letter []byte
}

// collect moves the run's mail into its file, and deletes each letter only once
// it is safe there. Errors from before this command are left out, as their
// episodes are about to be played again.
func (c *coordinator) collect(ctx context.Context, earlier bool) error {
	const batch = 64
	for {
		var mail []delivery
		if err := c.persist(ctx, func(ctx context.Context) (err error) {
			rows, _ := c.pool.Query(ctx, "SELECT id, letter FROM toolgap.mail WHERE run = $1 ORDER BY id LIMIT $2", c.address.run, batch)
			mail, err = pgx.CollectRows(rows, pgx.RowToStructByPos[delivery]) // reports Query's error too
			return err
		}); err != nil || len(mail) == 0 {
			return err
		}
		ids := make([]int64, len(mail))
		for i, d := range mail {
			if err := c.read(ctx, d.Letter, earlier); err != nil {
				return err
			}
			ids[i] = d.ID
		}
		// One statement, so that no worker sees a charge twice or not at all.
		filed := c.run.Charged()
		if err := c.exec(ctx, `WITH gone AS (DELETE FROM toolgap.mail WHERE id = ANY($1))
			UPDATE toolgap.studies SET filed_cost = $2, filed_tokens = $3 WHERE run = $4`,
			ids, filed.Cost, filed.Tokens, c.address.run); err != nil || len(mail) < batch {
			return err
		}
	}
}

func (c *coordinator) read(ctx context.Context, text []byte, earlier bool) error {
	var l letter
	switch err := json.Unmarshal(text, &l); {
	case err != nil:
		return fmt.Errorf("the queue holds a damaged letter for this run (%w): delete it from toolgap.mail", err)
	case l.Request != nil:
		return c.run.Log(ctx, *l.Request)
	case l.Episode != nil && (!earlier || l.Episode.Outcome != scoring.Errored):
		return c.run.Receive(l.Episode, l.Conditions)
	case l.Notice != "" && !earlier:
		c.say(l.Notice)
	}
	return nil
}
