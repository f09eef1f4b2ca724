package harness

import (
	"errors"

	"github.com/toolgap/toolgap/harness/internal/solution"
)

// Offer gives this module's scripted agents the solution that they follow.
func (e *Episode) Offer(solution.Pass) (solution.Offer, error) {
	certificate := e.task.Certificate
	if certificate == nil {
		return solution.Offer{}, errors.New("a scripted agent plays certified tasks: call Certify first")
	}
	offer := solution.Offer{Reference: e.task.Reference, Calls: certificate.Calls, Tools: e.task.In.Catalogue.Names(), Now: e.task.In.Clock, Tell: e.task.Tell}
	if e.settings.Info == Evidence {
		offer.Evidence = certificate.Evidence
	}
	return offer, nil
}
