package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"net/url"
	"regexp"
	"slices"
)

var (
	scriptTag    = regexp.MustCompile(`<script\b[^>]*>|<link\b[^>]*\b(?:modulepreload|as=["']?script)\b[^>]*>`)
	tagAddress   = regexp.MustCompile(`\s(?:src|href)=["']?([^"'\s>]+)`)
	staticImport = regexp.MustCompile(`\b(?:import|(?:import|export)\b[\w$*{},\s]+?from)\s*["']([./][^"']+)["']`)
)

func firstScreen(d *daemon) (figure, error) {
	if d.page == "" {
		return figure{words: "serves no page"}, nil
	}
	scripts, err := eagerScripts(d.page, d.fetch)
	if err != nil {
		return figure{}, err
	}
	var packed bytes.Buffer
	for _, script := range scripts {
		writer := gzip.NewWriter(&packed)
		_, err := writer.Write(script)
		if err := errors.Join(err, writer.Close()); err != nil {
			return figure{}, err
		}
	}
	return figure{value: float64(packed.Len())}, expect(len(scripts) > 0, "the page loads no script")
}

// eagerScripts fetches, once each, the scripts that a page loads or preloads, and their static imports.
func eagerScripts(page string, fetch func(path string) ([]byte, error)) (scripts [][]byte, _ error) {
	paths := []string{page}
	for i := 0; i < len(paths); i++ {
		content, err := fetch(paths[i])
		if err != nil {
			return nil, err
		}
		var references [][][]byte
		if i == 0 {
			references = tagAddress.FindAllSubmatch(bytes.Join(scriptTag.FindAll(content, -1), nil), -1)
		} else {
			scripts, references = append(scripts, content), staticImport.FindAllSubmatch(content, -1)
		}
		for _, reference := range references {
			address, err := (&url.URL{Path: paths[i]}).Parse(string(reference[1]))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(paths, address.Path) {
				paths = append(paths, address.Path)
			}
		}
	}
	return scripts, nil
}
