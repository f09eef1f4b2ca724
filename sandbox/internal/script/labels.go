package script

import "strings"

// goja's parser goes on after an error, and records one for each pair of nested
// labels with the same name. 20 KB of "x:x:x:" would cost the host gigabytes.

// maxLabelPairs is about 0.2 s and 50 MB of such errors.
const maxLabelPairs = 500_000

// mayNestTooManyLabels bounds the pairs of nested labels from above. It reads the
// bare text, since after an error the parser may take anything for code.
func mayNestTooManyLabels(source string) bool {
	var outer, inner int
	for _, rest, found := strings.Cut(source, ":"); found; _, rest, found = strings.Cut(rest, ":") {
		// A label on a literal holds no other, so a script can spell out thousands of records.
		if startsWithLiteral(rest) {
			inner++
		} else {
			outer++
		}
		if outer*(outer-1)/2+outer*inner > maxLabelPairs {
			return true
		}
	}
	return false
}

func startsWithLiteral(padded string) bool {
	const maxBlanks = 80
	text := strings.TrimLeft(padded, " \t\n")
	if len(padded)-len(text) > maxBlanks {
		return false
	}
	for _, word := range []string{"true", "false", "null"} {
		if rest, found := strings.CutPrefix(text, word); found {
			return startsWithAny(rest, " \n,}")
		}
	}
	return startsWithAny(text, `"'[`) || startsWithAny(strings.TrimPrefix(text, "-"), "0123456789")
}

func startsWithAny(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}
