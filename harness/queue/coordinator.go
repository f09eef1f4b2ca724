package queue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/toolgap/toolgap/harness/study"
)

type coordinator struct {
	*Queue
	run     *study.Run
	address address
}

// Coordinate queues the run's pending episodes and saves what comes back, until
// all are played, a cap is reached or ctx ends. It then takes the study off the
// queue. If the process is killed instead, workers carry on within the caps, and
// the next call finds their results.
func (q *Queue) Coordinate(ctx context.Context, run *study.Run) error {
	q.say = run.Notify
	text, packs, err := post(ctx, run.Plan, q.version)
	if err != nil {
		return err
	}
	c := &coordinator{Queue: q, run: run}
	if c.address.run, err = run.File.ID(); err != nil {
		return err
	}
	c.address.study = fmt.Sprintf("study-%.8x", sha256.Sum256(append([]byte(c.address.run), text...)))
	tidying, cancel := lingering(ctx)
	defer cancel()
	if err = c.start(ctx, text, packs); err == nil {
		err = c.follow(ctx)
	}
	return cmp.Or(err, c.withdraw(tidying))
}

func (c *coordinator) start(ctx context.Context, text []byte, packs map[int][]byte) error {
	// Other studies of this run are from a command that was killed and then changed.
	if err := c.exec(ctx, `WITH gone AS (DELETE FROM toolgap.studies WHERE run = $1 AND id != $2 RETURNING id),
		queues AS (DELETE FROM toolgap.river_queue WHERE name IN (SELECT id FROM gone))
		DELETE FROM toolgap.river_job WHERE queue IN (SELECT id FROM gone)`, c.address.run, c.address.study); err != nil {
		return err
	}
	if err := c.collect(ctx, true); err != nil {
		return err
	}
	client, err := river.NewClient(riverpgxv5.New(c.pool), riverConfig())
	if err != nil {
		return err
	}
	return c.persist(ctx, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, c.pool, func(tx pgx.Tx) error {
			if err := c.publish(ctx, tx, text, packs); err != nil {
				return err
			}
			return c.enqueue(ctx, tx, client)
		})
	})
}

func (c *coordinator) publish(ctx context.Context, tx pgx.Tx, text []byte, packs map[int][]byte) error {
	caps, filed, id := c.run.Plan.Study.Caps, c.run.Charged(), c.address.study
	var batch pgx.Batch
	batch.Queue(`INSERT INTO toolgap.studies (id, run, posting, max_cost, max_tokens, filed_cost, filed_tokens) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id) DO UPDATE SET max_cost = $4, max_tokens = $5, filed_cost = $6, filed_tokens = $7, stopped = ''`,
		id, c.address.run, text, caps.Cost, caps.Tokens, filed.Cost, filed.Tokens)
	for position, zipped := range packs {
		batch.Queue("INSERT INTO toolgap.packs VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", id, position, zipped)
	}
	// Workers that refused may try again, and what nobody is playing is queued afresh.
	batch.Queue("DELETE FROM toolgap.workers WHERE study = $1 AND refusal IS NOT NULL", id)
	batch.Queue("DELETE FROM toolgap.river_job WHERE queue = $1 AND state != 'running'", id)
	return tx.SendBatch(ctx, &batch).Close()
}

func (c *coordinator) enqueue(ctx context.Context, tx pgx.Tx, client *river.Client[pgx.Tx]) error {
	rows, _ := tx.Query(ctx, `SELECT args FROM toolgap.river_job WHERE queue = $1
		UNION ALL SELECT job FROM toolgap.mail WHERE run = $2 AND study = $1 AND job IS NOT NULL`, c.address.study, c.address.run)
	underWay, err := pgx.CollectRows(rows, pgx.RowTo[study.Job]) // reports Query's error too
	if err != nil {
		return err
	}
	taken := map[study.Job]bool{}
	for _, job := range underWay {
		taken[job] = true
	}
	options := &river.InsertOpts{Queue: c.address.study}
	for jobs := range slices.Chunk(slices.DeleteFunc(c.run.Pending(), func(job study.Job) bool { return taken[job] }), 10_000) {
		batch := make([]river.InsertManyParams, len(jobs))
		for i, job := range jobs {
			batch[i] = river.InsertManyParams{Args: episodeJob{job}, InsertOpts: options}
		}
		if _, err := client.InsertManyFastTx(ctx, tx, batch); err != nil {
			return err
		}
	}
	return nil
}

// survey is the state of a study at one instant.
type survey struct {
	// stopped is nil if the study is no longer on the queue.
	stopped                  *string
	waiting, running, manned bool
	refusal                  *string
}

func (c *coordinator) survey(ctx context.Context) (s survey, err error) {
	// A worker renews attempted_at on the jobs that it is playing. After a
	// restart of the database, it is given time to do so.
	if err := c.exec(ctx, `UPDATE toolgap.river_job SET scheduled_at = created_at,
			state = CASE WHEN attempt < max_attempts THEN 'available' ELSE 'discarded' END::toolgap.river_job_state,
			finalized_at = CASE WHEN attempt >= max_attempts THEN now() END
		WHERE queue = $1 AND (state IN ('retryable', 'scheduled')
			OR state = 'running' AND greatest(attempted_at, pg_postmaster_start_time()) < now() - $2::interval)`,
		c.address.study, c.lease); err != nil {
		return s, err
	}
	err = c.scan(ctx, []any{&s.stopped, &s.waiting, &s.running, &s.manned, &s.refusal}, `SELECT
		(SELECT stopped FROM toolgap.studies WHERE id = $1),
		EXISTS (SELECT FROM toolgap.river_job WHERE queue = $1 AND state IN ('available', 'retryable', 'scheduled')),
		EXISTS (SELECT FROM toolgap.river_job WHERE queue = $1 AND state = 'running'),
		EXISTS (SELECT FROM toolgap.workers WHERE study = $1 AND refusal IS NULL AND seen > now() - $2::interval),
		(SELECT refusal FROM toolgap.workers WHERE study = $1 AND refusal IS NOT NULL ORDER BY seen DESC LIMIT 1)`,
		c.address.study, c.lease)
	return s, err
}

func (c *coordinator) follow(ctx context.Context) error {
	for manned, told := time.Now(), false; ; {
		s, err := c.survey(ctx)
		if err == nil {
			err = c.collect(ctx, false)
		}
		switch {
		case err != nil:
			return err
		case s.stopped == nil:
			return errors.New("the study is no longer on the queue, perhaps since a copy of this run file was run on it: repeat the command")
		case !s.waiting && !s.running:
			return c.leftOver()
		case *s.stopped != "" && !s.running:
			return errors.New(*s.stopped)
		case s.manned || s.running:
			manned, told = time.Now(), false
		case s.refusal != nil && time.Since(manned) > c.lease:
			return fmt.Errorf("no worker can play the study: %s", *s.refusal)
		case !told && time.Since(manned) > c.lease/5:
			told = true
			c.say("Waiting for a worker: start `toolgap worker --queue URL` on any machine.")
		}
		if err := pause(ctx, poll); err != nil {
			return err
		}
	}
}

// leftOver explains episodes that are neither queued nor played.
func (c *coordinator) leftOver() error {
	if p := c.run.Progress(); p.Graded+p.Errors < p.Planned {
		return fmt.Errorf("%d episodes were given up, as workers kept dying while they played them: see the workers' logs, and repeat the command", p.Planned-p.Graded-p.Errors)
	}
	return nil
}

// withdraw takes the study off the queue, which makes its workers stop, and
// waits a little for the requests that they break off to reach the ledger.
func (c *coordinator) withdraw(ctx context.Context) error {
	if err := c.exec(ctx, "DELETE FROM toolgap.studies WHERE id = $1", c.address.study); err != nil {
		return err
	}
	for deadline := time.Now().Add(grace / 2); time.Now().Before(deadline); time.Sleep(poll / 2) {
		if s, err := c.survey(ctx); err != nil || !s.running {
			break
		}
	}
	return errors.Join(c.exec(ctx, `WITH gone AS (DELETE FROM toolgap.river_queue WHERE name = $1)
		DELETE FROM toolgap.river_job WHERE queue = $1`, c.address.study), c.collect(ctx, false))
}
