package privacy

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// patterns are compiled at first use, to keep them out of the daemon's start.
var patterns = sync.OnceValue(func() (p struct{ cue, linkCue, token, money, date *regexp.Regexp }) {
	p.cue = regexp.MustCompile(`(?i)code|\botp\b|\bm?tan\b|\bpin\b|pass(word|key|wort|e\b)|verif|authent|authori|\b2fa\b|\bmfa\b|token|one.time|` +
		`(log|sign).?(in|on)\b|confirm\b.{0,40}\bwith|(do not|don.t|never) (share|give)|c[oó]digo|codice|clave|senha|contraseña|\bko+d|\bmã\b|şifre|` +
		`код|парол|κωδικ|קוד|رمز|كود|کد|कोड|ओटीपी|รหัส|コード|認証|暗証|パスワード|인증|코드|[码碼]|验证|驗證|口令`)
	p.linkCue = regexp.MustCompile(`(?i)verif|reset|magic|one.time|(log|sign).?in\b|authent|验证|驗證|登录|登入|重置`)
	// A link; digits in groups; or a word of letters and digits, which may have hyphens.
	p.token = regexp.MustCompile(`https?://[!-~]+|\p{Nd}{2,4}(?:[ \x{A0}]\p{Nd}{2,4})+\b|\p{Nd}(?: \p{Nd}){3,}|[A-Za-z\p{Nd}]+(?:-[A-Za-z\p{Nd}]+)*`)
	p.money = regexp.MustCompile(`^ ?(?:\p{Sc}|元|円|원|年|(?:USD|EUR|GBP|INR|CNY|RMB|CHF)\b|[.,]\p{Nd}{2}\b)`)
	p.date = regexp.MustCompile(`^(?:(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d-[0-3]?\d-(?:19|20)\d\d)$`)
	return p
})

// finderFor returns a function that replaces the codes in any part of this message.
//
// Where the message speaks of a code, anything that could be one is. Elsewhere only six digits are.
// It errs toward masking: that costs a card, and a miss costs an account.
func finderFor(message string) func(text string, replace func(code string) string) string {
	p := patterns()
	cued, linkCued := p.cue.MatchString(message), p.linkCue.MatchString(message)
	return func(text string, replace func(string) string) string {
		var out strings.Builder
		done := 0
		for _, span := range p.token.FindAllStringIndex(text, -1) {
			token := text[span[0]:span[1]]
			var masked string
			if strings.Contains(token, "://") {
				masked = maskLink(token, cued, linkCued, replace)
			} else if masked = token; isCode(text[:span[0]], token, text[span[1]:], cued, text == token) {
				masked = replace(token)
			}
			out.WriteString(text[done:span[0]] + masked)
			done = span[1]
		}
		return out.String() + text[done:]
	}
}

// maskLink hides what follows the host of a link that signs in by itself, or repeats the code.
func maskLink(link string, cued, linkCued bool, replace func(string) string) string {
	scheme, rest, _ := strings.Cut(link, "://")
	end := strings.IndexAny(rest, "/?#")
	if end < 0 || end == len(rest)-1 {
		return link
	}
	if path := rest[end+1:]; linkCued || cued && strings.ContainsFunc(path, unicode.IsDigit) {
		return scheme + "://" + rest[:end+1] + replace(path)
	}
	return link
}

func isCode(before, token, after string, cued, alone bool) bool {
	var digits, letters, lower int
	for _, r := range token {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsLower(r):
			lower++
			fallthrough
		case unicode.IsLetter(r):
			letters++
		}
	}
	p := patterns()
	previous, _ := utf8.DecodeLastRuneInString(before)
	size := digits + letters
	switch {
	case size < 4 || unicode.Is(unicode.Sc, previous) || previous == '+' || p.date.MatchString(token) || p.money.MatchString(prefix(after)):
		return false
	case !cued:
		return letters == 0 && (digits == 6 || alone && digits <= 8)
	case letters == 0:
		// Beside a code, a longer run in groups may be that code and another number.
		return digits <= 10 || strings.ContainsAny(token, " \u00a0")
	case digits > 0:
		return size <= 24
	}
	// Letters alone count only in capitals, straight after the word that announces them.
	return lower == 0 && size <= 12 && announced(before)
}

// prefix keeps a pattern from scanning all of a long message for each token.
func prefix(text string) string { return text[:min(len(text), 16)] }

func announced(before string) bool {
	lead := strings.ToLower(strings.TrimRight(before[max(len(before)-24, 0):], " :：\n"))
	for _, ending := range []string{"code", "code is", "otp", "otp is", "码", "码是", "码为"} {
		if strings.HasSuffix(lead, ending) {
			return true
		}
	}
	return false
}
