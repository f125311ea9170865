package phrase

import "testing"

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Percent(0), "0%"}, {Percent(0.0003), "0.03%"}, {Percent(0.004), "0.4%"}, {Percent(0.125), "13%"}, {Percent(0.9999), "99.9%"}, {Percent(1), "100%"},
		{Points(-1e-17), "0"}, {Points(-0.5), "-50"}, {Points(0.002), "+0.2"}, {Interval(0.001, 0.452), "0–45%"}, {Interval(0.001, 0.004), "0.1–0.4%"},
		{Number(1234567), "1,234,567"}, {Number(-123), "-123"}, {Plural(2, "reply"), "2 replies"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
