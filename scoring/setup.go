package scoring

// SetupWarning is a sign of a badly set-up model server, which would otherwise pass for a weak model.
type SetupWarning string

// The signs.
const (
	CallAsText           SetupWarning = "call_as_text"
	PromptNotGrowing     SetupWarning = "prompt_not_growing"
	FirstRequestOverflow SetupWarning = "first_request_overflow"
)

// Explain says what was seen, and what to do.
func (w SetupWarning) Explain() string {
	switch w {
	case CallAsText:
		return "a tool call came as text and was not run: the server's tool parser or chat template may not fit the model"
	case PromptNotGrowing:
		return "the prompt did not grow with the conversation: the server may be dropping messages, so raise its context size"
	case FirstRequestOverflow:
		return "a first request did not fit the context window: if the server is yours, raise its context size"
	}
	return string(w)
}
