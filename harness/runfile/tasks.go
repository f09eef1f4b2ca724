package runfile

import (
	"database/sql"
	"errors"
	"fmt"
)

// Task is what it takes to generate a task again and to know it for the same.
type Task struct {
	ID, Hash         string
	World, WorldHash string
	// Source is what --world would take: a built-in name or a folder. It may be empty.
	Source string
	Seed   int64
	Scale  int
}

const taskColumns = "name, hash, world, world_hash, source, seed, scale"

func (t *Task) columns() []any {
	return []any{&t.ID, &t.Hash, &t.World, &t.WorldHash, &t.Source, &t.Seed, &t.Scale}
}

// Tasks lists the tasks in the order in which they were added.
func (f *File) Tasks() ([]Task, error) {
	return list(f, "SELECT "+taskColumns+" FROM tasks ORDER BY id",
		func(row scanner, t *Task) error { return row.Scan(t.columns()...) })
}

// addTask finds or adds a task, and refuses one whose content has changed.
func (f *File) addTask(task Task) (id int64, err error) {
	var stored Task
	err = f.row("SELECT "+taskColumns+", id FROM tasks WHERE name = ?", task.ID).Scan(append(stored.columns(), &id)...)
	if errors.Is(err, sql.ErrNoRows) {
		if err := f.checkWorld(task); err != nil {
			return 0, err
		}
		err = f.row("INSERT INTO tasks ("+taskColumns+") VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id", task.columns()...).Scan(&id)
		return id, err
	}
	if err != nil {
		return 0, err
	}
	if err := f.checkSameWorld(stored, task); err != nil {
		return 0, err
	}
	if stored.Hash != task.Hash {
		return 0, fmt.Errorf("%w: task %s has changed since it was added to %s; put its pack back, or choose another --out", ErrChanged, task.ID, f.path)
	}
	if task.Source != "" && task.Source != stored.Source {
		err = f.exec("UPDATE tasks SET source = ? WHERE id = ?", task.Source, id)
	}
	return id, err
}

// checkWorld keeps a new task from bringing in a second version of a world.
func (f *File) checkWorld(task Task) error {
	var stored Task
	err := f.row("SELECT "+taskColumns+" FROM tasks WHERE world = ? LIMIT 1", task.World).Scan(stored.columns()...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.checkSameWorld(stored, task)
}

func (f *File) checkSameWorld(stored, task Task) error {
	if stored.Seed != task.Seed || stored.Scale != task.Scale {
		return f.CheckSame(stored.filling(), task.filling())
	}
	if stored.WorldHash != task.WorldHash {
		return fmt.Errorf("%w: world %s has changed since it was added to %s; put its pack back, or choose another --out", ErrChanged, task.World, f.path)
	}
	return nil
}

func (t *Task) filling() map[string]string {
	return map[string]string{"seed": fmt.Sprint(t.Seed), "scale": fmt.Sprint(t.Scale)}
}
