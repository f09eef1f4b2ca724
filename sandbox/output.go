package sandbox

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// clip keeps the start and the end of a text of any length, in bounded memory.
// The end matters because scripts print their conclusion last.
type clip struct {
	limit      int
	head, tail []byte
	total      int
}

func (c *clip) write(p []byte) {
	c.total += len(p)
	tailLimit := c.limit / 4
	n := min(len(p), c.limit-tailLimit-len(c.head))
	c.head, p = append(c.head, p[:n]...), p[n:]
	c.tail = append(c.tail, p[max(0, len(p)-tailLimit):]...)
	c.tail = c.tail[max(0, len(c.tail)-tailLimit):]
}

func (c *clip) String() string {
	head, tail, mark := c.head, c.tail, ""
	if c.total > c.limit {
		for range utf8.UTFMax - 1 { // cut between characters
			if r, size := utf8.DecodeLastRune(head); r == utf8.RuneError && size == 1 {
				head = head[:len(head)-1]
			}
			if len(tail) > 0 && !utf8.RuneStart(tail[0]) {
				tail = tail[1:]
			}
		}
		mark = fmt.Sprintf("\n[... output truncated: %d of %d bytes cut here ...]\n", c.total-len(head)-len(tail), c.total)
	}
	return strings.ToValidUTF8(string(head)+mark+string(tail), "\uFFFD")
}

func clipped(text string, limit int) string {
	c := clip{limit: limit}
	c.write([]byte(text))
	return c.String()
}
