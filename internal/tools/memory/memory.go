// Package memory declares the tools that remember and recall.
package memory

import (
	"strings"

	"joey/internal/memory"
	"joey/internal/tool"
	"joey/internal/workspace"
)

type kit struct {
	memory *memory.Service
	space  *workspace.Workspace
}

// Tools returns the tools. None asks under the outside-text mark, since what they then write waits for the owner.
func Tools(service *memory.Service, space *workspace.Workspace) []*tool.Tool {
	k := kit{service, space}
	return []*tool.Tool{k.store(), k.recall(), k.rememberFact(), k.correct(), k.forget(), k.summary(), k.storeImage()}
}

func short(text string) string { return tool.Clip(strings.Join(strings.Fields(text), " "), 80) }
