package script

import (
	"regexp"
	"strings"
)

// goja's parser goes on after an error, and records one for each pair of nested
// labels with the same name. 20 KB of "x:x:x:" would cost the host gigabytes.

// maxLabelPairs is about 0.2 s and 50 MB of such errors.
const maxLabelPairs = 500_000

var startsWithLiteral = regexp.MustCompile(`^[ \t\n]{0,80}(?:[0-9"'\[]|-[0-9]|(?:true|false|null)[ \n,}])`)

// labelPairs bounds the pairs of nested labels from above. It reads the bare
// text, since after an error the parser may take anything for code.
func labelPairs(source string) int {
	var outer, inner int
	for _, rest, found := strings.Cut(source, ":"); found; _, rest, found = strings.Cut(rest, ":") {
		// A label on a literal holds no other, so a script can spell out thousands of records.
		if startsWithLiteral.MatchString(rest[:min(len(rest), 100)]) {
			inner++
		} else {
			outer++
		}
	}
	return outer*(outer-1)/2 + outer*inner
}
