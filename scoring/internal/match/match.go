// Package match decides whether two bags of facts are equal up to a one-to-one
// renaming of the keys in them.
package match

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Fact is a row, reduced to what matching needs.
type Fact struct {
	// Shape is equal for two facts when all but their keys is equal.
	Shape int
	// Keys are the renamable values in it. The two sides share no key.
	Keys []int
}

// palette gives equal lists equal colours. It is exact, where a hash could collide.
type palette struct {
	colours map[string]int
	buffer  []byte
}

func (p *palette) of(parts []int) int {
	p.buffer = p.buffer[:0]
	for _, part := range parts {
		p.buffer = binary.AppendVarint(p.buffer, int64(part))
	}
	colour, ok := p.colours[string(p.buffer)]
	if !ok {
		if p.colours == nil {
			p.colours = map[string]int{}
		}
		colour = len(p.colours) + 1
		p.colours[string(p.buffer)] = colour
	}
	return colour
}

// Equal reports whether a renaming of keys turns a into b.
//
// This is graph isomorphism. Colour refinement settles nearly every real case.
// Keys that it cannot tell apart are split into independent groups, and only
// within a group is a pairing tried and taken back.
func Equal(a, b []Fact) bool { return equal(a, b, map[int]int{}) }

func equal(a, b []Fact, colours map[int]int) bool {
	if len(a) != len(b) {
		return false
	}
	a, b, ok := refine(a, b, colours)
	if !ok {
		return false
	}
	var signatures palette
	unused := map[int][][]Fact{}
	for _, group := range groups(b) {
		signature := signatures.of(shapes(group))
		unused[signature] = append(unused[signature], group)
	}
	// Isomorphism is an equivalence, so the first partner that fits is as good as any.
	for _, group := range groups(a) {
		signature := signatures.of(shapes(group))
		candidates := unused[signature]
		at := slices.IndexFunc(candidates, func(other []Fact) bool { return equalGroups(group, other, colours) })
		if at < 0 {
			return false
		}
		candidates[at] = candidates[0]
		unused[signature] = candidates[1:]
	}
	return true
}

// equalGroups pins one key of a to each of its possible partners in turn.
func equalGroups(a, b []Fact, colours map[int]int) bool {
	pinned := a[0].Keys[0]
	tried := map[int]bool{}
	for _, fact := range b {
		for _, key := range fact.Keys {
			if tried[key] || colours[key] != colours[pinned] {
				continue
			}
			tried[key] = true
			if equal(a, b, map[int]int{pinned: -1, key: -1}) {
				return true
			}
		}
	}
	return false
}

// refine colours every key by its surroundings until no colour splits. A key
// that is then alone in its colour has one possible partner, and is folded into
// the shapes. It returns the facts that still have keys, or false if the sides differ.
func refine(a, b []Fact, colours map[int]int) (restA, restB []Fact, ok bool) {
	facts := slices.Concat(a, b)
	coloured := make([]int, len(facts))
	var parts []int
	for classes := -1; ; {
		var factColours, keyColours palette
		places := map[int][]int{}
		for i, fact := range facts {
			parts = append(parts[:0], fact.Shape)
			for _, key := range fact.Keys {
				parts = append(parts, colours[key], slices.Index(fact.Keys, key))
			}
			coloured[i] = factColours.of(parts)
			for at, key := range fact.Keys {
				places[key] = append(places[key], coloured[i]+at*(len(facts)+1))
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(coloured[:len(a)])), slices.Sorted(slices.Values(coloured[len(a):]))) {
			return nil, nil, false
		}
		for key, seenAt := range places {
			slices.Sort(seenAt)
			colours[key] = keyColours.of(seenAt)
		}
		if len(keyColours.colours) == classes {
			break
		}
		classes = len(keyColours.colours)
	}
	sizes := map[int]int{}
	for colour := range maps.Values(colours) {
		sizes[colour]++
	}
	for i, fact := range facts {
		free := slices.DeleteFunc(slices.Clone(fact.Keys), func(key int) bool { return sizes[colours[key]] == 2 })
		switch {
		case len(free) == 0:
		case i < len(a):
			restA = append(restA, Fact{coloured[i], free})
		default:
			restB = append(restB, Fact{coloured[i], free})
		}
	}
	return restA, restB, true
}

// groups splits facts into the sets that keys connect.
func groups(facts []Fact) [][]Fact {
	parent := map[int]int{}
	var root func(int) int
	root = func(key int) int {
		up, ok := parent[key]
		if !ok || up == key {
			return key
		}
		parent[key] = root(up)
		return parent[key]
	}
	for _, fact := range facts {
		for _, key := range fact.Keys[1:] {
			parent[root(key)] = root(fact.Keys[0])
		}
	}
	var all [][]Fact
	position := map[int]int{}
	for _, fact := range facts {
		top := root(fact.Keys[0])
		if _, ok := position[top]; !ok {
			position[top] = len(all)
			all = append(all, nil)
		}
		all[position[top]] = append(all[position[top]], fact)
	}
	return all
}

func shapes(facts []Fact) []int {
	all := make([]int, len(facts))
	for i, fact := range facts {
		all[i] = fact.Shape
	}
	slices.Sort(all)
	return all
}
