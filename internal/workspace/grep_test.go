package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/workspace"
)

func grep(t *testing.T, space *workspace.Workspace, path, source string) *workspace.FileHits {
	t.Helper()
	pattern, err := workspace.NewPattern(source, false, false)
	faulttest.OK(t, err)
	hits, err := space.Grep(t.Context(), path, workspace.Query{Pattern: pattern, Limit: 100})
	faulttest.OK(t, err)
	return hits
}

func TestGrepFindsWhatTheExpressionDoesLineByLine(t *testing.T) {
	space := newSpace(t)
	pieces := rapid.SampledFrom([]string{
		"a", "B", "ab", "é", "Ék", "你", "@", `\[`, "z", ".", "a+", "b*", "(ab|Z)", "(a|)", "(é|b){2}", "a?", "[ab]", "[ab]{2,3}", "(a[bz])+", "[^a]", `\b`, "^", "$", "|", "(?i)", `\s`, `\n`,
	})
	letters := rapid.SampledFrom([]string{"a", "A", "b", "B", "é", "É", "k", "K", "z", "Z", "你", "@", "`", "[", "{", " ", "\n", "\n"})
	proptest.Check(t, func(r *rapid.T) {
		for range 10 {
			source := strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(r, "pattern"), "")
			content := strings.Join(rapid.SliceOfN(letters, 0, 60).Draw(r, "content"), "")
			put(t, space, "file", content)
			want := []workspace.FileHit{}
			for i, line := range slices.Collect(strings.Lines(content)) {
				if line = strings.TrimSuffix(line, "\n"); regexp.MustCompile(source).MatchString(line) {
					want = append(want, workspace.FileHit{Path: "file", Line: i + 1, Text: line})
				}
			}
			if got := grep(t, space, ".", source).Items; !slices.Equal(got, want) {
				r.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestGrepReadsFilesAsPeopleSaveThem(t *testing.T) {
	space := newSpace(t)
	for name, save := range savings() {
		put(t, space, "file", save("café\n"+strings.Repeat("filler\n", 60_000)+"CAFÉ\n"))
		if got := fmt.Sprint(grep(t, space, ".", "(?i)^café$").Items); got != "[{file  1 café} {file  60002 CAFÉ}]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestGrepOnLongLinesBinariesAndGit(t *testing.T) {
	space := newSpace(t)
	put(t, space, "binary", "needle\x00")
	put(t, space, ".git/log", "needle")
	// One of these lies across the end of each piece that a long line is searched in.
	for shift := range 8 {
		put(t, space, "long", "\n"+strings.Repeat("x", 256<<10-shift)+"needle"+strings.Repeat("你", 200_000)+"\nneedle")
		hits := grep(t, space, ".", "needle").Items
		if len(hits) != 2 || hits[0].Line != 2 || hits[1].Line != 3 || !strings.Contains(hits[0].Text, "xneedle") || len(hits[0].Text) > 310 {
			t.Fatalf("got %.900v", hits)
		}
	}
	pattern, _ := workspace.NewPattern("needle", true, false)
	_, err := space.Grep(t.Context(), "binary", workspace.Query{Pattern: pattern, Limit: 1})
	faulttest.Want(t, err, "file_not_text")
}

func TestGlob(t *testing.T) {
	space := newSpace(t)
	for _, path := range []string{"a.md", "src/b.md", "src/deep/c.go", "src/.git/d.md"} {
		put(t, space, path, "x")
	}
	for _, row := range [][3]string{
		{".", "*.md", "a.md src/b.md"},
		{".", "./*.md", "a.md"},
		{".", "src/**/*.{go,ts}", "src/deep/c.go"},
		{"src", "deep/*", "src/deep/c.go"},
		{".", "dee?", "src/deep"},
		{".", "*", "a.md src src/b.md …"},
	} {
		hits, err := space.Find(t.Context(), row[0], workspace.Glob(row[1]), 3)
		faulttest.OK(t, err)
		var paths []string
		for _, hit := range hits.Items {
			paths = append(paths, hit.Path)
		}
		if hits.Truncated {
			paths = append(paths, "…")
		}
		if got := strings.Join(paths, " "); got != row[2] {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestTheCutsInALongLineAreNotItsEnds(t *testing.T) {
	space := newSpace(t)
	put(t, space, "long", "y"+strings.Repeat("x", 600_000)+"z\nw\n")
	for source, want := range map[string]int{"^x": 0, "x$": 0, `\bx`: 0, "^yx": 1, "xz$": 1, ".*z": 1, "^w$": 1} {
		if hits := grep(t, space, ".", source).Items; len(hits) != want {
			t.Errorf("%s is on %d lines", source, len(hits))
		}
	}
}

func TestASlowSearchStopsOrIsRefused(t *testing.T) {
	space := newSpace(t)
	// Left to run, either file would take many minutes.
	pattern, err := workspace.NewPattern(strings.Repeat("(?:.?){1000}", 100)+"[^ab]", false, false)
	faulttest.OK(t, err)
	for _, content := range []string{strings.Repeat("ab", 120_000), strings.Repeat("abababababababababab\n", 12_000)} {
		put(t, space, "file", content)
		ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := space.Grep(ctx, ".", workspace.Query{Pattern: pattern, Limit: 1}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		stop()
	}
	for _, glob := range []string{strings.Repeat("*{,}", 4), strings.Repeat("{,,,,,,,,,}", 3)} {
		_, err := workspace.NewGlob("pattern", glob)
		faulttest.Want(t, err, "bad_argument")
	}
	_, err = workspace.NewGlob("pattern", "{src,lib}/**/*.{test,spec}.{js,jsx,ts,tsx}")
	faulttest.OK(t, err)
}
