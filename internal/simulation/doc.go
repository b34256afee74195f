// Package simulation holds tests that run the executor against a modelled
// service, in fake time and from a fixed seed. They check the figures in
// docs/performance.md.
package simulation
