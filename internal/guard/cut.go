package guard

import (
	"strings"

	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/thinking"
)

// A cutReply is a Reply in its parts. Its Thinking and CallsTool take in what
// the model wrote as text, so it makes no difference how a server sends them.
type cutReply struct {
	Reply
	said                         string // the text after any thinking
	working, label, answer, call string // said, in order
}

// cut is how every step reads a reply, and each of its samples.
func cut(tools chat.Tools, reply Reply) cutReply {
	said, thought := thinking.Split(reply.Text)
	prose, call := tools.CutCall(said)
	working, label, answer := tools.CutAnswer(prose)
	reply.Thinking = strings.TrimSpace(reply.Thinking + "\n" + thought)
	reply.CallsTool = reply.CallsTool || call != ""
	return cutReply{reply, said, working, label, answer, call}
}
