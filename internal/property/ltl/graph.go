package ltl

// Graph is a model whose paths start at state 0. Its last state is the sink,
// which is its own only successor and which every state can reach. There may be
// other cycles, but only the paths that reach the sink count: in SMV's words, FAIRNESS !alive.
type Graph struct {
	previous [][]int32
	holds    func(atom string) []bool
}

// NewGraph takes the successors of each state, and a function that gives an atom's truth in each state.
func NewGraph(successors [][]int32, holds func(atom string) []bool) *Graph {
	g := &Graph{previous: make([][]int32, len(successors)), holds: holds}
	for state, list := range successors {
		for _, successor := range list {
			g.previous[successor] = append(g.previous[successor], int32(state))
		}
	}
	return g
}

func (g *Graph) sink() int32 { return int32(len(g.previous) - 1) }

// where is the set of states that pass a test.
func (g *Graph) where(test func(state int32) bool) []bool {
	set := make([]bool, len(g.previous))
	for state := range set {
		set[state] = test(int32(state))
	}
	return set
}

func (g *Graph) complement(set []bool) []bool {
	return g.where(func(s int32) bool { return !set[s] })
}

// before is the states with a successor in set.
func (g *Graph) before(set []bool) []bool {
	found := make([]bool, len(set))
	for state, in := range set {
		if in {
			for _, earlier := range g.previous[state] {
				found[earlier] = true
			}
		}
	}
	return found
}

// reaching is the states from which some path stays in through until it comes to a goal.
func (g *Graph) reaching(through, goal func(state int32) bool) []bool {
	found := g.where(goal)
	var pending []int32
	for state, in := range found {
		if in {
			pending = append(pending, int32(state))
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, earlier := range g.previous[pending[i]] {
			if !found[earlier] && through(earlier) {
				found[earlier], pending = true, append(pending, earlier)
			}
		}
	}
	return found
}
