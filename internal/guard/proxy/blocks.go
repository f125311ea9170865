package proxy

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// In /v1/messages and /v1/responses, a reply is a list of blocks: thinking, text
// and calls. A stream opens each block, adds to it and closes it.

// A block is one entry of that list, or a part of one.
type block struct {
	Type, Text, Thinking string
	Content, Summary     blocks
}

// blocks is empty where the field is no list, as in a tool's result.
type blocks []block

func (list *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return nil
	}
	return json.Unmarshal(data, (*[]block)(list))
}

func (b *block) isThinking() bool {
	return b.Type == "reasoning" || strings.HasSuffix(b.Type, "thinking")
}

// isWritten reports whether the block holds what the model wrote for people.
func (b *block) isWritten() bool { return b.Type == "text" || b.Type == "message" || b.isThinking() }

// serverTools are the blocks of tools that the server runs within one response.
var serverTools = strings.Fields("server_tool_use mcp_tool_use web_search_call file_search_call code_interpreter_call mcp_call")

func (p *piece) addBlocks(list ...block) {
	for _, b := range list {
		text := b.Text + b.Thinking
		for _, part := range slices.Concat(b.Summary, b.Content) {
			text += part.Text
		}
		switch {
		case b.isThinking():
			p.thinking += text
		case b.isWritten():
			p.text += text
		case slices.Contains(serverTools, b.Type):
			p.searched = true
		case b.Type == "tool_use" || strings.HasSuffix(b.Type, "_call"):
			p.callsTool = true
		}
	}
}

// withFirst returns a list of blocks with first, if any, in the place of the written ones.
func withFirst(list json.RawMessage, first fields) []json.RawMessage {
	kept := []json.RawMessage{}
	if first != nil {
		kept = append(kept, encode(first))
	}
	return append(kept, slices.DeleteFunc(arrayOf(list), isWritten)...)
}

func isWritten(data json.RawMessage) bool {
	var b block
	return json.Unmarshal(data, &b) == nil && b.isWritten()
}

var writtenEvent = regexp.MustCompile(`^"response\.(?:output_text|content_part|reasoning)`)

// rewriteEvents drops the events of the written blocks, puts fresh ones for block 0
// in the place of the first, and renumbers the others. An event names its block
// under indexKey, and the one that opens it holds it under blockKey.
func rewriteEvents(frames []frame, indexKey, blockKey string, fresh []frame, isEnd func(object) bool) []frame {
	var kept []frame
	places, next := map[string]int{}, min(len(fresh), 1) // of the blocks that stay
	for _, f := range frames {
		event := objectOf(f.data)
		index, opened := string(event[indexKey]), event[blockKey]
		if index != "" || event["delta"] != nil || isEnd(event) || f.failed {
			kept, fresh = append(kept, fresh...), nil
		}
		if isWritten(opened) || writtenEvent.Match(event["type"]) { // Ollama can give a text and a call one index
			continue
		}
		if _, known := places[index]; index != "" && !known && opened != nil {
			places[index] = next
			next++
		}
		if place, stays := places[index]; stays {
			event[indexKey] = json.RawMessage(strconv.Itoa(place))
			f.data = encode(event)
		} else if index != "" {
			continue
		}
		kept = append(kept, f)
	}
	return append(kept, fresh...)
}

func isStream(frames []frame) bool { return len(frames[0].before) > 0 }
