package embedding

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"joey/internal/llm"
)

// landmarks are sentences on subjects far apart, which a message is unlikely to be about. Their vectors show where a model
// puts any text at all, and how near unrelated texts come, without keeping a trace of a memory.
var landmarks = [...]string{
	"The tide leaves the sandbank bare twice a day.",
	"A prime number has no divisor but one and itself.",
	"She tuned the oboe before the second rehearsal.",
	"Who repaired the lighthouse after the storm?",
	"The committee put off its vote on the tariff.",
	"I saw moss growing on the north side of the wall.",
	"Bronze is an alloy of copper and tin.",
	"He prefers the rook to the bishop in an endgame.",
	"Thanks, that will do for now.",
	"We lost the kite over the quarry last autumn.",
	"Saturn takes about thirty years to circle the sun.",
	"Please stack the empty crates beside the loom.",
	"冰川每年向山谷移动几米。",
	"他在博物馆里临摹古代的印章。",
	"Der Imker räuchert den Bienenstock aus.",
	"¿Cuándo entró en erupción el volcán?",
}

// space is what is known about one model's vectors.
type space struct {
	id        int64
	landmarks []vector
	// centre is their mean. Most models put every text on one side, so only the way from there tells texts apart.
	centre vector
}

// spaceOf is nil unless the space in use is this endpoint's.
func (x *Index) spaceOf(ctx context.Context, endpoint llm.Endpoint) (*space, error) {
	row, err := x.options.Store.Read.VectorSpace(ctx, modelOf(endpoint))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s := &space{id: row.ID, centre: make(vector, row.Dimensions)}
	for data := range slices.Chunk(row.Landmarks, floatSize+len(s.centre)) {
		s.landmarks = append(s.landmarks, make(vector, len(s.centre)).addPacked(data))
		s.centre.addPacked(data)
	}
	for i := range s.centre {
		s.centre[i] /= float32(len(s.landmarks))
	}
	return s, nil
}
