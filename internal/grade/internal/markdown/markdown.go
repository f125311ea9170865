// Package markdown cuts a reply into the pieces that get a role: sentences,
// headings, list items, tables and code blocks.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Kind is the form of a block.
type Kind uint8

// The kinds of block.
const (
	Sentence Kind = iota
	Heading
	Item
	Table
	Code
)

// A Block is a stretch of the reply, in bytes, without its bullet or number.
type Block struct {
	Start, End int
	Kind       Kind
	Opens      bool // it is the first of its paragraph or list
	Ordered    bool // it is an item of a numbered list
}

// blockParser reads no inline marks, which the grader takes as they stand. Indented
// text and HTML are prose: models indent freely, and fence their code.
var blockParser = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(prose{parser.NewParagraphParser()}, 1000),
	),
	parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
)

// prose is a paragraph that may be indented.
type prose struct{ parser.BlockParser }

func (prose) CanAcceptIndentedLine() bool { return true }

// Blocks returns the blocks of a reply in order.
func Blocks(reply string) []Block {
	c := cutter{reply: reply}
	c.walk(blockParser.Parse(text.NewReader([]byte(reply))))
	return c.blocks
}

type cutter struct {
	reply  string
	blocks []Block
}

func (c *cutter) walk(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node.Kind() {
		case ast.KindHeading:
			c.add(whole(node, Heading))
		case ast.KindFencedCodeBlock:
			c.add(whole(node, Code))
		case table.KindTable:
			c.add(whole(node, Table))
		case ast.KindParagraph, ast.KindTextBlock:
			if parent.Kind() == ast.KindListItem && node.PreviousSibling() == nil {
				c.item(node)
			} else {
				c.sentences(node.Lines(), 0)
			}
		default:
			c.walk(node)
		}
	}
}

// item takes an item's first line. Models put their next sentence right under
// a list, where Markdown would read it as more of the last item.
func (c *cutter) item(first ast.Node) {
	lines, item := first.Lines(), first.Parent()
	if lines.Len() == 0 {
		return
	}
	c.add(Block{Start: lines.At(0).Start, End: lines.At(0).Stop, Kind: Item,
		Opens: item.PreviousSibling() == nil, Ordered: item.Parent().(*ast.List).IsOrdered()})
	c.sentences(lines, 1)
}

func (c *cutter) sentences(lines *text.Segments, first int) {
	opens := true
	for n := first; n < lines.Len(); n++ {
		from, to := lines.At(n).Start, lines.At(n).Stop
		for n+1 < lines.Len() && wraps(c.reply[lines.At(n).Start:to], c.reply[lines.At(n+1).Start:]) {
			n++
			to = lines.At(n).Stop
		}
		for from < to {
			end := from + sentenceEnd(c.reply[from:to])
			c.add(Block{Start: from, End: end, Opens: opens})
			from, opens = end, false
		}
	}
}

// add trims a block, and drops it if it is blank.
func (c *cutter) add(p Block) {
	body := c.reply[p.Start:p.End]
	if trimmed := strings.TrimSpace(body); trimmed != "" {
		p.Start += strings.Index(body, trimmed)
		p.End = p.Start + len(trimmed)
		c.blocks = append(c.blocks, p)
	}
}

// whole spans all the lines in and under a node.
func whole(node ast.Node, kind Kind) Block {
	p, found := Block{Kind: kind, Opens: true}, false
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if entering && n.Type() == ast.TypeBlock && n.Lines().Len() > 0 {
			if !found {
				p.Start, found = n.Lines().At(0).Start, true
			}
			p.End = max(p.End, n.Lines().At(n.Lines().Len()-1).Stop)
		}
		return ast.WalkContinue, nil
	})
	return p
}
