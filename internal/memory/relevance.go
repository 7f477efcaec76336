package memory

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"joey/internal/store"
)

// A search is glad of any shared word. What rides unasked must share one that says what a message is about.

const (
	everydayEnglish = `anything ask back bad best better big come comes coming day days find first get gets getting give go goes going good got great
		help hey hi know left let like little long look lot made make makes maybe morning need needs new next nice night ok okay one
		put really right say second see set show something still sure take takes tell thank thanks thing things think time times today
		tomorrow tonight try turn use want wants way week well yes yesterday`
	everydayChinese = `今天 明天 昨天 早上 晚上 现在 时候 一下 一个 一点 一些 我的 帮我 什么 怎么 可以 不能 不用 不要 没有 知道 东西 谢谢`
	// mostOfIt is the share of a message from which lone Chinese characters count.
	mostOfIt = 0.6
)

var everyday = sync.OnceValue(func() []string { return strings.Fields(everydayEnglish) })

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func withoutEverydayWords(message string) string {
	var rest strings.Builder
	for piece := range strings.FieldsSeq(message) {
		// The apostrophe of "let's" ends the word.
		word, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimFunc(piece, unicode.IsPunct), "’", "'"), "'")
		if !slices.Contains(everyday(), strings.ToLower(word)) {
			rest.WriteString(piece + " ")
		}
	}
	message = rest.String()
	for word := range strings.FieldsSeq(everydayChinese) {
		message = strings.ReplaceAll(message, word, " ")
	}
	return message
}

// sharePair reports whether two letters that touch in one text do so in the other.
func sharePair(message, text string) bool {
	letters, text := []rune(strings.ToLower(message)), strings.ToLower(text)
	for i := 1; i < len(letters); i++ {
		if pair := letters[i-1 : i+1]; !slices.ContainsFunc(pair, isGap) && strings.Contains(text, string(pair)) {
			return true
		}
	}
	return false
}

func isGap(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// about returns the matches by words that a message seems to be about.
func (s *Service) about(ctx context.Context, message string, limit int) ([]store.Ranked, error) {
	const ends = 1000 // bytes, of which a search reads fewer
	if len(message) > 2*ends {
		message = message[:ends] + " " + message[len(message)-ends:]
	}
	message = withoutEverydayWords(message)
	matches, err := s.Store.Glance(ctx, store.Memories, message, limit)
	chinese := strings.ContainsFunc(message, isHan)
	return slices.DeleteFunc(matches, func(match store.Ranked) bool {
		if !chinese || match.Share == 0 || match.Share >= mostOfIt {
			return match.Share == 0
		}
		row, err := s.Store.Read.MemoryAt(ctx, match.ID)
		return err != nil || !sharePair(message, row.Text)
	}), err
}
