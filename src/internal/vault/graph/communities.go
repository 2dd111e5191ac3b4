package graph

import (
	"slices"
)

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
		merged := make([][]int, count)
		for node, group := range groups {
			merged[home[node]] = append(merged[home[node]], group...)
		}
		net = net.contract(home, count)
		groups = merged
	}
}

// tally sums weights by community, and clears in time proportional to its use.
type tally struct {
	weight []float64
	used   []int
}

func (t *tally) add(ties []tie, home []int) {
	for _, tie := range ties {
		c := home[tie.to]
		if t.weight[c] == 0 {
			t.used = append(t.used, c)
		}
		t.weight[c] += tie.weight
	}
}

func (t *tally) clear() {
	for _, c := range t.used {
		t.weight[c] = 0
	}
	t.used = t.used[:0]
}

// moveNodes moves each node to the neighbouring community that raises modularity
// most. It returns each node's community, numbered from 0, and their count.
func (net network) moveNodes() ([]int, int) {
	home := make([]int, len(net))
	strength := make([]float64, len(net)) // the weight of all of a node's ties
	loop := make([]float64, len(net))     // and of those to itself
	var total float64
	for node, ties := range net {
		home[node] = node
		for _, tie := range ties {
			strength[node] += tie.weight
			if tie.to == node {
				loop[node] += tie.weight
			}
		}
		total += strength[node]
	}
	mass := slices.Clone(strength) // of each community
	near := tally{weight: make([]float64, len(net))}
	moved := total > 0
	for sweep := 0; moved && sweep < maxSweeps; sweep++ {
		moved = false
		for node, ties := range net {
			near.add(ties, home)
			from := home[node]
			mass[from] -= strength[node]
			bestGain := near.weight[from] - loop[node] - mass[from]*strength[node]/total
			for _, c := range near.used {
				gain := near.weight[c] - mass[c]*strength[node]/total
				if c != from && gain > bestGain+1e-9 {
					home[node] = c
					bestGain = gain
					moved = true
				}
			}
			mass[home[node]] += strength[node]
			near.clear()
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

// contract makes one node of each community.
func (net network) contract(home []int, count int) network {
	members := make([][]int, count)
	for node, c := range home {
		members[c] = append(members[c], node)
	}
	smaller := make(network, count)
	near := tally{weight: make([]float64, count)}
	for c, nodes := range members {
		for _, node := range nodes {
			near.add(net[node], home)
		}
		for _, other := range near.used {
			smaller[c] = append(smaller[c], tie{other, near.weight[other]})
		}
		near.clear()
	}
	return smaller
}
