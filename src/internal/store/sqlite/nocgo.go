//go:build !cgo

package sqlite

// Without cgo the driver is a stub that fails at run time.
var _ = carryover_needs_cgo__install_a_C_compiler_and_set_CGO_ENABLED_1
