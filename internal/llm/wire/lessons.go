package wire

import (
	"hash/maphash"
	"sync"

	"joey/internal/llm"
)

// Lesson is something that one model at one address has refused.
type Lesson struct {
	endpoint, part string
	// value is empty if the part is refused whatever its value.
	value string
	// seal is the hash of one message's opaque reasoning.
	seal uint64
}

const sealsPart = "opaque reasoning"

var (
	// learned lasts as long as the process, so that a refusal is not met on every request.
	learned  sync.Map
	sealSeed = maphash.MakeSeed()
)

// Learn keeps what was refused out of later requests.
func Learn(lessons []Lesson) {
	for _, lesson := range lessons {
		learned.Store(lesson, true)
	}
}

// Unlearn takes back lessons that did not help.
func Unlearn(lessons []Lesson) {
	for _, lesson := range lessons {
		learned.Delete(lesson)
	}
}

func (l Lesson) known() bool {
	_, known := learned.Load(l)
	return known
}

type optional struct {
	part, value string
	words       []string
}

// Refuses reports whether this model has refused a part, whatever its value.
func (r *Request) Refuses(part string) bool { return Lesson{endpoint: r.endpoint, part: part}.known() }

// Try reports whether to send a part that the request can do without.
// If so, a refusal that has the part's name or one of these words is blamed on it.
func (r *Request) Try(part string, words ...string) bool { return r.TryValue(part, "", words...) }

// TryValue is Try for a part that may be refused for this value alone.
func (r *Request) TryValue(part, value string, words ...string) bool {
	if r.Refuses(part) || (Lesson{endpoint: r.endpoint, part: part, value: value}).known() {
		return false
	}
	r.tried = append(r.tried, optional{part, value, append(words, part)})
	return true
}

// Blame returns a lesson for each optional part that a refusal names.
func (r *Request) Blame(names func(word string) bool, onlyItsValue bool) (lessons []Lesson) {
	for _, sent := range r.tried {
		lesson := Lesson{endpoint: r.endpoint, part: sent.part}
		if onlyItsValue {
			lesson.value = sent.value
		}
		for _, word := range sent.words {
			if names(word) {
				lessons = append(lessons, lesson)
				break
			}
		}
	}
	return lessons
}

// BlameSeals returns a lesson for all the opaque reasoning that was sent.
// What the model thinks from now on is bound to the history without it, and so stays good.
func (r *Request) BlameSeals() (lessons []Lesson) {
	for _, m := range r.Messages {
		if seal, has := r.seal(m); has && !seal.known() {
			lessons = append(lessons, seal)
		}
	}
	if len(lessons) > 0 {
		Learn([]Lesson{{endpoint: r.endpoint, part: sealsPart}})
	}
	return lessons
}

func (r *Request) seal(m *llm.Message) (lesson Lesson, has bool) {
	opaque := m.Opaque
	if len(opaque) == 0 && len(m.Calls) > 0 {
		opaque = m.Calls[0].Opaque
	}
	if len(opaque) == 0 || m.Origin != r.origin {
		return Lesson{}, false
	}
	return Lesson{endpoint: r.endpoint, seal: maphash.Bytes(sealSeed, opaque)}, true
}
