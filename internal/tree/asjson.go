package tree

import (
	"bytes"
	"encoding/json"
)

// AsJSON writes the node as compact JSON, with its keys in the order written.
func (n *Node) AsJSON() json.RawMessage {
	var out bytes.Buffer
	n.writeJSON(&out)
	return out.Bytes()
}

func (n *Node) writeJSON(out *bytes.Buffer) {
	switch {
	case n.Kind == Null:
		out.WriteString("null")
	case n.Kind == List:
		out.WriteByte('[')
		for i, item := range n.Items {
			if i > 0 {
				out.WriteByte(',')
			}
			item.writeJSON(out)
		}
		out.WriteByte(']')
	case n.Kind == Map:
		out.WriteByte('{')
		for i, field := range n.Fields {
			if i > 0 {
				out.WriteByte(',')
			}
			writeString(out, field.Key)
			out.WriteByte(':')
			field.Value.writeJSON(out)
		}
		out.WriteByte('}')
	case (n.Literal || n.JSON == n.Text) && json.Valid([]byte(n.Text)):
		out.WriteString(n.Text)
	default:
		writeString(out, n.Text)
	}
}

func writeString(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail to encode
	out.Truncate(out.Len() - 1)
}
