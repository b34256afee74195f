package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// A target bounds a measure of every job that its pattern matches as a whole.
type target struct {
	name, jobs string
	measure    measure
	bound      bound
}

type measure func(all results, r *row) float64

type bound struct{ least, most float64 }

func atLeast(x float64) bound { return bound{x, math.Inf(1)} }
func atMost(x float64) bound  { return bound{math.Inf(-1), x} }

func (b bound) String() string {
	if math.IsInf(b.most, 1) {
		return fmt.Sprintf("≥ %g", b.least)
	}
	return fmt.Sprintf("≤ %g", b.most)
}

func ratio(over, under, unit string) measure {
	return func(_ results, r *row) float64 { return r.median(over, unit) / r.median(under, unit) }
}

func speedup(ours, peer string) measure { return ratio(peer, ours, seconds) }

func scaled(contender, unit string, factor float64) measure {
	return func(_ results, r *row) float64 { return r.median(contender, unit) * factor }
}

// overhead is our time above the bare transport's, as a share of a peer's.
func overhead(peer string) measure {
	return func(_ results, r *row) float64 {
		bare := r.median("bare", seconds)
		return (r.median("surecall", seconds) - bare) / (r.median(peer, seconds) - bare)
	}
}

// growth is a job's time over that of the job with another word in its name.
func growth(contender, word, other string) measure {
	return func(all results, r *row) float64 {
		return r.median(contender, seconds) / all.find(strings.Replace(r.job, word, other, 1)).median(contender, seconds)
	}
}

const (
	success  = `executor/Executor/success`
	troubled = `executor/Executor/(timeout|two-failures|open-breaker)`
	limits   = `policies/(RateLimit|ConcurrencyLimit|Hedge)/serial`
	typed    = `parse/Parse/.*`
)

var targets = []target{
	{"`Run`: times as fast as failsafe-go", success, speedup("surecall-run", "failsafe-go"), atLeast(5)},
	{"`Run`: times as fast as failsafe-go with a context", success, speedup("surecall-run", "failsafe-go-context"), atLeast(5)},
	{"`Run` in a program that links `llm`: times as fast as failsafe-go", `llm/RunBesideModels/success`, speedup("surecall-run", "failsafe-go"), atLeast(5)},
	{"`Run`: times as fast as backoff + gobreaker", success, speedup("surecall-run", "backoff-gobreaker"), atLeast(2)},
	{"`Run`: allocations", success, scaled("surecall-run", allocs, 1), atMost(0)},
	{"`Do`: time over go-resiliency's", success, ratio("surecall-do", "go-resiliency", seconds), atMost(1.5)},
	{"`Do`: allocations", success, scaled("surecall-do", allocs, 1), atMost(0)},
	{"`Do`: calls on two cores over calls on one", success, growth("surecall-do", "success", "success-parallel"), atLeast(1.8)},
	{"`Run` with a timeout, failures or an open breaker: times as fast as failsafe-go", troubled, speedup("surecall-run", "failsafe-go"), atLeast(2)},
	{"limits and hedging: times as fast as failsafe-go", limits, speedup("surecall-run", "failsafe-go"), atLeast(2)},
	{"a shared breaker: time over a local one's", `policies/SharedBreaker/serial`, ratio("surecall-do", "surecall-do-unshared", seconds), atMost(1.5)},
	{"an idempotent replay: µs", `idempotency/Replay/small`, scaled("surecall", seconds, 1e6), atMost(1)},
	{"transport: overhead over failsafe-go's", `transport/Transport/.*`, overhead("failsafe-go"), atMost(0.5)},
	{"transport: overhead over retryablehttp's", `transport/Transport/.*`, overhead("retryablehttp"), atMost(0.5)},
	{"JSON Schema, draft 7: time over the engine's", `schema/Schema/draft7-.*`, ratio("surecall", "gojsonschema", seconds), atMost(1.15)},
	{"JSON Schema, 2020-12: time over the engine's", `schema/Schema/draft2020-.*`, ratio("surecall", "santhosh", seconds), atMost(1.15)},
	{"clean text: times as fast as encoding/json", typed, speedup("surecall", "encoding-json"), atLeast(4)},
	{"faulty text: times as fast as encoding/json on clean text", typed, speedup("surecall-faulty", "encoding-json"), atLeast(2)},
	{"parser: memory over encoding/json's", typed, ratio("surecall", "encoding-json", bytes), atMost(2)},
	{"hostile text: time for 10 MB over time for 1 MB", `parse/Hostile/.*10MB`, growth("surecall", "10MB", "1MB"), atMost(13)},
	{"a model call: time over a hand-written one's", `llm/Call/.*`, ratio("surecall", "net-http", seconds), atMost(1.2)},
	{"streaming 20 KB in 16-byte chunks: ms", `llm/Stream/.*-20KB`, scaled("surecall", seconds, 1e3), atMost(20)},
	{"replaying 1,000 cases: s", `eval/Replay/1000-cases`, scaled("surecall", seconds, 1), atMost(2)},
	{"replaying 10,000 cases: time over that for 1,000", `eval/Replay/10000-cases`, growth("surecall", "10000", "1000"), atMost(13)},
}

// verdicts prints each target whose jobs were run, and the jobs that miss it.
func (all results) verdicts() string {
	text := "### Targets\n\n| measure | target | measured | missed by |\n|---|---|---|---|\n"
	for _, t := range targets {
		jobs := regexp.MustCompile("^(" + t.jobs + ")$")
		least, most := math.Inf(1), math.Inf(-1)
		var misses []string
		for _, r := range all {
			if !jobs.MatchString(r.job) {
				continue
			}
			x := t.measure(all, r)
			least, most = min(least, x), max(most, x)
			if met := t.bound.least <= x && x <= t.bound.most; !met {
				_, name := r.split()
				misses = append(misses, fmt.Sprintf("%s (%.3g)", name, x))
			}
		}
		if least > most {
			continue
		}
		measured := fmt.Sprintf("%.3g", least)
		if most > least {
			measured += fmt.Sprintf(" to %.3g", most)
		}
		text += line([]string{t.name, t.bound.String(), measured, strings.Join(misses, ", ")})
	}
	return text
}
