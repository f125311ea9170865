package plan

import (
	"slices"

	"rulediff/internal/llm"
)

// A Server is one of a sweep's hosts, with what the preflight found of it.
type Server struct {
	llm.Server
	Absence error         // why it missed the preflight
	Lacks   map[int]error // why it failed the preflight of stored models
}

// IsLate reports whether the preflight of the server is still to come.
func (s *Server) IsLate() bool { return s.Absence != nil }

// connect prepares the hosts without touching the network.
func (p *Plan) connect() ([]*Server, error) {
	addresses := p.Given.Hosts
	if len(addresses) == 0 {
		for _, stored := range p.Hosts {
			addresses = append(addresses, stored.URL)
		}
	}
	if len(addresses) == 0 {
		addresses = []string{""}
	}
	var hosts []*Server
	for _, address := range addresses {
		server, err := llm.Connect(p.API, address, llm.Config{Timeout: p.CallTimeout(), Concurrency: p.Concurrency})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hosts, func(h *Server) bool { return h.URL() == server.URL() }) {
			hosts = append(hosts, &Server{Server: server, Lacks: map[int]error{}})
		}
	}
	return hosts, nil
}

// ServersFor lists the hosts that have passed the preflight of a model so far.
func (p *Plan) ServersFor(model int) []*Server {
	return slices.DeleteFunc(slices.Clone(p.Servers), func(h *Server) bool { return h.IsLate() || h.Lacks[model] != nil })
}
