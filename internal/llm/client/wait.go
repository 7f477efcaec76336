package client

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"
)

var spokenWait = anyOf(`(?:(?:try again|retry|resets?) (?:in|after) |retrydelay=)((?:[\d.]+ ?(?:milliseconds?|seconds?|minutes?|hours?|secs?|mins?|ms|s|m|h) ?)+)`)

// waitHint takes the most exact hint that there is.
func (c *complaint) waitHint(header http.Header) time.Duration {
	wait := cmp.Or(readWait(header.Get("Retry-After-Ms")+"ms"), readWait(header.Get("Retry-After")))
	if spoken := spokenWait().FindStringSubmatch(c.text); wait == 0 && spoken != nil {
		units := strings.NewReplacer("milliseconds", "ms", "millisecond", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
			"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h", " ", "")
		wait = readWait(units.Replace(spoken[1]))
	}
	if wait == 0 && c.status == http.StatusTooManyRequests {
		wait = resetWait(header)
	}
	return wait
}

// resetWait is when the allowances that are used up come back. If none is at 0, it was the tokens that fell short.
func resetWait(header http.Header) time.Duration {
	var spent, tokens time.Duration
	for name := range header {
		if name = strings.ToLower(name); !strings.Contains(name, "ratelimit") || !strings.Contains(name, "reset") {
			continue
		}
		wait := readWait(header.Get(name))
		if left := header.Get(strings.Replace(name, "reset", "remaining", 1)); left == "0" || left == "" && !strings.Contains(name, "requests") {
			spent = max(spent, wait)
		} else if strings.Contains(name, "tokens") || left == "" {
			tokens = min(cmp.Or(tokens, wait), wait)
		}
	}
	return cmp.Or(spent, tokens)
}

// readWait reads a duration, a number of seconds, a Unix time or a date. What is past or unreadable is 0.
func readWait(text string) time.Duration {
	wait, _ := time.ParseDuration(text)
	switch number, _ := strconv.ParseFloat(text, 64); {
	case number > 1e14:
	case number > 1e12:
		wait = time.Until(time.UnixMilli(int64(number)))
	case number > 1e9:
		wait = time.Until(time.Unix(int64(number), 0))
	case number > 0:
		wait = time.Duration(number * float64(time.Second))
	}
	if date, err := http.ParseTime(text); err == nil {
		wait = time.Until(date)
	} else if date, err := time.Parse(time.RFC3339, text); err == nil {
		wait = time.Until(date)
	}
	return max(wait, 0)
}

func (c *complaint) waitInWords() string {
	if c.wait <= 0 {
		return "a minute"
	}
	return strconv.Itoa(int(max(c.wait.Round(time.Second), time.Second).Seconds())) + " s"
}
