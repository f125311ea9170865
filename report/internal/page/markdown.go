package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"rulediff/internal/grade"
)

// A tree is a tag and its children, which are trees and strings. The script
// makes an element of each tree and a text node of each string, so a reply can
// supply neither a tag nor an attribute.
type tree []any

// markdown knows no HTML, links or images, which therefore stay as they were written.
var markdown = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200), util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400), util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600), util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800), util.Prioritized(parser.NewParagraphParser(), 1000)),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)),
	parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
)

var tags = map[ast.NodeKind]string{
	ast.KindDocument: "div", ast.KindParagraph: "p", ast.KindTextBlock: "p", ast.KindHeading: "h5", ast.KindBlockquote: "blockquote",
	ast.KindList: "ul", ast.KindListItem: "li", ast.KindThematicBreak: "hr", ast.KindCodeSpan: "code",
	table.KindTable: "table", table.KindTableHeader: "tr", table.KindTableRow: "tr", table.KindTableCell: "td",
}

// deepest bounds the nesting of a tree.
const deepest = 24

// rendered lays out a reply's Markdown, with a mark on each of the places. Where
// that would lose a letter, a digit or a mark, the reply stays as it was written.
func rendered(reply string, places []grade.Place) tree {
	r := &renderer{source: reply, places: places}
	root := r.node(markdown.Parse(text.NewReader([]byte(reply))), 0)
	if r.letters != lettersIn(reply) || r.marks < len(places) {
		return r.text(tree{"p"}, 0, len(reply))
	}
	if len(root) == 2 {
		return root[1].(tree)
	}
	return root
}

type renderer struct {
	source         string
	places         []grade.Place
	letters, marks int // laid out so far
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func lettersIn(text string) (n int) {
	for _, r := range text {
		if isLetter(r) {
			n++
		}
	}
	return n
}

func (r *renderer) node(n ast.Node, depth int) tree {
	t := tree{tags[n.Kind()]}
	switch n := n.(type) {
	case *ast.FencedCodeBlock:
		if n.Info != nil { // the language goes unshown
			r.letters += lettersIn(r.source[n.Info.Segment.Start:n.Info.Segment.Stop])
		}
		return r.code(n)
	case *ast.CodeBlock:
		return r.code(n)
	case *ast.Emphasis:
		t[0] = []string{"em", "strong"}[n.Level-1]
	case *ast.ListItem:
		if list := n.Parent().(*ast.List); list.IsOrdered() { // numbered as written, since the number may be the answer
			start := n.Pos() + max(0, strings.IndexFunc(r.source[n.Pos():], unicode.IsDigit))
			end := start + strings.IndexByte(r.source[start:], list.Marker) + 1
			t = append(t, r.text(tree{"span"}, start, end))
		}
	}
	for child := n.FirstChild(); child != nil && depth < deepest; child = child.NextSibling() {
		words, isText := child.(*ast.Text)
		switch {
		case isText:
			if t = r.text(t, words.Segment.Start, words.Segment.Stop); words.SoftLineBreak() || words.HardLineBreak() {
				t = t.say("\n")
			}
		case r.multiplies(child):
			stars := strings.Repeat("*", child.(*ast.Emphasis).Level)
			t = append(t.say(stars), r.node(child, depth+1)[1:]...).say(stars)
		default:
			t = append(t, r.node(child, depth+1))
		}
	}
	return t
}

// multiplies reports whether a node is emphasis that starts within a word, as in 2*3*4.
func (r *renderer) multiplies(n ast.Node) bool {
	before, follows := n.PreviousSibling().(*ast.Text)
	if !follows || n.Kind() != ast.KindEmphasis || before.SoftLineBreak() || before.HardLineBreak() {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(r.source[:before.Segment.Stop])
	return isLetter(last) || last == ')'
}

func (r *renderer) code(n ast.Node) tree {
	t := tree{"pre"}
	for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
		t = r.text(t, line.Start, line.Stop)
	}
	return t
}

// text appends a stretch of the source, with its marks.
func (r *renderer) text(t tree, start, end int) tree {
	r.letters += lettersIn(r.source[start:end])
	for _, place := range r.places {
		if from, to := max(start, place.Start), min(end, place.End); from < to {
			t, start = append(t.say(r.source[start:from]), tree{"mark", r.source[from:to]}), to
			r.marks++
		}
	}
	return t.say(r.source[start:end])
}

func (t tree) say(words string) tree {
	if words == "" {
		return t
	}
	if last, isText := t[len(t)-1].(string); isText && len(t) > 1 {
		t[len(t)-1] = last + words
		return t
	}
	return append(t, words)
}
