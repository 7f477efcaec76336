package workspace_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/workspace"
)

func TestManyChangesShowOnlyTheLinesThatChange(t *testing.T) {
	var before strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&before, "%d is %t\n", i, i%10 == 0)
	}
	diff := workspace.Diff("f", []byte(before.String()), []byte(strings.ReplaceAll(before.String(), "true", "round")))
	if removed := strings.Count(diff, "\n-"); removed != 1000 {
		t.Errorf("%d lines are shown as removed", removed)
	}
}

func TestADiffLeadsFromOneTextToTheOther(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n", "\n"}), 200, 400)
	proptest.Check(t, func(r *rapid.T) {
		before, after := texts.Draw(r, "before"), texts.Draw(r, "after")
		diff := workspace.Diff("f", []byte(strings.Join(before, "")), []byte(strings.Join(after, "")))
		var patched []string
		at := 0
		for line := range strings.Lines(strings.TrimPrefix(diff, "--- a/f\n+++ b/f\n")) {
			var start int
			if _, err := fmt.Sscanf(line, "@@ -%d", &start); err == nil {
				patched, at = append(patched, before[at:start-1]...), start-1
				continue
			}
			if line[0] != '-' {
				patched = append(patched, line[1:])
			}
			if line[0] != '+' {
				if at++; before[at-1] != line[1:] {
					r.Fatalf("line %d is not %q", at, line)
				}
			}
		}
		if !slices.Equal(append(patched, before[at:]...), after) {
			r.Fatalf("the diff is wrong: %s", diff)
		}
	})
}

func TestWritingOverALinkToNowhereHasADiff(t *testing.T) {
	space := newSpace(t)
	faulttest.OK(t, os.Symlink("nowhere", space.Dir+"/link"))
	if diff, _, err := space.DiffTo("link", []byte("new\n")); !strings.HasSuffix(diff, "+new\n") {
		t.Errorf("got %q and %v", diff, err)
	}
}
