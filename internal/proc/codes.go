package proc

import (
	"regexp"
	"sync"
)

var terminalCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\(B)`) })

// Plain takes out of what a program printed the codes that colour it or move the cursor.
func Plain(printed string) string { return terminalCodes().ReplaceAllString(printed, "") }
