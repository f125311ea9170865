package replies

import (
	"bufio"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
)

// TypicalPairs is the section of a Markdown report that has one pair for each fixture.
func TypicalPairs(sample *compare.Sample) doc.Section {
	extent := "each fixture"
	if len(sample.PerFixture) < sample.Fixtures {
		extent = "each of the first " + phrase.Number(len(sample.PerFixture)) + " of " + phrase.Plural(sample.Fixtures, "fixture")
	}
	section := doc.Section{Title: "Replies"}
	section.Add(doc.Note(doc.Say("One pair for ", extent, ": a typical one from the arm that flipped it most. ",
		doc.Styled(doc.Code, "rulediff show RUN --format markdown"), " writes every reply.")))
	for _, pair := range sample.PerFixture {
		section.Add(doc.Heading(phrase.Fixture(pair.Fixture.ID, pair.Fixture.Prompt)))
		section.Add(fixtureBlocks(pair)...)
		if pair.Against != "" {
			section.Add(replyBlocks(againstName(pair), pair.AgainstReply)...)
		}
		section.Add(replyBlocks(pair.Arm, pair.Reply)...)
		section.Add(doc.Note(doc.Say("From ", occasion(pair), ".")))
	}
	return section
}

// WriteMarkdown writes the wanted pairs of a selection.
func WriteMarkdown(w *bufio.Writer, selection *compare.Selection, wanted func(compare.Pair) bool) error {
	r := &pairRecord{Markdown: doc.Markdown{Writer: w}}
	return eachPair(w, selection, func(pair compare.Pair) {
		if wanted(pair) {
			r.write(pair)
		}
	})
}

// A pairRecord writes pairs as Markdown, each fixture and each reply once.
type pairRecord struct {
	doc.Markdown
	last compare.Pair
}

func (r *pairRecord) write(pair compare.Pair) {
	var section doc.Section
	if pair.Fixture != r.last.Fixture {
		section.Title = phrase.Fixture(pair.Fixture.ID, pair.Fixture.Prompt)
		section.Add(fixtureBlocks(pair)...)
	}
	if !sameOccasion(pair, r.last) {
		section.Add(doc.Heading(occasion(pair)))
		if pair.Against != "" {
			section.Add(replyBlocks(againstName(pair), pair.AgainstReply)...)
		}
	}
	section.Add(replyBlocks(pair.Arm, pair.Reply)...)
	r.Section(section)
	r.last = pair
}

func sameOccasion(a, b compare.Pair) bool {
	return a.Fixture == b.Fixture && a.Model == b.Model && a.Seed == b.Seed
}

func fixtureBlocks(pair compare.Pair) []doc.Block {
	blocks := []doc.Block{doc.Paragraph(doc.Say("Category: ", Whereabouts(pair), ". ", Expectation(pair.Fixture)))}
	parts := Asked(pair.Fixture)
	if len(parts) == 1 {
		return append(blocks, doc.Verbatim(parts[0].Text))
	}
	return append(blocks, labelledBlocks(parts)...)
}

func replyBlocks(arm string, reply *compare.Reply) []doc.Block {
	line := doc.Say(doc.Styled(doc.Strong, arm), " ", Verdict(reply), ".")
	if reply == nil {
		return []doc.Block{doc.Paragraph(line)}
	}
	if reply.Evidence != "" {
		line = doc.Say(line, " Decided by: “", reply.Evidence, "”")
	}
	before, after := Around(reply)
	text := []doc.Block{doc.Verbatim(reply.Text)}
	if before != nil {
		text = labelledBlocks(append(before, Labelled{"reply", reply.Text}))
	}
	return slices.Concat([]doc.Block{doc.Paragraph(line)}, text, labelledBlocks(append(after, asides(reply, true)...)))
}

func labelledBlocks(parts []Labelled) (blocks []doc.Block) {
	for _, part := range parts {
		blocks = append(blocks, doc.Paragraph(doc.Say(strings.ToUpper(part.Label[:1]), part.Label[1:], ":")), doc.Verbatim(part.Text))
	}
	return blocks
}
