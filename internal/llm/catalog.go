package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A listing is an entry of /v1/models, with what each server adds to it.
type listing struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`          // decision servers
	Aliases     []string `json:"aliases"`       // llama.cpp
	Root        string   `json:"root"`          // vLLM
	MaxModelLen int      `json:"max_model_len"` // vLLM
	Meta        struct {
		Vocabulary int64 `json:"n_vocab"`
		Embedding  int64 `json:"n_embd"`
		Parameters int64 `json:"n_params"`
		Size       int64 `json:"size"`
	} `json:"meta"` // llama.cpp
}

func (l listing) fromLlamaCpp() bool { return l.Meta.Size > 0 }

const routerRole = "router"

// props is llama.cpp's /props.
type props struct {
	Role         string `json:"role"`
	ChatTemplate string `json:"chat_template"`
	ModelPath    string `json:"model_path"`
	Defaults     struct {
		Window int            `json:"n_ctx"`
		Params map[string]any `json:"params"`
	} `json:"default_generation_settings"`
}

func (o openAI) listings(ctx context.Context) ([]listing, error) {
	var list struct{ Data, Models []listing }
	if err := o.lookUp(ctx, o.host.prefix+"/models", "", nil, &list); err != nil {
		return nil, err
	}
	if len(list.Data) == 0 {
		list.Data = list.Models
	}
	for i, entry := range list.Data {
		list.Data[i].ID = cmp.Or(entry.ID, entry.Name)
	}
	slices.SortFunc(list.Data, func(a, b listing) int { return cmp.Compare(a.ID, b.ID) })
	return list.Data, nil
}

func ids(listings []listing) []string {
	var ids []string
	for _, entry := range listings {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (o openAI) Models(ctx context.Context) ([]string, error) {
	listings, err := o.listings(ctx)
	return ids(listings), err
}

// unoffered is absent for the endpoints outside /v1, which gateways turn away
// in all manner of ways.
func (o openAI) unoffered(err error) bool {
	status := StatusOf(err)
	return status != 0 && status < http.StatusInternalServerError && status != http.StatusTooManyRequests || absent(err)
}

func (o openAI) Version(ctx context.Context) (string, error) {
	if _, err := o.listings(ctx); err != nil && !absent(err) {
		return "", err
	}
	for _, path := range []string{"/props", "/version", "/api/version"} { // llama.cpp, vLLM, Ollama
		var resp struct {
			BuildInfo string `json:"build_info"`
			Version   string `json:"version"`
		}
		if err := o.lookUp(ctx, path, "", nil, &resp); err != nil && !o.unoffered(err) {
			return "", err
		}
		if version := cmp.Or(resp.BuildInfo, resp.Version); version != "" {
			o.isOllama.Store(path == "/api/version")
			return version, nil
		}
	}
	return "", nil
}

var (
	thinkingTemplate = regexp.MustCompile(`<think>|enable_thinking|reasoning_effort`)
	thinkingName     = regexp.MustCompile(`(?i)qwen3|qwq|deepseek-r1|gpt-oss|magistral|think|reason`)
)

// Describe insists on a listed name, since llama.cpp answers to any.
func (o openAI) Describe(ctx context.Context, name string) (Info, error) {
	listings, err := o.listings(ctx)
	if err != nil {
		return Info{}, err
	}
	entry, ok := findListing(listings, name)
	if !ok {
		return Info{}, o.noModel(name, ids(listings))
	}
	var p props
	err = o.lookUp(ctx, "/props", "", nil, &p)
	// llama.cpp lists its model without a key, so a wrong one first shows here.
	wrongKey := entry.fromLlamaCpp() && StatusOf(err) == http.StatusUnauthorized
	if wrongKey || err != nil && !o.unoffered(err) {
		return Info{}, err
	}
	digest := entry.identity(p.ModelPath)
	if p.Role == routerRole {
		if p, err = o.routedProps(ctx, entry.ID); err != nil {
			return Info{}, err
		}
		digest = fileIdentity(p.ModelPath)
	} else if len(listings) > 1 { // /props may speak of another model
		p, digest = props{}, entry.identity("")
	}
	info := Info{
		Name: entry.ID, Digest: digest, Parameters: map[string]any{}, Indirect: o.isOllama.Load(),
		ContextLength: cmp.Or(p.Defaults.Window, entry.MaxModelLen),
		Thinks:        thinkingTemplate.MatchString(p.ChatTemplate) || p.ChatTemplate == "" && thinkingName.MatchString(entry.ID+" "+entry.Root),
	}
	for key, value := range p.Defaults.Params {
		if _, isNumber := value.(float64); isNumber && options[key].openAI != nil {
			info.Parameters[key] = value
		}
	}
	return info, nil
}

// routedProps asks llama.cpp's router about one model. That loads the model, so
// later questions, which come during a sweep, are only put while it is loaded.
func (o openAI) routedProps(ctx context.Context, model string) (p props, err error) {
	path := "/props?model=" + url.QueryEscape(model)
	if _, again := o.described.Load(model); again {
		err = o.lookUp(ctx, path+"&autoload=false", "", nil, &p)
	} else {
		ctx, w := o.watch(ctx, model)
		err = o.exchange(ctx, path, "", nil, &p)
		w.end(err)
	}
	if err != nil && !o.unoffered(err) {
		return props{}, err
	}
	o.described.Store(model, true)
	if p.Role == routerRole {
		return props{}, nil
	}
	return p, nil
}

// findListing takes an id, else an alias or a file's name that fits one entry alone.
func findListing(listings []listing, name string) (listing, bool) {
	var fits []listing
	for _, entry := range listings {
		if entry.ID == name {
			return entry, true
		}
		file := baseName(entry.ID)
		if slices.Contains(entry.Aliases, name) || entry.ID == name+":latest" || file == name+".gguf" || file == name && strings.HasSuffix(file, ".gguf") {
			fits = append(fits, entry)
		}
	}
	if len(fits) != 1 {
		return listing{}, false
	}
	return fits[0], true
}

// identity stands in for a digest. It leaves out folders, which differ between
// hosts that serve the same weights.
func (l listing) identity(modelPath string) string {
	source := baseName(cmp.Or(modelPath, l.Root))
	if source == "" && !l.fromLlamaCpp() {
		return ""
	}
	m := l.Meta
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %d %d", source, m.Vocabulary, m.Embedding, m.Parameters, m.Size))
	return fmt.Sprintf("meta-%x", sum[:12])
}

// fileIdentity is for a router, which lists a model's shape only while it is loaded.
func fileIdentity(modelPath string) string {
	if modelPath == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(baseName(modelPath)))
	return fmt.Sprintf("file-%x", sum[:12])
}

// SameWeights compares two digests. It trusts a server that shows none, and
// cannot set a router's digest against another kind.
func SameWeights(a, b string) bool {
	return a == b || a == "" || b == "" || strings.HasPrefix(a, "file-") != strings.HasPrefix(b, "file-")
}

// baseName handles the paths of any system, as the server's need not be ours.
func baseName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
