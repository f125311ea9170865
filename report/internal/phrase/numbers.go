package phrase

import (
	"fmt"
	"math"
	"strconv"

	"rulediff/internal/counts"
)

// Number and Plural write counts as every message does.
var Number, Plural = counts.Number, counts.Plural

// hundredths writes a fraction's size in whole hundredths, with a decimal where
// rounding would make something look like nothing or like everything.
func hundredths(fraction float64) string {
	size := math.Abs(fraction) * 100
	switch {
	case size > 1e-9 && size < 0.095:
		return strconv.FormatFloat(max(size, 0.01), 'f', 2, 64)
	case size > 1e-9 && size < 0.95:
		return strconv.FormatFloat(size, 'f', 1, 64)
	case size > 99.05 && size < 100-1e-9:
		return strconv.FormatFloat(min(size, 99.9), 'f', 1, 64)
	}
	return strconv.Itoa(int(math.Round(size + 1e-9)))
}

func Percent(rate float64) string {
	return hundredths(rate) + "%"
}

// Points writes a change in percentage points, with its sign.
func Points(delta float64) string {
	size := hundredths(delta)
	switch {
	case size == "0":
		return size
	case delta < 0:
		return "-" + size
	}
	return "+" + size
}

// Interval writes a rate's interval. Its ends are whole unless it is very narrow.
func Interval(lo, hi float64) string {
	if hi-lo > 0.02 {
		lo, hi = math.Round(lo*100)/100, math.Round(hi*100)/100
	}
	return hundredths(lo) + "–" + Percent(hi)
}

func Fraction(k, n int) string {
	return strconv.Itoa(k) + "/" + strconv.Itoa(n)
}

func PValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

// Decimal keeps one decimal of a small number and none of a large one.
func Decimal(x float64) string {
	if x < 9.95 {
		return fmt.Sprintf("%.1f", x)
	}
	return Number(int(math.Round(x)))
}
