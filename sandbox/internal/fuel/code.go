package fuel

import "slices"

const (
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBrTable      = 0x0e
	opCall         = 0x10
	opCallIndirect = 0x11
	opSelectTyped  = 0x1c
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI64AtLeast   = 0x59
	opI64Sub       = 0x7d
	opI64ShiftU    = 0x88
	opI64FromU32   = 0xad
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opPrefixed     = 0xfc

	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11

	typeI32   = 0x7f
	typeI64   = 0x7e
	typeFunc  = 0x60
	blockVoid = 0x40

	// bulkShift makes 64 bytes of memory.copy or memory.fill cost one unit.
	bulkShift = 6
)

// meters builds the instructions that are inserted, once the globals are counted.
func (w *rewriter) meters() {
	get, set := appendNumber([]byte{opGlobalGet}, w.globals), appendNumber([]byte{opGlobalSet}, w.globals)
	getLength, setLength := appendNumber([]byte{opGlobalGet}, w.globals+1), appendNumber([]byte{opGlobalSet}, w.globals+1)
	// The call stands in the else branch, where it was measured to cost QuickJS
	// about a third less than in the first.
	check := slices.Concat(get, []byte{opI64Const, 0, opI64AtLeast, opIf, blockVoid, opElse},
		appendNumber([]byte{opCall}, w.imports), []byte{opEnd})
	w.charge = slices.Concat(get, []byte{opI64Const, 1, opI64Sub}, set)
	w.step = slices.Concat(w.charge, check)
	w.bulk = slices.Concat(setLength, get, getLength,
		[]byte{opI64FromU32, opI64Const, bulkShift, opI64ShiftU, opI64Sub}, set, getLength)
}

// bodies meters every function. Only calls and loops can repeat work without
// bound, so a function that calls nothing is not charged for its entry.
func (w *rewriter) bodies(r *reader) (items []byte, count uint32) {
	type function struct {
		*node
		locals, code []byte
	}
	var functions []function
	count = r.each(func() {
		body := &reader{rest: r.sized()}
		f := function{node: w.graph.function(w.imports + uint32(len(functions)))}
		mark := body.rest
		body.each(func() { body.number(); w.valueType(body) })
		f.locals, f.code, w.callees = body.since(mark), make([]byte, 0, 2*len(body.rest)), nil
		for len(body.rest) > 0 {
			f.code = w.instruction(body, f.code)
		}
		if body.err != nil {
			r.fail(body.err)
		}
		f.callees = w.callees
		functions = append(functions, f)
	})
	for _, f := range functions {
		var entry []byte
		if f.visit(); f.checks {
			entry = w.step
		} else if len(f.callees) > 0 {
			entry = w.charge
		}
		items = appendSized(items, slices.Concat(f.locals, entry, f.code))
	}
	return items, count
}

// expression copies a constant expression.
func (w *rewriter) expression(r *reader, out []byte) []byte {
	for r.err == nil {
		last := len(r.rest) > 0 && r.rest[0] == opEnd
		if out = w.instruction(r, out); last {
			break
		}
	}
	return out
}

func (w *rewriter) valueType(r *reader) byte {
	t := r.byte()
	if (t < 0x7b || t > typeI32) && t != 0x70 && t != 0x6f {
		r.unsupported("value type", uint32(t))
	}
	return t
}

// blockType takes no type but those of one byte, lest the rest of a longer one be read as code.
func (w *rewriter) blockType(r *reader) {
	if len(r.rest) > 0 && r.rest[0] <= blockVoid { // void, or a type's index
		r.byte()
	} else {
		w.valueType(r)
	}
}

// instruction copies one instruction to out, with its meter. It refuses any
// that it does not know, since that one might loop or call unmetered.
func (w *rewriter) instruction(r *reader, out []byte) []byte {
	mark := r.rest
	switch op := r.byte(); {
	case op == opCall:
		index := r.number()
		w.callees = append(w.callees, w.graph.function(index))
		return appendNumber(append(out, op), w.shifted(index))
	case op == opCallIndirect:
		w.callees = append(w.callees, w.graph.signature(w.signatureAt(r)))
		r.number() // the table
	case op == opRefFunc:
		return appendNumber(append(out, op), w.shifted(r.number()))
	case op == opLoop:
		w.blockType(r)
		return append(append(out, r.since(mark)...), w.step...)
	case op == opGlobalGet, op == opGlobalSet:
		if r.number() >= w.globals { // or it would reach the fuel
			r.fail(errTruncated)
		}
	case op == opPrefixed:
		switch sub := r.number(); {
		case sub == memoryCopy, sub == memoryFill:
			r.bytes(2 - (sub - memoryCopy)) // the memories' indices
			out = append(out, w.bulk...)
		case sub > lastTruncation:
			r.unsupported("instruction", opPrefixed<<8|sub)
		}
	case op == opBlock, op == opIf:
		w.blockType(r)
	case op == opI32Const, op == opI64Const:
		r.signed()
	case op == opBrTable:
		r.each(func() { r.number() })
		r.number()
	case op == opSelectTyped:
		r.each(func() { w.valueType(r) })
	case op >= 0x28 && op <= 0x3e: // loads and stores
		r.number()
		r.number()
	case op == 0x0c, op == 0x0d, op >= 0x20 && op <= 0x22, op == 0x3f, op == 0x40, op == opRefNull:
		r.number() // branches, locals, memory.size and memory.grow
	case op == opF32Const:
		r.bytes(4)
	case op == opF64Const:
		r.bytes(8)
	case op <= 0x01, op == opElse, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4, op == opRefIsNull:
		// control, drop, select and arithmetic have no immediates
	default:
		r.unsupported("instruction", uint32(op))
	}
	return append(out, r.since(mark)...)
}
