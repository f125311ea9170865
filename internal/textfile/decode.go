package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// NewReader decodes a stream of any length into UTF-8, with "\r\n" turned into
// "\n". It hands on each line as soon as that has arrived, so it suits a pipe.
func NewReader(r io.Reader) *Reader {
	return &Reader{source: bufio.NewReaderSize(r, 64<<10)}
}

// A Reader is a decoded stream.
type Reader struct {
	// Doubt is the warning for a stream that is not Unicode, with a sample of how it was read.
	Doubt string

	source  *bufio.Reader
	started bool
	line    []byte // reused for every line
	unread  []byte
	err     error
}

func (r *Reader) Read(p []byte) (int, error) {
	if !r.started {
		start, err := r.source.Peek(4)
		if err != nil && err != io.EOF {
			return 0, err
		}
		r.started, r.source = true, bufio.NewReader(transform.NewReader(r.source, decoderFor(start)))
	}
	for len(r.unread) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		for r.line, r.err = r.line[:0], bufio.ErrBufferFull; errors.Is(r.err, bufio.ErrBufferFull); {
			var piece []byte
			piece, r.err = r.source.ReadSlice('\n')
			r.line = append(r.line, piece...)
		}
		r.unread = r.decodeLine(r.line)
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// decoderFor goes by the byte-order mark. Without one, UTF-16 shows in the zero
// bytes of its first two characters, and anything else is left to decodeLine.
func decoderFor(start []byte) transform.Transformer {
	switch {
	case string(start) == "\xff\xfe\x00\x00", string(start) == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case len(start) < 4:
	case start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return unicode.BOMOverride(transform.Nop)
}

// decodeLine takes a line that is not UTF-8 for Windows-1252. Files that were
// joined can hold both, and a byte-order mark at the start of any line.
func (r *Reader) decodeLine(line []byte) []byte {
	line = bytes.TrimLeft(line, "\ufeff")
	if text, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		line = append(bytes.TrimRight(text, "\r"), '\n')
	}
	if !utf8.Valid(line) {
		line, _ = charmap.Windows1252.NewDecoder().Bytes(line) // it has a character for every byte
		if r.Doubt == "" {
			from := max(0, bytes.IndexFunc(line, func(c rune) bool { return c >= utf8.RuneSelf })-15)
			r.Doubt = fmt.Sprintf("this file is not Unicode, and was read as Windows-1252, as in %.50q; if that looks wrong, save it as UTF-8",
				bytes.TrimSpace(line[from:]))
		}
	}
	return line
}
