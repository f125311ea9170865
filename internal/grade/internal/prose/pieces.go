package prose

import "rulediff/internal/grade/internal/markdown"

// A Piece is a sentence, heading, list item, table or code block, with its tokens.
type Piece struct {
	markdown.Block
	Span
}

// cutIntoPieces gives every token a piece, and keeps no piece without a token.
// What Markdown leaves out, such as the "8." of "8. It has eight legs", goes to
// the piece after it.
func (p *Passage) cutIntoPieces() {
	blocks := markdown.Blocks(p.Text)
	if len(blocks) == 0 {
		blocks = []markdown.Block{{End: len(p.Text)}}
	}
	p.Pieces = make([]Piece, 0, len(blocks))
	for i, b, current := 0, 0, -1; i < len(p.Tokens); i++ {
		for b+1 < len(blocks) && blocks[b].End <= p.Tokens[i].Start {
			b++
		}
		if b != current {
			p.Pieces, current = append(p.Pieces, Piece{blocks[b], Span{From: i}}), b
		}
		p.Tokens[i].Piece = len(p.Pieces) - 1
		p.Pieces[len(p.Pieces)-1].To = i + 1
	}
}
