package app

import (
	"fmt"
	"os"
	"testing"
)

func TestOnlyPagesThatTheFileCanGiveBackAreDropped(t *testing.T) {
	var smaps string
	for i, mapping := range [][4]string{
		{"r-xp", "/my joey", "0", "0"},
		{"r--p", "/my joey", "0", "0"},
		{"r--p", "/my joey", "640", "0"},
		{"r--p", "/my joey", "0", "640"},
		{"rw-p", "/my joey", "0", "0"},
		{"r-xp", "/old/my joey", "0", "0"},
		{"r--p", "", "0", "0"},
	} {
		smaps += fmt.Sprintf("%d0-%d0 %s 00000000 fe:00 7   %s\nRss:  8 kB\nAnonymous:  %s kB\nSwap:  %s kB\nVmFlags: rd\n", i+1, i+2, mapping[0], mapping[1], mapping[2], mapping[3])
	}
	if got := fmt.Sprintf("%x %x", untouched(smaps, "/my joey"), untouched(smaps, "")); got != "[[10 20] [20 30]] []" {
		t.Errorf("got %s", got)
	}

	program, _ := os.Executable()
	if own, err := os.ReadFile("/proc/self/smaps"); len(untouched(string(own), program)) == 0 {
		t.Errorf("this program has no such mapping, or %v", err)
	}
}
