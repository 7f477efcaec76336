package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type faultText struct{ Code, Message, Fix string }

// findFaults reads every fault.Error literal in the source, so that no code lacks its entry.
func findFaults(root string) ([]faultText, error) {
	var faults []faultText
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.CompositeLit)
			if !ok || literal.Type == nil {
				continue
			}
			if name := types.ExprString(literal.Type); name != "fault.Error" && file.Name.Name+"."+name != "fault.Error" {
				continue
			}
			fields := map[string]string{}
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					fields[types.ExprString(pair.Key)] = wording(pair.Value)
				}
			}
			if fields["Code"] != gap {
				faults = append(faults, faultText{fields["Code"], fields["Message"], fields["Fix"]})
			}
		}
		return nil
	})
	slices.SortStableFunc(faults, func(a, b faultText) int { return cmp.Compare(a.Code, b.Code) })
	return slices.CompactFunc(faults, func(a, b faultText) bool { return a.Code == b.Code }), err
}

// gap stands for what is filled in at run time.
const gap = "…"

var verb = regexp.MustCompile(`%[.\d]*[a-z]`)

func wording(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(expression.Value)
		return text
	case *ast.BinaryExpr:
		return wording(expression.X) + wording(expression.Y)
	case *ast.CallExpr:
		if types.ExprString(expression.Fun) == "fmt.Sprintf" {
			return verb.ReplaceAllString(wording(expression.Args[0]), gap)
		}
	}
	return gap
}
