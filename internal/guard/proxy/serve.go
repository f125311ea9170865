package proxy

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"
)

// Serve answers on the listener until ctx ends, and then gives requests in
// flight the grace period to finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, grace time.Duration, faults io.Writer) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute, ErrorLog: log.New(faults, "", 0)}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		_ = server.Close() // the listener is closed already
		return fmt.Errorf("requests still in flight after %s were cut off", grace)
	}
	return nil
}

// hostAllowed keeps a web page from reaching a loopback proxy through a name of
// its own. Ollama makes the same test, but sees only the name that we send it.
func hostAllowed(name string) bool {
	name = strings.ToLower(name)
	if host, _, err := net.SplitHostPort(name); err == nil {
		name = host
	}
	if ip, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || isOwnAddress(ip)
	}
	if name == "" || name == "localhost" {
		return true
	}
	for _, suffix := range [...]string{".localhost", ".local", ".internal"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	machine, err := os.Hostname()
	return err == nil && strings.EqualFold(name, machine)
}

func isOwnAddress(ip netip.Addr) bool {
	addresses, _ := net.InterfaceAddrs() // without them, no address is known to be ours
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		own, err := netip.ParsePrefix(address.String())
		return err == nil && own.Addr() == ip
	})
}
