package main

import (
	"errors"
	"io"
	"math"
	"path"
	"regexp"
	"slices"

	"golang.org/x/perf/benchfmt"
)

// results holds a row for each job, in the order of the input.
type results []*row

// A row is one job, such as "executor/Executor/success", and its contenders,
// which are the last elements of the benchmarks' names.
type row struct {
	job        string
	contenders []string
	samples    map[series][]float64
}

type series struct{ contender, unit string }

const (
	seconds = "sec/op"
	bytes   = "B/op"
	allocs  = "allocs/op"
)

var cores = regexp.MustCompile(`-\d+$`)

func read(in io.Reader) (results, error) {
	var all results
	reader := benchfmt.NewReader(in, "input")
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name := path.Base(result.GetConfig("pkg")) + "/" + cores.ReplaceAllString(result.Name.String(), "")
		r, contender := all.find(path.Dir(name)), path.Base(name)
		if r == nil {
			r = &row{job: path.Dir(name), samples: map[series][]float64{}}
			all = append(all, r)
		}
		if !slices.Contains(r.contenders, contender) {
			r.contenders = append(r.contenders, contender)
		}
		for _, v := range result.Values {
			s := series{contender, v.Unit}
			r.samples[s] = append(r.samples[s], v.Value)
		}
	}
	if reader.Err() == nil && len(all) == 0 {
		return nil, errors.New("the input holds no benchmark result")
	}
	return all, reader.Err()
}

func (all results) find(job string) *row {
	for _, r := range all {
		if r.job == job {
			return r
		}
	}
	return nil
}

// median is NaN for what was not measured, so that no target is met by it.
func (r *row) median(contender, unit string) float64 {
	if r == nil || len(r.samples[series{contender, unit}]) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(r.samples[series{contender, unit}]))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
