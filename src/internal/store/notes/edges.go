package notes

import "carryover/src/internal/store/sqlite"

// Edge joins two nodes, given by their rows.
type Edge struct {
	Source, Target int64
	Relation       string
	// InferredBy is the note in which a model saw the edge, or 0.
	InferredBy int64
}

func (s *Store) edges(where string, args ...any) ([]Edge, error) {
	return sqlite.All(s.db, "SELECT source, target, relation, inferred_by FROM edges WHERE "+where, args,
		func(e *Edge) []any { return []any{&e.Source, &e.Target, &e.Relation, &e.InferredBy} })
}

// EdgesFrom returns the edges that a note's text gave rise to.
func (s *Store) EdgesFrom(note int64) ([]Edge, error) {
	return s.edges("(source = ?1 AND inferred_by = 0) OR (inferred_by = ?1 AND inferred_by > 0)", note)
}

// EdgesBetween returns the edges from any of sources to any of targets.
func (s *Store) EdgesBetween(sources, targets []int64) ([]Edge, error) {
	// The + keeps SQLite from probing every pair: a node has few edges out.
	return s.edges("source IN (SELECT value FROM json_each(?)) AND +target IN (SELECT value FROM json_each(?))",
		sqlite.Array(sources), sqlite.Array(targets))
}

// AddEdges stores edges that are not there yet.
func (s *Store) AddEdges(edges []Edge) error {
	// One statement for each relation, with both ends packed into a number.
	groups := map[Edge][]int64{}
	for _, e := range edges {
		group := Edge{Relation: e.Relation, InferredBy: e.InferredBy}
		groups[group] = append(groups[group], e.Source<<32|e.Target)
	}
	for group, ends := range groups {
		err := s.db.Run("INSERT OR IGNORE INTO edges SELECT value >> 32, value & 0xffffffff, ?, ? FROM json_each(?)",
			group.Relation, group.InferredBy, sqlite.Array(ends))
		if err != nil {
			return err
		}
	}
	return nil
}

// RemoveEdge deletes one edge.
func (s *Store) RemoveEdge(e Edge) error {
	return s.db.Run("DELETE FROM edges WHERE source = ? AND target = ? AND relation = ? AND inferred_by = ?",
		e.Source, e.Target, e.Relation, e.InferredBy)
}

// Adjacent lists the other end of each edge at a node, outward edges first.
func (s *Store) Adjacent(row int64) ([]int64, error) {
	return s.db.Numbers(`SELECT group_concat(other) FROM (
		SELECT target AS other FROM edges WHERE source = ?1 UNION ALL SELECT source FROM edges WHERE target = ?1)`, row)
}

// Ends lists the source and then the target of every edge.
func (s *Store) Ends() ([]int64, error) {
	return s.db.Numbers("SELECT group_concat(source || ',' || target) FROM edges")
}

// Mentioning lists the notes whose links could change their meaning when a
// file of this name comes or goes.
func (s *Store) Mentioning(name string) ([]int64, error) {
	// Include the notes of that name: a note's link to itself has no edge to be found by.
	return s.db.Numbers(`SELECT group_concat(coalesce(nullif(inferred_by, 0), source)) FROM (
		SELECT source, inferred_by FROM nodes CROSS JOIN edges ON target = nodes.id WHERE name = ?1 AND kind != 'tag'
		UNION ALL SELECT id, 0 FROM nodes WHERE name = ?1 AND path != '')`, name)
}
