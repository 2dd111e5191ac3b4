package shell

// Judge parses r.Line and judges it.
func Judge(r Run) []Check { return Parse(r.Line).Judge(r) }

// Committed parses r.Line and returns its commit.
func Committed(r Run) (Commit, bool) { return Parse(r.Line).Committed(r) }

// Planned parses a line, if it could hold a check, and returns its checks.
func Planned(line, dir, root string) []Check {
	if !Mentions(line) {
		return nil
	}
	return Parse(line).Planned(dir, root)
}

// ReadOnly parses a line and reports whether it changes nothing.
func ReadOnly(line string) bool { return Parse(line).ReadOnly() }

// Prepares parses a line and reports whether it may have set something up.
func Prepares(line string) bool { return Parse(line).Prepares() }
