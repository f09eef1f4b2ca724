package script

import (
	"strings"

	"github.com/dop251/goja/ast"
)

// hoister moves a script's declarations out of its wrapper, leaving assignments.
type hoister struct {
	source    string
	edits     []edit
	names     []string
	functions []edit // where the top-level functions stand
}

func (h *hoister) topLevel(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.LexicalDeclaration:
		h.assign(offset(s.Idx), len(s.Token.String()), s.List)
		for _, binding := range s.List {
			if binding.Initializer == nil {
				h.insert(offset(binding.Target.Idx1()), "=void 0")
			}
		}
		h.terminate(s.List)
	case *ast.ClassDeclaration:
		h.declare(s.Class.Name)
		h.insert(offset(s.Idx0()), s.Class.Name.Name.String()+"=")
		h.insert(offset(s.Idx1()), ";")
	case *ast.FunctionDeclaration:
		from, to := offset(s.Idx0()), offset(s.Idx1())
		h.functions = append(h.functions, edit{from, to, h.source[from:to]})
		h.edits = append(h.edits, edit{from, to, ";" + lineEnds(h.source[from:to])})
	default:
		h.vars(statement)
	}
}

// vars finds var declarations, which reach the top level from any block.
func (h *hoister) vars(statements ...ast.Statement) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.VariableStatement:
			h.assign(offset(s.Var), len("var"), s.List)
			h.terminate(s.List)
		case *ast.BlockStatement:
			if s != nil {
				h.vars(s.List...)
			}
		case *ast.IfStatement:
			h.vars(s.Consequent, s.Alternate)
		case *ast.ForStatement:
			if head, ok := s.Initializer.(*ast.ForLoopInitializerVarDeclList); ok {
				h.loopVars(s, head.List...)
			}
			h.vars(s.Body)
		case *ast.ForInStatement:
			if head, ok := s.Into.(*ast.ForIntoVar); ok {
				h.loopVars(s, head.Binding)
			}
			h.vars(s.Body)
		case *ast.ForOfStatement:
			if head, ok := s.Into.(*ast.ForIntoVar); ok {
				h.loopVars(s, head.Binding)
			}
			h.vars(s.Body)
		case *ast.WhileStatement:
			h.vars(s.Body)
		case *ast.DoWhileStatement:
			h.vars(s.Body)
		case *ast.LabelledStatement:
			h.vars(s.Statement)
		case *ast.WithStatement:
			h.vars(s.Body)
		case *ast.SwitchStatement:
			for _, clause := range s.Body {
				h.vars(clause.Consequent...)
			}
		case *ast.TryStatement:
			h.vars(s.Body, s.Finally)
			if s.Catch != nil {
				h.vars(s.Catch.Body)
			}
		}
	}
}

// assign swaps a declaration's keyword for "0,". That makes it a comma
// expression, in which even a leading {pattern} is not read as a block.
func (h *hoister) assign(keyword, length int, bindings []*ast.Binding) {
	h.edits = append(h.edits, edit{keyword, keyword + length, "0,"})
	for _, binding := range bindings {
		h.declare(binding.Target)
	}
}

// terminate ends `let x` with a semicolon, lest the next line continue `x`.
func (h *hoister) terminate(bindings []*ast.Binding) {
	last := bindings[len(bindings)-1]
	if last.Initializer != nil {
		return
	}
	end := offset(last.Target.Idx1())
	if !strings.HasPrefix(strings.TrimLeft(h.source[end:], " \t\n"), ";") {
		h.insert(end, ";")
	}
}

func (h *hoister) loopVars(loop ast.Statement, bindings ...*ast.Binding) {
	from := offset(loop.Idx0())
	keyword := strings.LastIndex(h.source[from:offset(bindings[0].Idx0())], "var")
	if keyword < 0 {
		return
	}
	h.edits = append(h.edits, edit{from + keyword, from + keyword + len("var"), ""})
	for _, binding := range bindings {
		h.declare(binding.Target)
	}
}

func (h *hoister) insert(at int, text string) { h.edits = append(h.edits, edit{at, at, text}) }

// declare records every name that a binding pattern binds.
func (h *hoister) declare(target ast.Node) {
	switch t := target.(type) {
	case *ast.Identifier:
		h.names = append(h.names, t.Name.String())
	case *ast.AssignExpression:
		h.declare(t.Left)
	case *ast.PropertyShort:
		h.declare(&t.Name)
	case *ast.PropertyKeyed:
		h.declare(t.Value)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			h.declare(element)
		}
		h.declare(t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			h.declare(property)
		}
		h.declare(t.Rest)
	}
}

// declarations writes the hoisted names, and each function on its own line.
func (h *hoister) declarations(statements []ast.Statement) string {
	var out strings.Builder
	if len(statements) > 0 {
		if first, ok := statements[0].(*ast.ExpressionStatement); ok {
			if directive, ok := first.Expression.(*ast.StringLiteral); ok && directive.Value == "use strict" {
				out.WriteString(`"use strict";`)
			}
		}
	}
	if len(h.names) > 0 {
		out.WriteString("var " + strings.Join(h.names, ",") + ";")
	}
	done := 0
	for _, function := range h.functions {
		out.WriteString(lineEnds(h.source[done:function.from]) + function.text)
		done = function.to
	}
	return out.String()
}

func lineEnds(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }
