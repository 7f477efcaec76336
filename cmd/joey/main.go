// Command joey is an agent that lives in an Android phone and asks before it acts.
package main

import (
	"os"

	"joey/internal/cli"
)

func main() { os.Exit(cli.Main()) }
