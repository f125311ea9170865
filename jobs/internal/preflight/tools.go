package preflight

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
)

// someTools are those of the first fixture that offers any, or nil.
func someTools(d *definition.Definition) json.RawMessage {
	if i := slices.IndexFunc(d.Fixtures, func(f fixtures.Fixture) bool { return len(f.Tools) > 0 }); i >= 0 {
		return prompt.Tools(&d.Fixtures[i])
	}
	return nil
}

// toolsReach fails if the server refuses tools, or shows that the model never sees them.
// Ollama tells the latter among a model's capabilities.
func toolsReach(ctx context.Context, api string, server llm.Server, model store.Model, tools json.RawMessage) error {
	without := ask.Probe(api, model, "")
	with := without
	with.Tools = tools
	_, err := retry.Briefly(ctx, func() (llm.Reply, error) { return server.Ask(ctx, with) })
	if err != nil && !errors.Is(err, llm.ErrFiltered) {
		return err
	}
	if api != llm.OpenAI {
		return nil
	}
	plain, _ := server.Render(ctx, without) // "" where the server cannot show it
	if offered, _ := server.Render(ctx, with); plain != "" && plain == offered {
		return feedback.Refusef("the tools do not reach %s on %s: its chat template leaves them out; "+
			"start the server with a template that has tools, or test another model", model.Name, server.URL())
	}
	return nil
}
