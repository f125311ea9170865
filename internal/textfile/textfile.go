// Package textfile reads text as editors and spreadsheets save it: UTF-8 or
// UTF-16 with or without a byte-order mark, or Windows-1252, with any line ending.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// MaxSize is the largest file that is read whole, in bytes.
const MaxSize = 64 << 20

var errTooLarge = fmt.Errorf("the file is larger than %d MB; split it, or check that it is the file you meant", MaxSize>>20)

// Read returns a file's text as UTF-8 with "\n" line endings, and the Doubt of its
// Reader. Its errors begin with the path, and match fs.ErrNotExist where the file is missing.
func Read(path string) (text, doubt string, err error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = Bytes(file)
	}
	if err == nil {
		text, doubt, err = Decode(data)
	}
	if err != nil {
		return "", "", WithPath(path, err)
	}
	return text, doubt, nil
}

// Bytes reads an open file of up to MaxSize. Its errors do not name the file.
func Bytes(file fs.File) ([]byte, error) {
	if info, err := file.Stat(); err == nil {
		if info.IsDir() {
			return nil, errors.New("this is a folder; name a file in it")
		}
		if info.Size() > MaxSize {
			return nil, errTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}

// WithPath puts path before err, without the system call that a *fs.PathError names.
func WithPath(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ExpandHome replaces a leading "~", which shells leave alone inside NAME=~/path
// and in sweep files.
func ExpandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return filepath.Join(home, path[1:])
}

// Decode is Read for bytes. It refuses documents that are not plain text.
func Decode(data []byte) (text, doubt string, err error) {
	if err := refuseDocument(data); err != nil {
		return "", "", err
	}
	var decoded strings.Builder
	decoded.Grow(len(data))
	reader := &Reader{source: bufio.NewReader(bytes.NewReader(data))}
	if _, err := io.CopyBuffer(&decoded, reader, make([]byte, 1024)); err != nil {
		return "", "", fmt.Errorf("%w; save the file as UTF-8", err)
	}
	if strings.Contains(decoded.String(), "\x00") {
		return "", "", errors.New("this is not a text file; save it as plain text in UTF-8")
	}
	return strings.ReplaceAll(decoded.String(), "\r", "\n"), reader.Doubt, nil
}

var documents = []struct{ magic, advice string }{
	{"PK\x03\x04", "this is a spreadsheet, a word-processor document or a zip archive; save it as CSV or plain text"},
	{"\xd0\xcf\x11\xe0", "this is an old or password-protected Excel or Word document; save it as CSV or plain text"},
	{"%PDF-", "this is a PDF; save it as plain text"},
	{`{\rtf`, "this is rich text; save it as plain text"},
	{"\x1f\x8b", "this file is compressed; unpack it with gunzip"},
	{"PAR1\x15", "this is a Parquet file; export it as JSON Lines or CSV"},
	{"version https://git-lfs", "this is a Git LFS pointer, not the data; fetch it with `git lfs pull`"},
}

func refuseDocument(data []byte) error {
	for _, document := range documents {
		if bytes.HasPrefix(data, []byte(document.magic)) {
			return errors.New(document.advice)
		}
	}
	return nil
}
