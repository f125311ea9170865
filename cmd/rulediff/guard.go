package main

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"rulediff/internal/guard"
	"rulediff/internal/guard/proxy"
	"rulediff/internal/llm"
)

const (
	defaultListen = "127.0.0.1:11435"
	guardGrace    = 30 * time.Second
)

func guardVerb() *cli.Command {
	return &cli.Command{
		Name:  "guard",
		Usage: "serve the guard as a proxy in front of a model server",
		Description: "Example:\n  rulediff guard --guard both --rule my-rule.txt\n" +
			"  OLLAMA_HOST=" + defaultListen + " ollama run qwen3:30b",
		Flags: []cli.Flag{
			textFlag("listen", "the `ADDRESS` or port to serve on (default: "+defaultListen+")"),
			listFlag("host", "the model server's `URL` (default: OLLAMA_HOST, then Ollama's own)"),
			listFlag("guard", "the `MODE`: filter, flag, route, both, both-flag, agree or all, optionally with settings, as in filter=price,url or agree=0.6 (default: both)"),
			listFlag("rule", "append this `RULE`, a file or a built-in name, to the system prompt"),
			textFlag("max-request-mb", fmt.Sprintf("refuse a request over `N` MiB (default: %d)", proxy.DefaultMaxRequestBytes>>20)),
		},
		Action: serveGuard,
	}
}

func serveGuard(c *cli.Context) error {
	if err := wantArguments(c, 0, 0); err != nil {
		return err
	}
	options, err := guardOptions(c)
	if err != nil {
		return usageError{err}
	}
	address, err := listenAddress(c.String("listen"))
	if err != nil {
		return err
	}
	ctx, release := untilSignal(c.Context)
	defer release()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	outliveReaders()
	log := proxy.NewBacklog(c.App.ErrWriter)
	defer log.Close()
	options.Log = log
	say(log, "Guarding %s with %s at http://%s", options.Upstream, options.Guard, listener.Addr())
	if a, weighs := options.Guard.Agreement(); weighs {
		say(log, "An answer from memory takes up to %d more samples, and is stopped at a confidence under %g. At temperature 0 it takes none, and only log-probabilities count.", a.Samples, a.Threshold)
		if why := a.Idle(); why != "" {
			say(log, "warning: %s", why)
		}
	}
	if local, ok := listener.Addr().(*net.TCPAddr); ok && !local.IP.IsLoopback() {
		options.Exposed = true
		say(log, "warning: whoever can reach this address can use the model server, with your key if one is set")
	}
	return proxy.Serve(ctx, listener, proxy.New(options), guardGrace, log)
}

func guardOptions(c *cli.Context) (proxy.Options, error) {
	var options proxy.Options
	// `run` lets these repeat, so a second value must not be dropped in silence.
	given := map[string]string{}
	for _, name := range []string{"host", "guard", "rule"} {
		for i, value := range c.StringSlice(name) {
			if i > 0 || value == "" {
				return options, fmt.Errorf("guard takes one --%s, with a value", name)
			}
			given[name] = value
		}
	}
	host, err := llm.ParseHost("ollama", given["host"])
	if err != nil {
		return options, err
	}
	options.Upstream, options.Authorize = host.URL(), host.Authorize
	if options.Guard, err = guard.New(cmp.Or(given["guard"], "both")); err != nil {
		return options, err
	}
	if spec := given["rule"]; spec != "" {
		rule, err := fileReader(c).LoadRule(spec)
		if err != nil {
			return options, err
		}
		options.Rule = rule.Text
	}
	const mostMiB = 1 << 20
	limit, err := parseCount("--max-request-mb", c.String("max-request-mb"))
	options.MaxRequestBytes = int64(min(limit, mostMiB)) << 20
	return options, err
}

// listenAddress keeps a bare port on loopback. Every interface is 0.0.0.0.
func listenAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(cmp.Or(text, defaultListen))
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", usagef("--listen %q is not an address; write it like %s", text, defaultListen)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}
