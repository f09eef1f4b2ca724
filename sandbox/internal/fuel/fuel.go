// Package fuel rewrites a WebAssembly module so that it meters itself and can
// be snapshotted. wazero has no metering, and its own way of interrupting a
// guest makes the guest several times slower.
package fuel

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

// Rules names the way of counting. Change it with anything that changes a count, or where a guest stops.
const Rules = "2: a unit for each loop turn, each entry to a function that calls, and each 64 bytes copied or filled"

// A rewritten module counts down in the exported i64 global Counter, and calls
// the import ImportModule.ImportName whenever that is below zero.
const (
	Counter      = "toolgap.fuel"
	ImportModule = "toolgap"
	ImportName   = "refuel"
)

// Global is the name under which the module's own nth global is exported.
func Global(n int) string { return "toolgap.global" + strconv.Itoa(n) }

// Module is a rewritten module.
type Module struct {
	Binary []byte
	// Data is the memory's first content, which Binary no longer writes: a
	// snapshot's instances must not have it written over them.
	Data []Segment
}

// Segment is bytes that belong at an address.
type Segment struct {
	Address uint32
	Bytes   []byte
}

const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount

	externFunction = 0
	externGlobal   = 3
)

var header = []byte("\x00asm\x01\x00\x00\x00")

type rewriter struct {
	types, imports, globals uint32 // as counted before ours are added
	charge, step, bulk      []byte
	data                    []Segment

	signatures []string // each type, encoded
	declared   []string // the signature of each of the module's own functions
	graph      callGraph
	callees    []*node // of the function being read
}

// Rewrite meters a module. It handles what the pinned engines use, and refuses the rest.
func Rewrite(binary []byte) (Module, error) {
	sections, err := split(binary)
	if err != nil {
		return Module{}, err
	}
	w := &rewriter{graph: callGraph{functions: map[uint32]*node{}, signatures: map[string]*node{}}}
	out := bytes.Clone(header)
	for id := byte(sectionType); id <= sectionData; id++ {
		content, present := sections[id]
		if !present {
			if id == sectionTable || id == sectionMemory || id == sectionStart {
				continue
			}
			content = []byte{0} // an empty vector, which we may add to
		}
		r := &reader{rest: content}
		content = w.section(id, r)
		if len(r.rest) > 0 {
			r.fail(errTruncated)
		}
		if r.err != nil {
			return Module{}, fmt.Errorf("meter section %d: %w", id, r.err)
		}
		if id != sectionData {
			out = appendSized(append(out, id), content)
		}
	}
	return Module{Binary: out, Data: w.data}, nil
}

func split(binary []byte) (map[byte][]byte, error) {
	rest, ok := bytes.CutPrefix(binary, header)
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	r, sections := &reader{rest: rest}, map[byte][]byte{}
	for len(r.rest) > 0 {
		id, content := r.byte(), r.sized()
		if _, repeated := sections[id]; id > sectionDataCount || repeated && id != sectionCustom {
			r.unsupported("section", uint32(id))
		}
		sections[id] = content
	}
	return sections, r.err
}

func (w *rewriter) section(id byte, r *reader) []byte {
	var items []byte
	var count uint32
	switch id {
	case sectionType:
		w.types = r.each(func() { items = append(items, w.functionType(r)...) })
		items, count = append(items, typeFunc, 0, 0), w.types+1
	case sectionImport:
		w.imports = r.each(func() { items = append(items, importedFunction(r)...) })
		items = appendSized(appendSized(items, []byte(ImportModule)), []byte(ImportName))
		items, count = appendNumber(append(items, externFunction), w.types), w.imports+1
	case sectionFunction:
		whole := r.rest
		r.each(func() { w.declared = append(w.declared, w.signatureAt(r)) })
		return whole
	case sectionGlobal:
		w.globals = r.each(func() { items = w.expression(r, append(items, r.bytes(2)...)) })
		// The counter, and a place for the length of a copy.
		items = append(items, typeI64, 1, opI64Const, 0, opEnd, typeI32, 1, opI32Const, 0, opEnd)
		count = w.globals + 2
		w.meters()
	case sectionExport:
		count = r.each(func() { items = w.export(r, items) }) + w.globals + 1
		for n := range w.globals {
			items = appendNumber(append(appendSized(items, []byte(Global(int(n)))), externGlobal), n)
		}
		items = appendNumber(append(appendSized(items, []byte(Counter)), externGlobal), w.globals)
	case sectionStart:
		r.fail(errors.New("a start function would run before the data is written"))
	case sectionElement:
		count = r.each(func() { items = w.element(r, items) })
	case sectionCode:
		items, count = w.bodies(r)
	case sectionData:
		r.each(func() { w.segment(r) })
	default:
		return r.bytes(uint32(len(r.rest)))
	}
	return append(appendNumber(nil, count), items...)
}

// signatureAt reads a type's index.
func (w *rewriter) signatureAt(r *reader) string {
	if index := r.number(); int(index) < len(w.signatures) {
		return w.signatures[index]
	}
	r.fail(errTruncated)
	return ""
}

// shifted is a function's index once our import has moved it up by one.
func (w *rewriter) shifted(index uint32) uint32 {
	if index >= w.imports {
		return index + 1
	}
	return index
}

func (w *rewriter) functionType(r *reader) []byte {
	mark := r.rest
	if form := r.byte(); form != typeFunc {
		r.unsupported("type", uint32(form))
	}
	var signature []byte // without the counts, which have several encodings
	for range 2 {        // parameters and results
		r.each(func() { signature = append(signature, w.valueType(r)) })
		signature = append(signature, 0)
	}
	w.signatures = append(w.signatures, string(signature))
	return r.since(mark)
}

func importedFunction(r *reader) []byte {
	mark := r.rest
	r.sized()
	r.sized()
	if kind := r.byte(); kind != externFunction {
		r.unsupported("import", uint32(kind))
	}
	r.number()
	return r.since(mark)
}

func (w *rewriter) export(r *reader, out []byte) []byte {
	out = appendSized(out, r.sized())
	kind := r.byte()
	if kind == externFunction {
		return appendNumber(append(out, kind), w.shifted(r.number()))
	}
	return appendNumber(append(out, kind), r.number())
}

func (w *rewriter) element(r *reader, out []byte) []byte {
	if flags := r.number(); flags != 0 {
		r.unsupported("element segment", flags)
	}
	out = w.expression(r, append(out, 0))
	var indices []byte
	count := r.each(func() {
		index := r.number()
		if own := int(index) - int(w.imports); own >= 0 && own < len(w.declared) {
			reached := w.graph.signature(w.declared[own])
			reached.callees = append(reached.callees, w.graph.function(index))
		}
		indices = appendNumber(indices, w.shifted(index))
	})
	return append(appendNumber(out, count), indices...)
}

func (w *rewriter) segment(r *reader) {
	flags, op := r.number(), r.byte()
	address := uint32(r.signed())
	if end := r.byte(); flags != 0 || op != opI32Const || end != opEnd {
		r.unsupported("data segment", flags)
	}
	w.data = append(w.data, Segment{Address: address, Bytes: r.sized()})
}
