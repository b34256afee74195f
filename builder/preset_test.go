package builder_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/breaker"
	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
	"github.com/surecall/surecall/limit"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
)

const teamJSON = `{
  "name": "Team A",
  "retry": {"retries": 2, "backoff": {"initial": "250ms", "no_jitter": true}, "classes": {"rate_limited": {"retries": 5}}},
  "retry_budget": {},
  "timeout": "1m30s",
  "breaker": {"failure_rate": 0.5, "ignore": ["parse"]},
  "concurrency_limit": {"max": 8},
  "rate_limit": {"limit": 100, "per": "1m"},
  "hedge": {"delay": "2s"}
}`

func team() builder.Preset {
	return builder.Preset{
		Name: "Team A",
		Retry: retry.Policy{
			Retries: 2, Backoff: retry.Backoff{Initial: 250 * time.Millisecond, NoJitter: true},
			Classes: map[report.Class]retry.Rule{report.RateLimited: {Retries: 5}},
		},
		RetryBudget:      &retry.BudgetConfig{},
		Timeout:          90 * time.Second,
		Breaker:          &breaker.Config{FailureRate: 0.5, Ignore: []report.Class{report.Parse}},
		ConcurrencyLimit: &limit.ConcurrencyConfig{Max: 8},
		RateLimit:        &limit.RateConfig{Limit: 100, Per: time.Minute},
		Hedge:            &hedge.Policy{Delay: 2 * time.Second},
	}
}

func TestPresetLoadsAsPeopleWriteIt(t *testing.T) {
	for name, document := range map[string]string{
		"clean":    teamJSON,
		"windows":  "\uFEFF" + strings.ReplaceAll(teamJSON, "\n", "\r\n"),
		"spelling": strings.NewReplacer("no_jitter", "noJitter", "rate_limited", "Rate-Limited", "250ms", "250 MS", "parse", "PARSE", ": 8", `: "8"`).Replace(teamJSON),
	} {
		same(t, name, must(builder.Preset{}.Load([]byte(document))), team())
	}
}

func TestPresetSurvivesJSONAndYAML(t *testing.T) {
	for _, p := range []builder.Preset{team(), builder.InteractiveModel(), builder.BatchModel(), builder.HTTPRead()} {
		var fromJSON, fromYAML builder.Preset
		if err := json.Unmarshal(must(json.Marshal(p)), &fromJSON); err != nil {
			t.Error(err)
		}
		if err := yaml.Unmarshal(must(yaml.Marshal(p)), &fromYAML); err != nil {
			t.Error(err)
		}
		same(t, "JSON", fromJSON, p)
		same(t, "YAML", fromYAML, p)
	}
	err := yaml.Unmarshal([]byte("retry:\n  max_wait: 5\n"), new(builder.Preset))
	same(t, "YAML mistake", err != nil && strings.Contains(err.Error(), "retry.max_wait: want a duration"), true)
}

func TestPresetMistakesNameTheirPath(t *testing.T) {
	for document, want := range map[string]string{
		`{"retry": {"retrys": 2}}`:                           "retry.retrys: unknown key; the keys here are retries, backoff, classes, max_wait",
		`{"timeout": 250}`:                                   "timeout: want a duration with its unit",
		`{"timeout": "-1s"}`:                                 "timeout: it must not be negative",
		`{"timeout": "1s", "Timeout": "2s"}`:                 "Timeout: the key is given twice",
		`{"retry": {"retries": 1.5}}`:                        "retry.retries: want a whole number",
		`{"retry": {"retries": -1}}`:                         "retry.retries is -1",
		`{"retry": {"backoff": {"multiplier": "fast"}}}`:     "retry.backoff.multiplier: want a number",
		`{"retry": {"backoff": {"multiplier": 0.5}}}`:        "retry.backoff.multiplier is 0.5",
		`{"retry": {"backoff": {"no_jitter": 1}}}`:           "retry.backoff.no_jitter: want true or false",
		`{"retry": {"classes": {"parze": {}}}}`:              "retry.classes.parze is set",
		`{"retry": {"classes": {"parse": {"retries": -2}}}}`: "retry.classes.parse.retries is -2",
		`{"breaker": {"name": "It is", "failure_rate": 50}}`: "breaker.failure_rate is 50",
		`{"breaker": {"ignore": ["parse", "slow"]}}`:         `breaker.ignore[1] is "slow"`,
		`{"breaker": {"ignore": "parse"}}`:                   "breaker.ignore: want a list",
		`{"breaker": true}`:                                  "breaker: want an object",
		`{"name": 7}`:                                        "name: want a string",
		`{"rate_limit": {}}`:                                 "rate_limit.limit is 0",
		`{"hedge": {}}`:                                      "hedge.delay is 0s",
		"{\n\"timeout\": \"1s\",\n}":                         "line 3: invalid character",
		`{} {}`:                                              "line 1: invalid character",
		``:                                                   "unexpected end",
	} {
		if err := new(builder.Preset).UnmarshalJSON([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", document, err, want)
		}
	}
}

func TestDerivingLeavesTheOriginal(t *testing.T) {
	base := team()
	base.Derive("child", func(p *builder.Preset) {
		p.Retry.Classes[report.Parse] = retry.Rule{}
		p.Breaker.Ignore[0], p.Hedge.Delay, p.RateLimit.Limit, p.ConcurrencyLimit.Max, p.RetryBudget.Ratio = report.Timeout, 1, 1, 1, 1
	})
	loaded := must(base.Load([]byte(`{"hedge": null, "breaker": {"probes": 2}, "retry": {"classes": {"rate_limited": null}}}`)))
	same(t, "original", base, team())

	base.Hedge, base.Breaker.Probes, base.Retry.Classes = nil, 2, nil
	same(t, "overlay", loaded, base)
}

func TestEachExecutorGetsItsOwnBreaker(t *testing.T) {
	b := builder.New[string](fails(errBoom)).WithPreset(builder.Preset{Breaker: &breaker.Config{FailureThreshold: 1}})
	first, second := b.MustBuild(), b.MustBuild()
	var got []report.Class
	for _, exec := range []*builder.Executor[string, string]{first, first, second} {
		_, err := exec.Do(t.Context(), "")
		got = append(got, report.ClassOf(err))
	}
	same(t, "classes", got, []report.Class{report.Provider, report.CircuitOpen, report.Provider})
}

func TestUnreadableDocumentsLeaveModelBreakersClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, preset := range []builder.Preset{builder.InteractiveModel(), builder.BatchModel()} {
			for class, want := range map[report.Class]report.Class{
				report.Parse: report.Parse, report.Validation: report.Validation, report.Refusal: report.Refusal, report.Provider: report.CircuitOpen,
			} {
				exec := builder.New[string](fails(report.WithClass(errBoom, class))).WithPreset(preset).MustBuild()
				var err error
				for range 30 {
					_, err = exec.Do(t.Context(), "")
				}
				same(t, preset.Name, report.ClassOf(err), want)
			}
		}
	})
}

func TestDescriptionShowsTheChainOverThePreset(t *testing.T) {
	exec := builder.New[string](gives("ok")).Named("ask").WithTimeout(time.Second).WithPreset(team()).WithFallback("spare", hangs).MustBuild()
	var policies []string
	for _, line := range strings.Split(exec.String(), "\n") {
		policies = append(policies, strings.Fields(line)[0])
	}
	same(t, "policies", policies, []string{"ask", "retry", "hedge", "breaker", "limit", "limit", "timeout", "fallback"})
	same(t, "timeouts", strings.HasSuffix(exec.String(), "timeout        1s\n  fallback       spare, timeout 1s"), true)
}

func FuzzPresetLoad(f *testing.F) {
	f.Add(teamJSON)
	f.Fuzz(func(t *testing.T, document string) {
		if p, err := (builder.Preset{}).Load([]byte(document)); err == nil {
			same(t, "written and read again", must(builder.Preset{}.Load(must(json.Marshal(p)))), p)
			builder.New[string](hangs).WithPreset(p).MustBuild()
		}
	})
}
