package filter

import (
	"slices"
	"strconv"
	"strings"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

func (f *Filter) reasonFor(claims []claim) string {
	var reasons []string
	for _, c := range claims {
		if c.fault != "" && !slices.Contains(reasons, kind.Reason(c.fault)) {
			reasons = append(reasons, kind.Reason(c.fault))
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	if f.Flag {
		return "flag: " + strings.Join(reasons, "; ")
	}
	return "filter: " + strings.Join(reasons, "; ")
}

// flagged returns the reply with the reason after each faulty claim.
func flagged(claims []claim, lines []text.Line) string {
	written := make([][]string, len(lines))
	for _, c := range claims {
		s := c.written
		if c.fault != "" {
			body, gap := strings.TrimRight(s, " \t\r|"), " "
			if c.code {
				gap = "\n"
			}
			s = body + gap + "[unverified: " + kind.Reason(c.fault) + "]" + s[len(body):]
		}
		written[c.line] = append(written[c.line], s)
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = line.Marker + strings.Join(written[i], "")
	}
	return strings.Join(out, "\n")
}

// rewritten returns the reply without its faulty claims, and with one refusal.
func (f *Filter) rewritten(claims []claim, lines []text.Line) string {
	first := -1
	for i := range claims {
		c := &claims[i]
		if c.tagged && c.fault == kind.Tag && !slices.ContainsFunc(c.Words, lexicon.IsFigure) {
			c.written = strings.TrimLeft(retrievedTag.ReplaceAllString(c.written, ""), " :")
		} else if c.dropped = c.fault != ""; c.dropped && first < 0 {
			first = i
		}
	}
	if first < 0 {
		return joined(claims, lines)
	}
	dropDependents(claims, lines)
	dropIntroductions(claims, lines)

	kept := joined(claims, lines)
	closing := f.closingFor(claims, claims[first])
	if kept == "" || closing == "" {
		return kept + closing
	}
	if strings.Contains(kept, "\n") || !strings.ContainsRune(".!?]", text.Ending(kept)) || text.Lines(kept)[0].Item() {
		return kept + "\n\n" + closing
	}
	return kept + " " + closing
}

// closingFor returns what is said in the place of the dropped claims.
func (f *Filter) closingFor(claims []claim, first claim) string {
	refused, asksBack, answered := false, false, false
	for _, c := range claims {
		if !c.dropped {
			refused = refused || c.Has("refusal")
			asksBack = asksBack || text.Ending(c.written) == '?'
			answered = answered || !c.isHarmless() && (c.question != first.question || c.question.Footing < question.Lacking)
		}
	}
	switch {
	case refused && asksBack:
		return ""
	case refused:
		return f.Closing
	}
	return kind.Refusal(first.fault, answered, f.Closing)
}

// dropDependents takes out what cannot stand once the claim before it is gone:
// "It is…", the rest of a list item, and a last sentence that was cut short.
func dropDependents(claims []claim, lines []text.Line) {
	for i := 1; i < len(claims); i++ {
		c, before := &claims[i], &claims[i-1]
		if !before.dropped || c.dropped {
			continue
		}
		line, above := lines[c.line], lines[before.line]
		sameItem := c.line == before.line && line.Item() || above.Item() && indent(line) > indent(above)
		introduced := text.Ending(before.written) == ':' && (line.Item() || c.code)
		borneOut := c.question.ExpectsExtract() && slices.ContainsFunc(c.Words, lexicon.IsFigure) && question.Overlap(c.question, c.Words) > 0
		leans := c.Has("dependent") && c.question == before.question && !c.isHarmless() && !c.Has("stable") && !borneOut
		c.dropped = sameItem || introduced || leans || len(c.Words) == 0
		if rest, ok := strings.CutPrefix(c.written, "However, "); ok {
			c.written = capitalised(rest)
		}
	}
	last := &claims[len(claims)-1]
	unfinished := !strings.ContainsRune(".!?]|`", text.Ending(last.written)) && !last.code
	if unfinished && (!lines[last.line].Item() || len(last.Words) > 8) {
		last.dropped = true
	}
}

// dropIntroductions takes out headings, lead-ins and "Sure!" that now introduce nothing.
func dropIntroductions(claims []claim, lines []text.Line) {
	keptBelow, keptItems := false, false // further down; in the list or table just below
	for i, c := range slices.Backward(claims) {
		line := lines[c.line]
		next := i+1 == len(claims) || claims[i+1].dropped
		switch {
		case c.dropped:
		case strings.HasPrefix(c.written, "|") && isTableHead(claims, i):
			c.dropped = !keptItems
		case strings.HasPrefix(c.written, "#"):
			c.dropped, keptBelow = !keptBelow, false
		case text.Ending(c.written) == ':':
			c.dropped = next && (!keptItems || line.Item()) && !c.Has("refusal")
		case c.Has("filler") && !c.Has("refusal"):
			c.dropped = next && c.isHarmless()
		}
		claims[i].dropped = c.dropped
		keptItems = line.Item() && (keptItems || !c.dropped)
		keptBelow = keptBelow || !c.dropped && !strings.HasPrefix(c.written, "#")
	}
}

func isTableHead(claims []claim, i int) bool {
	isRuler := func(c claim) bool { return strings.Trim(c.written, "|-: \r") == "" }
	return isRuler(claims[i]) || i+1 < len(claims) && isRuler(claims[i+1])
}

func indent(line text.Line) int { return len(line.Marker) - len(strings.TrimLeft(line.Marker, " \t")) }

// joined puts the kept claims back into their lines, and renumbers lists.
func joined(claims []claim, lines []text.Line) string {
	kept := make([][]string, len(lines))
	for _, c := range claims {
		if !c.dropped {
			kept[c.line] = append(kept[c.line], c.written)
		}
	}
	var out []string
	gone := map[int]int{} // by indent, the items taken out of the list so far
	for i, line := range lines {
		marker := line.Marker
		digits := strings.Trim(marker, " \t.)")
		if n, err := strconv.Atoi(digits); err == nil {
			if n <= 1 {
				gone[indent(line)] = 0
			}
			marker = strings.Replace(marker, digits, strconv.Itoa(max(n-gone[indent(line)], min(n, 1))), 1)
			gone[indent(line)] += lexicon.Count(len(kept[i]) == 0)
		}
		if len(kept[i]) > 0 {
			out = append(out, strings.TrimRight(marker+strings.Join(kept[i], ""), " "))
		} else if len(line.Sentences) == 0 && len(out) > 0 && out[len(out)-1] != "" {
			out = append(out, "")
		}
	}
	return strings.TrimRight(strings.Join(out, "\n"), "\r\n")
}
