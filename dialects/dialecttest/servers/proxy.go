package servers

import (
	"bytes"
	"context"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	chunkSize = 64 << 10
	// chunksInFlight is enough that a delay does not limit throughput.
	chunksInFlight = 4096
)

// Proxy forwards a loopback port to another, as a slow or faulty network would.
type Proxy struct {
	Port int

	upstream  atomic.Int64
	listener  net.Listener
	roundTrip atomic.Int64
	// silentFrom is the count of round trips from which nothing passes.
	silentFrom atomic.Int64
	turns      atomic.Int64
	goroutines sync.WaitGroup

	mu sync.Mutex
	// epoch lasts until the next Drop.
	epoch    context.Context
	endEpoch context.CancelFunc
}

// StartProxy listens on a free port and forwards to the given one.
func StartProxy(upstream int) (*Proxy, error) {
	listener, err := net.Listen("tcp", Address(0))
	if err != nil {
		return nil, err
	}
	p := &Proxy{Port: listener.Addr().(*net.TCPAddr).Port, listener: listener}
	p.SetUpstream(upstream)
	p.SetSilent(false)
	p.epoch, p.endEpoch = context.WithCancel(context.Background())
	p.goroutines.Go(p.accept)
	return p, nil
}

// NewProxy is StartProxy for the length of one test.
func NewProxy(tb testing.TB, upstream int) *Proxy {
	tb.Helper()
	p, err := StartProxy(upstream)
	Require(tb, err)
	tb.Cleanup(p.Close)
	return p
}

// SetDelay adds to every round trip, half in each direction.
func (p *Proxy) SetDelay(roundTrip time.Duration) {
	p.roundTrip.Store(int64(roundTrip))
}

// SetSilent makes the proxy accept connections and swallow what either side sends.
func (p *Proxy) SetSilent(silent bool) {
	if silent {
		p.silentFrom.Store(0)
	} else {
		p.silentFrom.Store(math.MaxInt64)
	}
}

// SilenceAfter lets a number of further round trips through, and then is silent.
func (p *Proxy) SilenceAfter(roundTrips int) {
	p.silentFrom.Store(int64(p.RoundTrips() + roundTrips + 1))
}

// SetUpstream forwards new connections to another port.
func (p *Proxy) SetUpstream(port int) {
	p.upstream.Store(int64(port))
}

// RoundTrips counts the times that a client spoke first or spoke after an answer.
func (p *Proxy) RoundTrips() int {
	return int(p.turns.Load())
}

// Drop closes the present connections. New ones are still accepted.
func (p *Proxy) Drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endEpoch()
	p.epoch, p.endEpoch = context.WithCancel(context.Background())
}

// Close drops the connections and stops listening.
func (p *Proxy) Close() {
	p.mu.Lock()
	p.endEpoch()
	p.mu.Unlock()
	_ = p.listener.Close()
	p.goroutines.Wait()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.mu.Lock()
		epoch := p.epoch
		p.mu.Unlock()
		p.goroutines.Go(func() { p.serve(epoch, client) })
	}
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", Address(int(p.upstream.Load())))
	if err != nil {
		return
	}
	defer server.Close()

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var asking atomic.Bool
	p.relay(client, server, hangUp, func() {
		if !asking.Swap(true) {
			p.turns.Add(1)
		}
	})
	p.relay(server, client, hangUp, func() { asking.Store(false) })
	<-ctx.Done()
}

type chunk struct {
	data []byte
	due  time.Time
}

// relay copies one direction in the background, calling heard for each chunk and done at the end.
func (p *Proxy) relay(from, to net.Conn, done, heard func()) {
	chunks := make(chan chunk, chunksInFlight)
	p.goroutines.Go(func() {
		defer close(chunks)
		buffer := make([]byte, chunkSize)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			heard()
			if p.turns.Load() < p.silentFrom.Load() {
				chunks <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(p.roundTrip.Load() / 2))}
			}
		}
	})
	p.goroutines.Go(func() {
		defer done()
		for c := range chunks {
			time.Sleep(time.Until(c.due))
			if _, err := to.Write(c.data); err != nil {
				done()
			}
		}
	})
}
