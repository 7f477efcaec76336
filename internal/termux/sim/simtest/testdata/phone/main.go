// The simulated phone's commands, and nothing else.
package main

import (
	"os"

	"joey/internal/termux/sim"
)

func main() { os.Exit(sim.Main(os.Args[2:], os.Stdin, os.Stdout)) }
