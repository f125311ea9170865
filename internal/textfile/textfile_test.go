package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const text = "Don’t guess: café, 5 €\nsecond line\n"
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":                 unicode.UTF8,
		"UTF-8 with mark":       unicode.UTF8BOM,
		"UTF-16LE":              unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":              unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE without mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE without mark": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32":                utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"Windows-1252":          charmap.Windows1252,
	} {
		for _, ending := range []string{"\n", "\r\n", "\r\r\n"} {
			saved, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", ending))
			if err != nil {
				t.Fatal(err)
			}
			if got, _, err := Decode([]byte(saved)); got != text || err != nil {
				t.Errorf("Decode of %s with %q = %q, %v", name, ending, got, err)
			}
			if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved)))); string(got) != text || err != nil {
				t.Errorf("NewReader of %s with %q = %q, %v", name, ending, got, err)
			}
		}
	}
}

func TestDecodeJoinedAndOldFiles(t *testing.T) {
	for saved, want := range map[string]string{
		"café\ncaf\xe9\n":    "café\ncafé\n",
		"\ufeffa\n\ufeffb\n": "a\nb\n",
		"\xff\xfe":           "",
		"a\rb\r":             "a\nb\n",
		"":                   "",
	} {
		if got, _, err := Decode([]byte(saved)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", saved, got, err, want)
		}
	}
}

func TestALongLineIsDecodedWhole(t *testing.T) {
	line := "x" + strings.Repeat("é", 100_000) + "\n"
	if got, _, err := Decode([]byte(line + line)); got != line+line || err != nil {
		t.Errorf("got %d bytes of %d, %v", len(got), 2*len(line), err)
	}
}

func TestReadRefuses(t *testing.T) {
	dir := t.TempDir()
	for content, want := range map[string]string{
		"PK\x03\x04sheet": "save it as CSV",
		`{\rtf1 rule}`:    "rich text",
		"text\x00more":    "not a text file",
	} {
		path := filepath.Join(dir, "file.csv")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	large := filepath.Join(dir, "file.csv")
	if err := os.Truncate(large, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Read(large); !errors.Is(err, errTooLarge) {
		t.Errorf("large file: %v", err)
	}
	if _, _, err := Read(dir); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("folder: %v", err)
	}
	if _, _, err := Read(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestReaderHandsOnALineBeforeTheNextArrives(t *testing.T) {
	broken := errors.New("read past the first line")
	r := NewReader(io.MultiReader(strings.NewReader("first\n"), iotest.ErrReader(broken)))
	line := make([]byte, 100)
	if n, err := r.Read(line); string(line[:n]) != "first\n" || err != nil {
		t.Fatalf("got %q, %v", line[:n], err)
	}
	if _, err := r.Read(line); !errors.Is(err, broken) {
		t.Errorf("the source's error was lost: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00\x00\xd8", "\xfe\xff\x00", "\xef\xbb\xbfcaf\xe9", "ab"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		streamed, _ := io.ReadAll(NewReader(strings.NewReader(string(data))))
		text, _, err := Decode(data)
		if !utf8.ValidString(text) || !utf8.Valid(streamed) {
			t.Fatalf("not UTF-8: %q, %q", text, streamed)
		}
		if err == nil && text != strings.ReplaceAll(string(streamed), "\r", "\n") {
			t.Fatalf("Decode gives %q, NewReader %q", text, streamed)
		}
	})
}
