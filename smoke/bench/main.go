// Command bench measures a built joey from outside, and prints the figures beside their targets.
//
// Given PicoClaw's binary too, it measures both in turns and judges the targets
// that are ratios. It fails if a target is missed or a figure fails its checks.
// The rows are listed in rows.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"syscall"
)

func main() {
	joey := flag.String("joey", "bin/joey", "the joey binary")
	peer := flag.String("peer", "", "PicoClaw's binary, which is run where only loopback exists")
	only := flag.String("only", "", "measure only the rows whose names match this regular expression")
	flag.StringVar(&locomoFile, "locomo", "", "LoCoMo's conversations, for the row on recall")
	flag.Parse()

	err := run(*joey, *peer, *only)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(joey, peer, only string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	wanted, err := regexp.Compile("(?i)" + only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	var chosen []row
	for _, r := range rows {
		if wanted.MatchString(r.name) {
			chosen = append(chosen, r)
		}
	}
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name matches %q", only)
	}

	programs := []*program{newJoey(joey)}
	if peer != "" {
		if !isolated() {
			return rerunIsolated(ctx)
		}
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("refusing to run the peer: %w", err)
		}
		programs = append(programs, newPicoClaw(peer))
	}
	l, err := newLab(ctx, programs)
	if err != nil {
		return err
	}
	return errors.Join(report(os.Stdout, l, chosen), l.close())
}
