package client

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"joey/internal/llm/wire"
)

// phrases are the ways in which providers say one thing. They are compiled when first needed, to keep start-up quick.
type phrases func() *regexp.Regexp

func anyOf(patterns ...string) phrases {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

func (c *complaint) matches(p phrases) bool { return p().MatchString(c.text) }

const (
	picture = `(image|vision|multi-?modal|mmproj)`
	lacking = `(not support|n't support|unsupported|not enabled|not allowed|not accept|only supported|unknown variant|no endpoints|missing data|not an? )`
)

var (
	aboutKey    = anyOf(`api.key (is )?(not valid|invalid|expired)`, `(incorrect|invalid|valid|wrong).(x.)?api.key`)
	aboutCall   = anyOf(`tool_use_failed`, `(error parsing|failed to parse) tool call`, `tool call validation failed`)
	aboutCredit = anyOf(`insufficient.(quota|balance|funds)`, `credits`, `credit balance`, `(spend(ing)?|hard|api usage).limit`, `billing_(error|not_active)`)
	aboutQuota  = anyOf(`current quota`)
	aboutModel  = anyOf(`model_not_found`, `model_decommissioned`, `(invalid|unknown) model`, `model\b.{0,100}(not exist|not found|decommissioned)`)
	aboutLength = anyOf(
		`(prompt|input|request|conversation)( is)? too (long|large)`, `context (window|length|size|limit)`, `context_(length|size)`,
		`token count.{0,40}exceeds`, `exceed.{0,40}(token limit|max\w* (number of )?(input )?tokens)`, `maximum prompt length`,
		`reduce the length`, `inputs. tokens`,
	)
	aboutPlanSize   = anyOf(`request too large`)
	aboutVision     = anyOf(picture+`.{0,80}`+lacking, lacking+`.{0,80}`+picture, `content.{0,20} must be a string`)
	aboutOnePicture = anyOf(`format`, `media.type`, `mime`, `dimension`, `could not (process|decode)`, `unsupported image\b[^ _]`)
	aboutContent    = anyOf(`content.(filter|policy|management)`, `flagged`)
	aboutSeal       = anyOf(
		`signature`, `bound to a different`, `encrypted.content.{0,200}(verif|decrypt)`, `invalid_encrypted_content`,
		`thinking.{0,60}cannot be modified`, `without its required`,
	)
	aboutValue = anyOf(
		`supported values`, `(must|should) be`, `(less|greater) than`, `range`, `between`, `at (most|least)`, `maximum`, `minimum`,
		`one of`, `(invalid|think) value`, `too (long|large|many)`, `non-whitespace`, `mandatory`, `disabled`,
	)
	namedWindow = anyOf(
		`n_ctx\W{1,3}(\d+)`, `(?:limit: \d+ \+ )?\d+ (?:tokens )?> (\d[\d,]*)`, `(\d[\d,]*) maximum context`, `must be <= (\d+)`,
		`(?:context (?:window|length|size)|prompt length|tokens allowed|limit)(?: is| of| only|:)* \(?(\d[\d,]*)`,
	)
)

var streamedStatuses = []struct {
	label  phrases
	status int
}{
	{anyOf(`rate.limit`, `resource_exhausted`, `too.many.requests`), http.StatusTooManyRequests},
	{anyOf(`authentication_error`), http.StatusUnauthorized},
	{anyOf(`not_found_error`), http.StatusNotFound},
	{anyOf(`invalid_(request|prompt|argument|image)`, `permission_error`), http.StatusBadRequest},
}

// isOverflow takes a 429 for one only if the request alone is over the plan's limit, which waiting cannot mend.
func (c *complaint) isOverflow() bool {
	if c.status == http.StatusTooManyRequests {
		return c.matches(aboutPlanSize)
	}
	return c.status == http.StatusRequestEntityTooLarge || c.matches(aboutLength)
}

// window is the limit that an overflow names, or 0.
func (c *complaint) window() int {
	groups := namedWindow().FindStringSubmatch(c.text)
	if groups == nil || strings.Contains(c.text, "bytes") {
		return 0
	}
	tokens, _ := strconv.Atoi(strings.ReplaceAll(strings.Join(groups[1:], ""), ",", ""))
	return tokens
}

// lessons returns what the request should go without, if the refusal names anything.
func (c *complaint) lessons(request *wire.Request) []wire.Lesson {
	if c.matches(aboutSeal) {
		return request.BlameSeals()
	}
	return request.Blame(c.names, c.matches(aboutValue))
}

// names reports whether the text has a field's name as a whole word, with or without its underscores.
func (c *complaint) names(field string) bool {
	return regexp.MustCompile(`\b` + strings.ReplaceAll(regexp.QuoteMeta(field), "_", "_?") + `\b`).MatchString(c.text)
}
