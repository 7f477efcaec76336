package privacy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"joey/internal/tool"
)

// Cues are matched in folded text, so they have no capitals or accents.
const (
	codeWords = `code|\botps?|(?:\b|sms|mobile|push)m?tan\b|\bpin\b|pass(?:word|key|wort|phrase)|mot de passe|kennwort|wachtwoord|codigo|codice|\bcodul|` +
		`clave|senha|contrasena|\bko+d|skode?\b|koodi|haslo|sifre|\bma (?:xac|otp)|msimbo|код|парол|κωδικ|קוד|סיסמ|رمز|كود|کد|کوڈ|كلمة المرور|` +
		`कोड|ओटीपी|কোড|ওটিপি|รหัส|コード|認証|暗証|パスワード|(?:確認|セキュリティ)番号|인증|승인번호|코드|[码碼]|口令`
	otherCues = `verif|authent|authori|\b2fa\b|\bmfa\b|token|one.time|\b(?:log|sign).?(?:in|on)\b|security (?:number|key)|access key|` +
		`\benter\b.{0,30}\bto\b|(?:do not|don.t|never) share|не сообщайте|для входа|验证|驗證`
	// These have a cue in them, and are none.
	notCues    = `(?:post|zip|bar|dress|area|qr|promo|discount|source) ?code|\ba tan\b|号码|號碼|码头|碼頭|二维码|数码|尺码`
	linkCues   = `verif|reset|magic|one.time|\b(?:log|sign).?in\b|authent|your (?:\w+ )?account|password|anmeld|connexion|sesion|验证|驗證|登录|登入|重置`
	currencies = `\p{Sc}|元|円|\b(?:usd|eur|gbp|inr|cny|rmb|chf|rs|kr)\b`
	// joiner is what may stand between the groups of a code.
	joiner = `[ .\x{A0}\x{202F}\x{200B}\x{2010}-\x{2015}]`
)

// patterns are compiled at first use, to keep them out of the daemon's start.
var patterns = sync.OnceValue(func() (p struct{ cue, notCue, linkCue, announces, secret, token, priced, plain, branded *regexp.Regexp }) {
	p.cue, p.notCue = regexp.MustCompile(tool.Fold(codeWords+"|"+otherCues)), regexp.MustCompile(notCues)
	p.linkCue = regexp.MustCompile(linkCues)
	p.announces = regexp.MustCompile(`(?:` + tool.Fold(codeWords) + `)\pL{0,3}(?: (?:is|ist|lautet|es|est|e))?[^\pL\pN]{0,3}$`)
	p.secret = regexp.MustCompile(`(?i)(?:code|c[oó]digo|password|passwort|otp|pin)(?:(?: is| ist| lautet| es| est):? |: ?)(\S{4,32})`)
	// A link; digits in groups; or a word of letters and digits, which may have hyphens.
	p.token = regexp.MustCompile(`(?:https?://|(?:[A-Za-z0-9-]+\.)+[a-z]{2,}/)[!-~]+|\p{Nd}(?: \p{Nd}){3,}|` +
		`\p{Nd}{2,5}(?:` + joiner + `\p{Nd}{2,})+|[A-Za-z\p{Nd}]+(?:-[A-Za-z\p{Nd}]+)*`)
	p.priced = regexp.MustCompile(`(?i)(?:` + currencies + `)[. ]{0,2}\x00|\x00 ?(?:` + currencies + `|年|원)(?:$|[^\p{Nd} ]| \D)|\x00[.,]\d\d(?:$|\D)`)
	p.plain = regexp.MustCompile(`(?i)^(?:(?:19|20)\d\d[-.][01]\d[-.][0-3]\d|[0-3]?\d[-.][0-3]?\d[-.](?:19|20)?\d\d|\d+\.\d\d?|\d+(?:st|nd|rd|th|[ap]m|[kmg]b|mins?))$`)
	p.branded = regexp.MustCompile(`^[A-Z]{1,3}-\d{5,8}$`)
	return p
})

// finder knows how much of one message to suspect. It errs toward masking: that costs a card, and a miss costs an account.
type finder struct {
	// cued messages speak of a code, linked ones of signing in, and automated ones come from a service.
	cued, linked, automated bool
}

func finderFor(message string, automated bool) finder {
	p := patterns()
	folded := p.notCue.ReplaceAllString(tool.Fold(message), " ")
	return finder{cued: p.cue.MatchString(folded), linked: p.linkCue.MatchString(folded), automated: automated}
}

// find returns where the codes in a part of the message start and end, in order.
func (f finder) find(text string) (spans [][2]int) {
	p := patterns()
	if f.cued {
		for _, match := range p.secret.FindAllStringSubmatchIndex(text, -1) {
			word := strings.TrimRight(text[match[2]:match[3]], ".,;!)")
			if end := match[2] + len(word); isSecretWord(word, text[end:]) && f.announced(text[:match[2]]) {
				spans = append(spans, [2]int{match[2], end})
			}
		}
	}
	words := len(spans)
	for _, span := range p.token.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		if slices.ContainsFunc(spans[:words], func(word [2]int) bool { return start < word[1] && end > word[0] }) {
			continue
		}
		if token := text[start:end]; strings.Contains(token, "/") {
			start += f.pathOf(token)
		} else if !f.isCode(text[:start], token, text[end:]) {
			continue
		}
		if start < end {
			spans = append(spans, [2]int{start, end})
		}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	return spans
}

// isSecretWord tells "Your code is qwxz" from "Your code is valid for ten minutes". It leaves numbers to isCode.
func isSecretWord(word, after string) bool {
	first, size := utf8.DecodeRuneInString(word)
	odd := strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) })
	return len(word) >= 4 && unicode.IsLetter(first) && first < utf8.RuneSelf && !strings.Contains(word, "/") &&
		(odd || strings.TrimLeft(after, ". ") == "" || strings.HasPrefix(after, "\n"))
}

// pathOf is where to start hiding a link that signs in by itself or repeats the code: after its host. For any other it is the end.
func (f finder) pathOf(link string) int {
	host := 0
	if scheme := strings.Index(link, "://"); scheme >= 0 {
		host = scheme + len("://")
	}
	path := host + strings.IndexAny(link[host:], "/?#") + 1
	if path > host && (f.linked || f.cued && strings.ContainsFunc(link[path:], unicode.IsDigit)) {
		return path
	}
	return len(link)
}

// near is as much context as a pattern is shown, so that a long message is not scanned for each token.
const near = 48

func (f finder) announced(before string) bool {
	p := patterns()
	return f.cued && p.announces.MatchString(p.notCue.ReplaceAllString(tool.Fold(before[max(len(before)-near, 0):]), " "))
}

func (f finder) isCode(before, token, after string) bool {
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
	const usual = 6
	p, size := patterns(), digits+letters
	switch {
	case size < 4 || digits == 0 && lower > 0:
		return false
	case digits == 0:
		return f.cued && size <= 12 && (strings.HasPrefix(after, " is your") || f.announced(before))
	case p.branded.MatchString(token) || f.announced(before) || f.cued && size == usual && letters == 0 && len(token) == usual:
		return true
	case strings.HasSuffix(before, "+") || p.plain.MatchString(token) || p.priced.MatchString(before[max(len(before)-8, 0):]+"\x00"+tool.Prefix(after, 8)):
		return false
	case f.cued:
		// Beside a code, a longer run in groups may be that code and another number.
		return letters > 0 && size <= 24 || digits <= 10 || strings.Contains(token, " ")
	}
	return letters == 0 && (digits == usual || digits <= 8 && (f.automated || strings.TrimSpace(before+after) == ""))
}
