package graph

import "slices"

const (
	// routineWeight lets an edge to the journal or a scope tag place a node
	// that has no other, without drawing unrelated notes together.
	routineWeight = 0.01
	// Later sweeps move few nodes, and their number would grow with the graph.
	maxSweeps = 8
)

func (g *Graph) assignCommunities() {
	routine := make([]bool, len(g.Nodes))
	for place, n := range g.Nodes {
		routine[place] = n.routine()
	}
	net := make(network, len(g.Nodes))
	for place, neighbours := range g.adjacent {
		for _, other := range neighbours {
			weight := 1.0
			if routine[place] || routine[other] {
				weight = routineWeight
			}
			net[place] = append(net[place], tie{other, weight})
		}
	}
	for number, members := range net.communities() {
		for _, place := range members {
			g.Nodes[place].Community = number
		}
	}
}

// network is an undirected weighted graph, as each node's ties.
type network [][]tie

type tie struct {
	to     int
	weight float64
}

// communities groups the nodes by the Louvain method, largest group first.
// The result depends on nothing but the network.
func (net network) communities() [][]int {
	groups := make([][]int, len(net))
	for i := range groups {
		groups[i] = []int{i}
	}
	for {
		home, count := net.moveNodes()
		if count == len(net) {
			slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
			return groups
		}
		// Each community becomes one node of the next round.
		merged := make([][]int, count)
		smaller := make(network, count)
		for node, c := range home {
			merged[c] = append(merged[c], groups[node]...)
			for _, t := range net[node] {
				smaller[c] = append(smaller[c], tie{home[t.to], t.weight})
			}
		}
		net = smaller
		groups = merged
	}
}

// moveNodes moves each node to the neighbouring community that raises modularity
// most. It returns each node's community, numbered from 0, and their count.
func (net network) moveNodes() ([]int, int) {
	home := make([]int, len(net))
	strength := make([]float64, len(net)) // the weight of all of a node's ties
	var total float64
	for node, ties := range net {
		home[node] = node
		for _, t := range ties {
			strength[node] += t.weight
		}
		total += strength[node]
	}
	mass := slices.Clone(strength)    // of each community
	pull := make([]float64, len(net)) // of each community on the node at hand
	moved := total > 0
	for sweep := 0; moved && sweep < maxSweeps; sweep++ {
		moved = false
		for node, ties := range net {
			for _, t := range ties {
				if t.to != node {
					pull[home[t.to]] += t.weight
				}
			}
			gain := func(c int) float64 { return pull[c] - mass[c]*strength[node]/total }
			best := home[node]
			mass[best] -= strength[node]
			for _, t := range ties {
				if gain(home[t.to]) > gain(best)+1e-9 {
					best = home[t.to]
					moved = true
				}
			}
			for _, t := range ties {
				pull[home[t.to]] = 0
			}
			home[node] = best
			mass[best] += strength[node]
		}
	}
	return home, renumber(home)
}

// renumber closes the gaps between the numbers of communities, and counts them.
func renumber(home []int) (count int) {
	number := make([]int, len(home)) // from 1, so that 0 is one not met yet
	for node, c := range home {
		if number[c] == 0 {
			count++
			number[c] = count
		}
		home[node] = number[c] - 1
	}
	return count
}
