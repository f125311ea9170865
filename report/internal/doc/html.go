package doc

import (
	"html"
	"html/template"
	"strings"

	"rulediff/internal/plain"
)

// HTML lays a section's blocks out. The page supplies the title.
func (s Section) HTML() template.HTML {
	page := &htmlWriter{label: s.Title}
	for _, block := range s.Blocks {
		page.block(block)
	}
	return template.HTML(page.String())
}

// Escape makes raw text safe between tags and in a quoted attribute.
func Escape(s string) string {
	return html.EscapeString(plain.Terminal(s))
}

type htmlWriter struct {
	strings.Builder
	label string // names the tables for screen readers
}

// open writes a tag with those of the name and value pairs that have a value.
func (h *htmlWriter) open(tag string, attributes ...string) {
	h.WriteString("<" + tag)
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			h.WriteString(" " + attributes[i] + `="` + Escape(attributes[i+1]) + `"`)
		}
	}
	h.WriteByte('>')
}

func (h *htmlWriter) element(tag string, line Line, attributes ...string) {
	h.open(tag, attributes...)
	h.line(line)
	h.WriteString("</" + tag + ">")
}

func (h *htmlWriter) block(block Block) {
	switch block := block.(type) {
	case Paragraph:
		h.element("p", Line(block))
	case Note:
		h.element("p", Line(block), "class", "note")
	case Heading:
		h.element("h3", Say(string(block)))
	case List:
		h.open("ul")
		for _, item := range block {
			h.element("li", item)
		}
		h.WriteString("</ul>")
	case Verbatim:
		h.element("pre", Say(string(block)))
	case Commands:
		h.block(Paragraph(block.Lead))
		if block.Lines != nil {
			h.block(Verbatim(strings.Join(block.Lines, "\n")))
		}
	case Figure:
		h.WriteString(string(block))
	case Scoped:
		h.open("div", "data-scope", block.Scope)
		h.block(block.Block)
		h.WriteString("</div>")
	case *Table:
		h.table(block.filled(true))
	}
	h.WriteByte('\n')
}

// line gives neighbouring spans with the same link one anchor.
func (h *htmlWriter) line(line Line) {
	for i, span := range line {
		if span.Link != "" && (i == 0 || line[i-1].Link != span.Link) {
			h.open("a", "href", span.Link, "title", span.Hint)
		}
		switch span.Style {
		case "":
			h.WriteString(Escape(span.Text))
		case Strong, Code:
			h.element(string(span.Style), Say(span.Text))
		default:
			h.element("span", Say(span.Text), "class", string(span.Style))
		}
		if span.Link != "" && (i == len(line)-1 || line[i+1].Link != span.Link) {
			h.WriteString("</a>")
		}
	}
}

var kindClasses = map[Kind]string{Figures: "figures", Plots: "plots"}

// breakable lets a head such as "draft+filter" take two lines.
var breakable = strings.NewReplacer("+", "<wbr>+", "/", "/<wbr>")

func (h *htmlWriter) table(table *Table) {
	h.open("div", "class", "scroll", "role", "group", "aria-label", h.label)
	h.WriteString("<table><thead><tr>")
	for _, column := range table.Columns {
		h.open("th", "scope", "col", "class", kindClasses[column.Kind])
		h.WriteString(breakable.Replace(Escape(column.Title)))
		if column.Detail != "" {
			h.WriteString(`<span class="detail">` + breakable.Replace(Escape(column.Detail)) + "</span>")
		}
		h.WriteString("</th>")
	}
	h.WriteString("</tr></thead><tbody>\n")
	for _, row := range table.Rows {
		h.row(table.Columns, row)
	}
	h.WriteString("</tbody></table></div>")
}

func (h *htmlWriter) row(columns []Column, row Row) {
	if row.Cells == nil {
		h.open("tr", "class", "group", "data-scope", row.Scope)
		h.element("th", Say(row.Title), "colspan", Say(len(columns)).String())
		h.WriteString("</tr>\n")
		return
	}
	class := ""
	switch {
	case row.Total:
		class = "total"
	case row.Detail:
		class = "details"
	}
	h.open("tr", "class", class, "data-scope", row.Scope)
	for i, cell := range row.Cells {
		tag, scope := "td", ""
		if i == 0 {
			tag, scope = "th", "row"
		}
		h.open(tag, "scope", scope, "class", strings.TrimSpace(kindClasses[columns[i].Kind]+" "+cell.Class))
		h.WriteString(string(cell.Plot))
		h.line(cell.spaced(columns[i].Kind))
		h.WriteString("</" + tag + ">")
	}
	h.WriteString("</tr>\n")
}
