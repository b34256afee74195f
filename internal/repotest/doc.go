// Package repotest holds the tests of rules that span the whole repository.
package repotest
