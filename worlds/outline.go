package worlds

import (
	"context"
	"errors"
	"maps"

	"github.com/toolgap/toolgap/worlds/internal/sqlite"
)

// Outline is for finding the further problems of a pack that Build refuses. It
// gives a world whose tables may be empty, against which SQL can be compiled,
// and the problems that show on the way. The world is nil only if the tables cannot be made.
func (p *Pack) Outline(ctx context.Context) (*World, error) {
	bare := *p
	bare.files, bare.ungraded, bare.keys = maps.Clone(p.files), nil, nil
	delete(bare.files, fillFile)
	delete(bare.files, invariantsFile)
	w, err := bare.Build(ctx, Options{})
	if err != nil {
		return nil, err
	}
	var invariants []Invariant
	problems := []error{p.Decode(invariantsFile, &invariants)}
	err = w.withReader(func(conn *sqlite.Conn) error {
		for _, rule := range invariants {
			if _, err := conn.Prepare(sqlite.Read, rule.SQL.Value); rule.SQL.Value != "" {
				problems = append(problems, p.SQLProblem(invariantsFile, rule.SQL, err))
			}
		}
		tables, err := readSchema(ctx, conn)
		return errors.Join(err, tables.applyGrading(p))
	})
	return w, errors.Join(append(problems, err)...)
}
