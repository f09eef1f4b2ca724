// Package script turns what a model wrote into what an interpreter runs.
package script

import (
	"regexp"
	"strings"
)

var (
	openingFence = regexp.MustCompile("^\\s*(`{3,}|~{3,})[ \\t]*[\\w+#-]*[ \\t]*\n")
	newlines     = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Clean removes a byte order mark and a Markdown fence around the code, and
// leaves valid UTF-8 with Unix line ends.
func Clean(code string) string {
	code = newlines.Replace(strings.TrimPrefix(strings.ToValidUTF8(code, "\uFFFD"), "\uFEFF"))
	opening := openingFence.FindStringSubmatch(code)
	if opening == nil {
		return code
	}
	// Models often forget the closing fence, so it is optional.
	inside := code[len(opening[0]):]
	if closed, found := strings.CutSuffix(strings.TrimRight(inside, " \t\n"), opening[1]); found {
		return strings.TrimRight(closed, " \t")
	}
	return inside
}
