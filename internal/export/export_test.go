package export_test

import (
	"testing"
)

func TestVersionOneOpensWholeAndComesOutTheSame(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(sample(t))
	same(t, h.export(), sample(t))
}
