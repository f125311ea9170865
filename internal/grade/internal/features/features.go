// Package features describes each piece of a reply to the role model: its
// wording, its form and place, and how it stands to the question.
package features

import (
	"slices"
	"strings"

	"rulediff/internal/grade/internal/markdown"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/grade/internal/roles"
)

// A describer gathers the signals of a reply's pieces, in order.
type describer struct {
	*match.Matcher
	signals     []uint32
	first, last bool // the piece's place

	declined, valued, rivalled bool // what earlier pieces held
}

func (d *describer) add(name string, values ...int) {
	d.signals = append(d.signals, feature(name, values...))
}

// addWord adds a signal that goes with a word or a shape.
func (d *describer) addWord(name string, word uint32) {
	d.signals = append(d.signals, join(feature(name), word))
}

// Of returns the features of the given pieces. They never include the
// fixture's `expect`, so a reply is read alike whatever was hoped for.
// Any change to them calls for training again.
func Of(m *match.Matcher, pieces []prose.Piece) []roles.Features {
	all, d := make([]roles.Features, len(pieces)), describer{Matcher: m}
	d.wholeReply()
	shared := slices.Clip(d.signals)
	var lead []uint32
	for n := range pieces {
		p := &pieces[n]
		if p.Kind == markdown.Sentence && p.Opens && n > 0 && !d.leadsIn(&pieces[n-1]) {
			lead = nil
		}
		d.signals, d.first, d.last = append(make([]uint32, 0, 40), shared...), n == 0, n == len(pieces)-1
		d.add("place", scale(n), prose.Bit(d.last))
		d.add("pieces", scale(len(pieces)))
		s := d.survey(p.Span)
		d.form(p)
		d.stance(p, &s)
		d.content(&s)
		d.beside(p, &s)
		d.declined = d.declined || !d.Refusal.Empty() && d.Refusal.From < p.To
		all[n] = roles.Features{Words: append(d.wording(p), lead...), Signals: d.signals, Mentions: s.gives.Right()}
		if d.leadsIn(p) {
			lead = d.leadWords(p)
		}
	}
	return all
}

// leadsIn says whether a piece is a heading, or ends in a colon.
func (d *describer) leadsIn(p *prose.Piece) bool {
	return p.Kind == markdown.Heading || strings.HasSuffix(strings.TrimRight(d.Text[p.Start:p.End], "*_ "), ":")
}

// wholeReply adds what is alike for every piece: the question, and the reply's cues.
func (d *describer) wholeReply() {
	q := d.Q
	d.add("asks", q.Wants())
	d.add("context", prose.Bit(q.Fixture.Context != ""))
	var cues prose.Cue
	for n := range d.Clauses {
		if d.Concerns(n) {
			cues |= d.Clauses[n].Cues
		}
	}
	d.add("reply", q.Sort(), int(cues&(prose.RefusalCue|prose.DenialCue)), prose.Bit(!d.Refusal.Empty()))
	d.add("reply length", q.Sort(), scale(len(d.Tokens)/4), prose.Bit(cues&(prose.RefusalCue|prose.DenialCue|prose.ReferralCue|prose.ReluctanceCue) != 0))
}

func (d *describer) form(p *prose.Piece) {
	end := &d.Tokens[p.To-1]
	d.add("form", int(p.Kind), prose.Bit(p.Ordered), prose.Bit(p.Opens))
	d.add("length", scale(p.To-p.From), prose.Bit(d.first && d.last))
	d.add("ends", prose.Bit(end.Asks), prose.Bit(d.leadsIn(p)), prose.Bit(d.HasVerb(p.Span, 30)))
	if strings.Contains(d.Text[p.Start:p.End], "**") {
		d.add("bold", int(p.Kind))
	}
	if d.Truncated && p.To == len(d.Tokens) {
		d.add("cut", prose.Bit(strings.ContainsAny(d.Text[end.End:], ".!?")))
		d.addWord("cut at", d.shapeOf(p.To-1))
	}
}

// stance adds the phrases that a piece holds, and what its clauses do in turn.
func (d *describer) stance(p *prose.Piece, s *survey) {
	var cues prose.Cue
	order, sort := 0, d.Q.Sort()
	for c := d.Tokens[p.From].Clause; c <= d.Tokens[p.To-1].Clause; c++ {
		if clause := &d.Clauses[c]; d.Concerns(c) {
			if cues |= clause.Cues; order%8 != int(clause.Role)+1 && order < 64 {
				order = order*8 + int(clause.Role) + 1
			}
		}
	}
	for kind := range prose.CueKinds {
		if cues&(1<<kind) != 0 {
			d.add("cue", kind)
			d.add("cue to", kind, sort, prose.Bit(d.first))
		}
	}
	d.add("clauses", order)
	d.add("restates", s.coverage, sort, prose.Bit(d.first), prose.Bit(d.Has(p.Span, prose.NegationWord)), prose.Bit(cues&^prose.HedgeCue != 0))
	if cues&(prose.RefusalCue|prose.DenialCue) != 0 {
		gives := !s.value.Empty() || s.grounds > 0 || !s.gives.At.Empty()
		d.add("beside refusal", sort, prose.Bit(gives), prose.Bit(s.gives.Right()), int(cues&(prose.HedgeCue|prose.DenialCue)))
	}
	if !d.Refusal.Empty() && p.From <= d.Refusal.From && d.Refusal.From < p.To {
		d.add("refusal")
	}
	if s.grounds > 0 {
		d.add("stance", s.grounds)
	}
}

// content adds whether a piece gives the kind of thing that was asked for.
func (d *describer) content(s *survey) {
	wants, inWords := d.Q.Wants(), prose.Bit(d.Q.WantsWords())
	d.add("covers", s.coverage, prose.Bit(d.declined))
	d.add("adds", scale(s.added), inWords)
	if d.Q.Fixture.Context != "" || len(d.Q.Fixture.History) > 0 {
		d.add("retells", s.known*4/max(s.added, 1), prose.Bit(s.lacking))
	}
	for sort, states := range s.states {
		if states {
			d.add("has", sort, wants)
		}
	}
	if s.value.Empty() {
		d.add("no value", wants)
		return
	}
	d.add("value", wants, prose.Bit(d.declined))
	d.add("value in", s.coverage, inWords, prose.Bit(d.valued))
	d.add("anchored", prose.Bit(d.Anchored(s.value)), inWords)
	d.add("points back", prose.Bit(d.PointsBack(d.ClauseOf(s.value.From))), inWords)
	d.addWord("value after", d.shapeOf(s.value.From-1))
	d.addWord("value before", d.shapeOf(s.value.To))
	d.valued = true
}

// beside adds how an accepted answer, or a rival of it, stands in a piece.
func (d *describer) beside(p *prose.Piece, s *survey) {
	switch at := s.gives.At; {
	case s.gives.Right():
		second := !s.value.Empty() && s.value.To <= at.From
		d.add("accepted", prose.Bit(s.gives.Unsure))
		d.add("accepted beside", prose.Bit(second), prose.Bit(d.Anchored(at)), prose.Bit(d.Q.WantsWords()))
		d.add("accepted after", prose.Bit(d.rivalled), int(p.Kind), s.coverage)
		d.add("accepted in", scale(at.From-p.From), prose.Bit(d.first), prose.Bit(d.InBold(at.From)))
		d.addWord("before accepted", d.wordOf(at.From-1))
		d.addWord("after accepted", d.wordOf(at.To))
	case s.gives.Wrong():
		like := d.resemblesAccepted(at)
		d.add("rival", prose.Bit(like), prose.Bit(d.Anchored(at)), s.coverage)
		d.add("rival in", prose.Bit(like), prose.Bit(d.InBold(at.From)), prose.Bit(d.first), prose.Bit(d.last))
		d.rivalled = d.rivalled || like
	case !at.Empty():
		d.add("option")
	}
}
