package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/toolgap/toolgap/scoring/internal/layout"
)

// style writes a number.
type style func(float64) string

func (f style) of(value *float64) string {
	if value == nil {
		return layout.Unknown
	}
	return f(*value)
}

// between writes an estimate's interval.
func (f style) between(e Estimate) string {
	if e.Low == nil {
		return layout.Unknown
	}
	return f(*e.Low) + " to " + f(*e.High)
}

// with writes an estimate and its interval.
func (f style) with(e *Estimate) string {
	switch {
	case e == nil || e.Value == nil:
		return layout.Unknown
	case e.Low == nil:
		return f(*e.Value)
	}
	return f(*e.Value) + " [" + f(*e.Low) + ", " + f(*e.High) + "]"
}

func signed(value float64, digits int) string {
	text := strconv.FormatFloat(math.Abs(value), 'f', digits, 64)
	switch {
	case strings.Trim(text, "0.") == "":
		return text
	case value < 0:
		return "-" + text
	}
	return "+" + text
}

var (
	percent style = func(v float64) string { return share(v) + "%" }
	// share never rounds to none or all what is neither.
	share style = func(v float64) string {
		if v > 1e-9 && v < 1-1e-9 {
			v = min(max(v, 0.001), 0.999)
		}
		return fmt.Sprintf("%.1f", v*100)
	}
	// difference cuts an interval off where the scale ends; a difference of differences has twice the range.
	difference       style = func(v float64) string { return signed(min(max(v, -1), 1)*100, 1) }
	secondDifference style = func(v float64) string { return signed(min(max(v, -2), 2)*100, 1) }
	coefficient      style = func(v float64) string { return signed(v, 2) }
	probability      style = func(v float64) string {
		if v < 0.001 {
			return "<0.001"
		}
		return fmt.Sprintf("%.3f", v)
	}
	quantity style = func(v float64) string {
		switch {
		case v >= 1e9:
			return fmt.Sprintf("%.1fB", v/1e9)
		case v >= 1e6:
			return fmt.Sprintf("%.1fM", v/1e6)
		case v >= 1e3:
			return humanize.Comma(int64(math.Round(v)))
		}
		return fmt.Sprintf("%.1f", v)
	}
	dollars  style = func(v float64) string { return "$" + twoDigits(v) }
	duration style = func(v float64) string {
		if v < 1 {
			return fmt.Sprintf("%.1f ms", v*1000)
		}
		return fmt.Sprintf("%.1f s", v)
	}
)

// twoDigits gives two decimals, and more where a small amount would look like none.
func twoDigits(value float64) string {
	decimals := 2
	if value > 0 {
		decimals = min(9, max(2, 1-int(math.Floor(math.Log10(value)))))
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func count(n int) string { return humanize.Comma(int64(n)) }

// counted puts a number before a plural noun, which it makes singular for one.
func counted(n int, plural string) string {
	if n == 1 {
		plural = strings.TrimSuffix(strings.Replace(plural, "ies", "y", 1), "s")
	}
	return count(n) + " " + plural
}

// listed joins a few names as in a sentence.
func listed(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(names[:most-1:most-1], count(len(names)-most+1)+" more")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
