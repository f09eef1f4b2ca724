package inputs

import (
	"bufio"
	"io"

	"github.com/toolgap/toolgap/scoring"
	"github.com/toolgap/toolgap/scoring/records"
	"github.com/toolgap/toolgap/worlds/badinput"
)

// Export says what to write.
type Export struct {
	// Format is jsonl, csv or chat.
	Format     string
	PassedOnly bool
	// WithEvidence keeps the evidence arms in chat, whose prompts hold data that
	// an agent would otherwise have to find. The other formats always keep them.
	WithEvidence bool
}

// Exported counts the episodes written, and those that chat left out by itself.
type Exported struct{ Written, Evidence, Errors int }

// Export writes the episodes.
func (s *Set) Export(w io.Writer, what Export) (Exported, error) {
	write := records.WriteJSONL
	switch what.Format {
	case "jsonl":
	case "csv":
		write = records.WriteCSV
	case "chat":
		return s.exportChat(w, what)
	default:
		return Exported{}, badinput.Unknown("format", what.Format, []string{"jsonl", "csv", "chat"})
	}
	var kept []scoring.Result
	for _, result := range s.Results {
		if what.wants(result) {
			kept = append(kept, result)
		}
	}
	return Exported{Written: len(kept)}, write(w, kept)
}

func (e Export) wants(result scoring.Result) bool {
	return !e.PassedOnly || result.Outcome == scoring.Passed
}

func (s *Set) exportChat(w io.Writer, what Export) (done Exported, err error) {
	for _, in := range s.inputs {
		if in.episode == nil {
			return done, badinput.Errorf("%s holds results and no transcripts; export chat from the run file", in.name)
		}
	}
	out := bufio.NewWriter(w)
	for i, result := range s.Results {
		switch {
		case !what.wants(result):
		case result.Outcome == scoring.Errored:
			done.Errors++
		case result.Info == "evidence" && !what.WithEvidence:
			done.Evidence++
		default:
			episode, err := s.Episode(i)
			if err != nil {
				return done, err
			}
			if err := records.WriteChat(out, episode); err != nil {
				return done, err
			}
			done.Written++
		}
	}
	return done, out.Flush()
}
