package soak_test

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"time"
)

// A quote is what the servers sell.
type quote struct {
	ID        int
	Quantity  int  // valid if positive
	Total     int  // true if it is totalOf(ID)
	Rush      bool // fails a check
	Estimated bool // the operation flags it
	Mirror    bool // the fallback's server sent it
}

func totalOf(id int) int { return 7*id + 3 }

type fault string

const (
	none        fault = "none"
	reset       fault = "reset"
	stall       fault = "stall before the headers"
	stallBody   fault = "stall in the body"
	truncated   fault = "body shorter than its length"
	cutJSON     fault = "whole body of cut JSON"
	slowDown    fault = "429"
	goAway      fault = "429 with a long delay"
	unavailable fault = "503"
	forbidden   fault = "403"
	invalid     fault = "invalid value"
	wrong       fault = "valid but wrong value"
)

// odds are per thousand requests.
var odds = []struct {
	fault fault
	odds  int
}{
	{reset, 10}, {stall, 2}, {stallBody, 2}, {truncated, 10}, {cutJSON, 10}, {slowDown, 20},
	{goAway, 5}, {unavailable, 30}, {forbidden, 5}, {invalid, 20}, {wrong, 10},
}

// A server misbehaves at random, and always for some IDs: chance alone would
// not outlast the hedges and retries, to reach the timeouts and breakers.
type server struct {
	*httptest.Server
	period   int // IDs from one outage to the next of its kind; 0 on the mirror, which has none
	seed     uint64
	tally    *tally
	requests atomic.Uint64
	open     atomic.Int64 // connections
}

func startServer(seed uint64, period int, tally *tally) *server {
	s := &server{period: period, seed: seed, tally: tally}
	s.Server = httptest.NewUnstartedServer(s)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			s.open.Add(1)
		case http.StateClosed, http.StateHijacked:
			s.open.Add(-1)
		}
	}
	s.Start()
	return s
}

func (s *server) choose(id int, random *rand.Rand) fault {
	switch n := id % 1000; {
	case n == 10:
		return stallBody // on both servers, so that only the total timeout ends it
	case s.period == 0:
	case n == 20:
		return stall
	case n == 30:
		return stallBody
	case id%s.period/100 == 4:
		return unavailable // opens the transport's breaker
	case (id+s.period/2)%s.period/100 == 4:
		return invalid // opens the executor's
	}
	roll := random.IntN(1000)
	for _, o := range odds {
		if roll -= o.odds; roll < 0 {
			return o.fault
		}
	}
	return none
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	random := rand.New(rand.NewPCG(s.seed, s.requests.Add(1)))
	sent, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client gave up
	}
	id, _ := strconv.Atoi(r.URL.Query().Get("id"))
	if string(sent) != orderFor(id) {
		s.tally.violation("the server got the body %q for ID %d", sent, id)
	}
	if serial, err := strconv.Atoi(r.Header.Get(serialHeader)); err == nil && s.tally.seenBefore(serial) {
		s.tally.violation("a POST with no key was sent twice")
	}

	q := quote{ID: id, Quantity: 1, Total: totalOf(id), Rush: random.IntN(20) == 0, Estimated: random.IntN(20) == 0, Mirror: s.period == 0}
	f := s.choose(id, random)
	s.tally.add(string(f))
	switch f {
	case invalid:
		q.Quantity = -1
	case wrong:
		q.Total++
	}
	body, _ := json.Marshal(q)
	switch f {
	case reset:
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			conn.(*net.TCPConn).SetLinger(0) //nolint:errcheck // it closes either way
			conn.Close()
		}
	case stall:
		s.hang(r)
	case stallBody, truncated:
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body[:len(body)/2])
		if w.(http.Flusher).Flush(); f == stallBody {
			s.hang(r)
		}
	case cutJSON:
		_, _ = w.Write(body[:len(body)-1])
	case slowDown, goAway:
		w.Header().Set("Retry-After-Ms", map[fault]string{slowDown: "3", goAway: "3600000"}[f])
		http.Error(w, `{"error":{"code":"rate_limit_exceeded"}}`, http.StatusTooManyRequests)
	case unavailable:
		http.Error(w, "try later", http.StatusServiceUnavailable)
	case forbidden:
		http.Error(w, "no", http.StatusForbidden)
	default:
		_, _ = w.Write(body)
	}
}

// hang waits for the client to hang up, which every timeout is there to make it do.
func (s *server) hang(r *http.Request) {
	select {
	case <-r.Context().Done():
	case <-time.After(patience):
		s.tally.violation("a client waited %v for a stalled response", patience)
	}
}
