// Package page writes the HTML report: the sections, and the pairs that its script browses.
package page

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/sections"
	"rulediff/report/internal/view"
)

var (
	//go:embed assets/page.html
	pageSource string
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/*.js
	scripts embed.FS
)

// script joins the files in the order in which they need each other.
func script() string {
	var joined strings.Builder
	for _, name := range []string{"measures", "select", "passage", "cards", "page"} {
		source, _ := scripts.ReadFile("assets/" + name + ".js") // it is embedded
		joined.Write(source)
	}
	return joined.String()
}

// A page with its sample aims at TargetBytes, which leaves a margin below 10 MB
// even when mailed as base64. The sample gets at least leastSampleBytes.
const (
	TargetBytes      = 7_000_000
	leastSampleBytes = 500_000
	largePageBytes   = 300_000
)

// The page of a run with no more than wholeReplies grows by up to spareBytes, rather than leave one out.
const wholeReplies, spareBytes = 10_000, 18_000_000

// A Page is the HTML report. The template reads its exported fields.
type Page struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	Sections      []pageSection
	// The same sections, around those that show one comparison at a time.
	Before, Scoped, After []pageSection
	Comparisons           []string
	Large                 bool // a browser should lay out only the tables in sight
	Whole                 bool // it holds every reply
	Shortened             bool // it lacks some of their text
	Data                  template.JS

	view *view.View
	size int // of the sections
}

type pageSection struct {
	ID, Title string
	Body      template.HTML
}

// New lays out all but the pairs.
func New(result *compare.Result) *Page {
	// A checkout may have given the assets CR LF, which a browser drops before it hashes.
	style, script := plain.Terminal(pageStyle), plain.Terminal(script())
	p := &Page{
		view: view.New(result, view.HTML, false), Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hashSource(style), hashSource(script)),
	}
	p.Title = plain.Line(p.view.Title())
	for _, section := range sections.All(p.view) {
		p.Sections = append(p.Sections, pageSection{section.ID, section.Title, section.HTML()})
		p.size += len(p.Sections[len(p.Sections)-1].Body)
	}
	p.Large = p.size > largePageBytes
	p.divide()
	for _, comparison := range p.view.Comparisons {
		p.Comparisons = append(p.Comparisons, plain.Line(p.view.Heading(comparison)))
	}
	return p
}

func (p *Page) divide() {
	start, end := 0, 0
	for i, section := range p.Sections {
		if strings.Contains(string(section.Body), ` data-scope="`) {
			start, end = cmp.Or(start, i), i+1
		}
	}
	p.Before, p.Scoped, p.After = p.Sections[:start], p.Sections[start:end], p.Sections[end:]
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// SampleOptions asks for as many pairs as the rest of the page leaves room for.
func (p *Page) SampleOptions() compare.SampleOptions {
	options := compare.SampleOptions{SpreadBytes: max(TargetBytes-p.size, leastSampleBytes), Favour: p.view.Named}
	replies := 0
	for _, arm := range p.view.Arms {
		replies += arm.Calls.Done
	}
	if replies <= wholeReplies {
		options.SpareBytes = spareBytes
	}
	return options
}

func (p *Page) Write(w io.Writer, sample *compare.Sample) error {
	data, err := json.Marshal(newData(p.view, sample)) // it escapes <, > and &
	if err != nil {
		return err
	}
	p.Whole, p.Data = sample.Whole, template.JS(plain.JSON(data))
	p.Shortened = slices.ContainsFunc(sample.Spread, func(pair compare.Pair) bool {
		return pair.Reply != nil && pair.Reply.Shortened || pair.AgainstReply != nil && pair.AgainstReply.Shortened
	})
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}
