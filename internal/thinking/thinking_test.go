package thinking

import "testing"

func TestStripAndSplit(t *testing.T) {
	for _, c := range []struct{ text, stripped, reply, thinking string }{
		{"Paris [1] <b>", "Paris [1] <b>", "Paris [1] <b>", ""},
		{" <think> hm </think>\nParis", " \n\nParis", "Paris", "hm"},
		{"hm</think>Paris", "Paris", "Paris", "hm"},
		{"<think>hm", "", "", "hm"},
		{"Write <think>hm</think> first", "Write \n first", "Write <think>hm</think> first", ""},
		{"[THINK]hm[/Think] Paris", "\n Paris", "Paris", "hm"},
		{"hm</thought>Paris", "Paris", "Paris", "hm"},
		{"<reasoning>hm", "", "", "hm"},
		{"İ[THINK]hm[/Think]Paris", "İ\nParis", "İ[THINK]hm[/Think]Paris", ""},
		{"Paris<reasoning>hm", "Paris", "Paris<reasoning>hm", ""},
	} {
		if got := Strip(c.text); got != c.stripped {
			t.Errorf("Strip(%q) = %q, want %q", c.text, got, c.stripped)
		}
		if reply, thinking := Split(c.text); reply != c.reply || thinking != c.thinking {
			t.Errorf("Split(%q) = %q, %q, want %q, %q", c.text, reply, thinking, c.reply, c.thinking)
		}
	}
}
