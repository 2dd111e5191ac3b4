package memory

// Reports says that a memory is an account of work which a rule copied down,
// such as a commit's message, rather than something that anybody settled.
func (m Memory) Reports() bool { return m.Kind == Fact && m.Source == ByRule }
