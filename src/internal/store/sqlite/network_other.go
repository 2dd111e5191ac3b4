//go:build !linux && !darwin && !windows

package sqlite

// OnNetwork cannot tell on this system, and takes every folder to be local.
func OnNetwork(string) bool { return false }
