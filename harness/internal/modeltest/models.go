package modeltest

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
)

// Turns gives every conversation these replies, one a turn, and then says that it is done.
func Turns(replies ...Reply) Model {
	return func(r Request) Reply {
		if r.Turn < len(replies) {
			return replies[r.Turn]
		}
		return Reply{Text: "Done."}
	}
}

// Always gives every request the same reply.
func Always(reply Reply) Model { return func(Request) Reply { return reply } }

// After gives the server's first requests these replies, one each, and leaves the rest to the model.
func (m Model) After(replies ...Reply) Model {
	var served atomic.Int64
	return func(r Request) Reply {
		if n := int(served.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return m(r)
	}
}

// Flaky fails a share of the requests, in mixed ways that a retry mends.
func (m Model) Flaky(share float64, seed uint64) Model {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	soon := map[string]string{"Retry-After-Ms": "5"}
	faults := []Reply{
		{Status: http.StatusTooManyRequests, Header: soon, Body: `{"error":{"type":"rate_limit_error","message":"Slow down."}}`},
		{Status: http.StatusInternalServerError, Header: soon, Body: `{"error":{"message":"Internal error."}}`},
		{Status: http.StatusBadGateway, Header: soon, Body: "<html><h1>Bad gateway</h1></html>"},
		{Status: 529, Header: soon, Body: `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded."}}`},
		{Body: `{"error":{"code":502,"message":"The upstream provider failed."}}`},
		{Body: Stream(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded."}}`)},
		{Drop: true},
	}
	return func(r Request) Reply {
		mu.Lock()
		fails, way := random.Float64() < share, random.IntN(len(faults)+1)
		mu.Unlock()
		switch {
		case !fails:
			return m(r)
		case way < len(faults):
			return faults[way]
		}
		whole := render(r, m(r))
		return Reply{Body: whole[:len(whole)/2], Drop: true}
	}
}

// UnmarshalJSON takes the arguments as an object, or as a string that need not be JSON.
func (c *Call) UnmarshalJSON(data []byte) error {
	var call struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if err := json.Unmarshal(data, &call); err != nil {
		return err
	}
	c.Name = call.Name
	if json.Unmarshal(call.Arguments, &c.Arguments) != nil {
		c.Arguments = string(call.Arguments)
	}
	return nil
}
