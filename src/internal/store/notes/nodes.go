package notes

import "carryover/src/internal/store/sqlite"

// Kind says what a node stands for.
type Kind string

// The kinds of node in a vault's graph.
const (
	Note       Kind = "note"
	Journal    Kind = "journal"
	Tag        Kind = "tag"
	Unresolved Kind = "unresolved"
	Concept    Kind = "concept" // inferred by a model
)

// IsFile reports whether the node is a Markdown file.
func (k Kind) IsFile() bool { return k == Note || k == Journal }

// Node is a point of a graph.
type Node struct {
	// Row is its number within one snapshot; ID is stable.
	Row   int64  `json:"-"`
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
	Path  string `json:"path,omitempty"`
	// Location is the place within the file, where a Graphify graph gives one.
	Location string `json:"location,omitempty"`
	Summary  string `json:"summary,omitempty"`
	// Community numbers groups of closely linked nodes, the largest first.
	Community int `json:"community"`
	// Degree is the number of its neighbours.
	Degree int `json:"degree"`
	// Routine marks a node that is linked as a matter of form, as the journal is.
	Routine bool `json:"-"`
}

const nodeColumns = "nodes.id, nodes.key, label, kind, nodes.path, summary, community, degree, routine"

func nodeFields(n *Node) []any {
	return []any{&n.Row, &n.ID, &n.Label, &n.Kind, &n.Path, &n.Summary, &n.Community, &n.Degree, &n.Routine}
}

func (s *Store) nodes(from string, args ...any) ([]Node, error) {
	return sqlite.All(s.db, "SELECT "+nodeColumns+" FROM "+from, args, nodeFields)
}

// Nodes returns the nodes with these rows, in that order.
func (s *Store) Nodes(rows []int64) ([]Node, error) {
	return s.nodes("json_each(?) AS wanted CROSS JOIN nodes ON nodes.id = wanted.value", sqlite.Array(rows))
}

// NodeByID returns the node with that id, or none.
func (s *Store) NodeByID(id string) ([]Node, error) { return s.nodes("nodes WHERE key = ?", id) }

// Named returns the nodes with that folded name.
func (s *Store) Named(name string) ([]Node, error) {
	return s.nodes("nodes WHERE name = ? ORDER BY path", name)
}

// RowsLabelled lists the nodes whose label has part in it, in any letter case.
func (s *Store) RowsLabelled(part string) ([]int64, error) {
	return s.db.Numbers("SELECT group_concat(id) FROM nodes WHERE label GLOB ?", sqlite.Containing(part))
}

// Aliased returns the notes with that folded alias.
func (s *Store) Aliased(name string) ([]Node, error) {
	return s.nodes("aliases JOIN nodes ON nodes.id = note WHERE aliases.name = ? ORDER BY path", name)
}

// Hubs returns the best-connected nodes; all of them if limit is negative.
func (s *Store) Hubs(limit int) ([]Node, error) {
	return s.nodes("nodes ORDER BY degree DESC, label, key LIMIT ?", limit)
}

// HubsOf returns the best-connected nodes of a kind, routine ones aside.
func (s *Store) HubsOf(kind Kind, limit int) ([]Node, error) {
	return s.nodes("nodes WHERE kind = ? AND routine = 0 AND degree > 0 ORDER BY degree DESC, label LIMIT ?", kind, limit)
}

// Around returns a node's neighbours, hubs first and routine ones last; all of
// them if limit is negative.
func (s *Store) Around(row int64, limit int) ([]Node, error) {
	return s.nodes(`nodes WHERE id IN (SELECT target FROM edges WHERE source = ?1 UNION ALL SELECT source FROM edges WHERE target = ?1)
		ORDER BY routine, degree DESC, label LIMIT ?2`, row, limit)
}

// Conventions returns the first convention notes by path.
func (s *Store) Conventions(limit int) ([]Node, error) {
	return s.nodes("files CROSS JOIN nodes USING (id) WHERE convention ORDER BY files.path LIMIT ?", limit)
}

// Rows lists the routine or the other nodes of a kind.
func (s *Store) Rows(kind Kind, routine bool) ([]int64, error) {
	return s.db.Numbers("SELECT group_concat(id) FROM nodes WHERE kind = ? AND routine = ?", kind, routine)
}

// Size counts the nodes and edges.
func (s *Store) Size() (nodes, edges int, err error) {
	_, err = s.db.Get("SELECT (SELECT count(*) FROM nodes), (SELECT count(*) FROM edges)", nil, &nodes, &edges)
	return nodes, edges, err
}

// Ensure adds a node that is not a note unless it exists, and returns its row.
func (s *Store) Ensure(n Node, name, terms string) (row int64, added bool, err error) {
	found, err := s.db.Get("SELECT id FROM nodes WHERE key = ?", []any{n.ID}, &row)
	if found || err != nil {
		return row, false, err
	}
	row, err = s.insertNode(n, name)
	if err != nil {
		return 0, false, err
	}
	return row, true, s.db.Run("INSERT INTO label_terms (rowid, terms) VALUES (?, ?)", row, terms)
}

func (s *Store) insertNode(n Node, name string) (row int64, err error) {
	return s.db.Insert("INSERT INTO nodes (key, kind, name, label, path, summary, routine) VALUES (?, ?, ?, ?, ?, ?, ?)",
		n.ID, n.Kind, name, n.Label, n.Path, n.Summary, n.Routine)
}

// Tidy follows a change to the edges of these nodes. It deletes those that no
// note mentions any more, and counts the neighbours of the rest.
func (s *Store) Tidy(rows []int64) error {
	for len(rows) > 0 {
		list := sqlite.Array(rows)
		orphans, err := s.db.Numbers(`
			SELECT group_concat(id) FROM nodes WHERE id IN (SELECT value FROM json_each(?))
			AND path = '' AND NOT EXISTS (SELECT 1 FROM edges WHERE target = nodes.id)`, list)
		if err != nil {
			return err
		}
		rows = nil
		for _, orphan := range orphans {
			parents, err := s.deleteNode(orphan)
			if err == nil {
				err = s.db.Run("DELETE FROM label_terms WHERE rowid = ?", orphan)
			}
			if err != nil {
				return err
			}
			rows = append(rows, parents...)
		}
		err = s.db.Run(`
			UPDATE nodes SET degree =
				(SELECT count(DISTINCT source) FROM edges WHERE target = nodes.id) +
				(SELECT count(DISTINCT target) FROM edges AS outward WHERE source = nodes.id
					AND NOT EXISTS (SELECT 1 FROM edges WHERE source = outward.target AND target = nodes.id))
			WHERE id IN (SELECT value FROM json_each(?))`, list)
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteNode deletes a node with its edges, and returns their other ends.
func (s *Store) deleteNode(row int64) ([]int64, error) {
	const its = " FROM edges WHERE source = ?1 OR target = ?1 OR (inferred_by = ?1 AND inferred_by > 0)"
	ends, err := s.db.Numbers("SELECT group_concat(source || ',' || target)"+its, row)
	if err == nil {
		err = s.db.Run("DELETE"+its, row)
	}
	if err == nil {
		err = s.db.Run("DELETE FROM nodes WHERE id = ?", row)
	}
	return ends, err
}

// RowsByID lists every node, in an order that does not depend on history.
func (s *Store) RowsByID() ([]int64, error) {
	return s.db.Numbers("SELECT group_concat(id) FROM (SELECT id FROM nodes ORDER BY key)")
}

// SetCommunity puts nodes into a community.
func (s *Store) SetCommunity(community int, rows []int64) error {
	return s.db.Run("UPDATE nodes SET community = ?1 WHERE id IN (SELECT value FROM json_each(?2)) AND community != ?1",
		community, sqlite.Array(rows))
}
