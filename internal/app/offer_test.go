package app_test

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// offered returns the tools beyond the core that go to the model with a message.
func (d *daemon) offered(session, message string) []string {
	d.Send(session, message).Ends("end_turn")
	return slices.DeleteFunc(d.model.Latest().ToolNames(), func(name string) bool { return d.Tools.Get(name).Core })
}

// score counts a set's requests, those that came with their tool, and the tools that all came with.
func (d *daemon) score(set string) (asked, found, offered int) {
	text, err := os.ReadFile("testdata/requests-" + set + ".tsv")
	must(d.T, err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	for _, line := range lines {
		right, request, _ := strings.Cut(line, "\t")
		names := d.offered("", request)
		if slices.ContainsFunc(strings.Split(right, ","), func(name string) bool { return slices.Contains(names, name) }) {
			found++
		} else if set != "held-out" {
			d.T.Logf("%q wants %s, and got %v", request, right, names)
		}
		offered += len(names)
	}
	d.T.Logf("%s: %d of %d, with %.1f tools beyond the core", set, found, len(lines), float64(offered)/float64(len(lines)))
	return len(lines), found, offered
}

// The held-out requests are the check on tuning: do not read them to pick keywords.
func TestEverydayRequestsFindTheirToolAtOnce(t *testing.T) {
	d, _ := withPhone(t)
	asked, found, offered := d.score("tuning")
	moreAsked, moreFound, moreOffered := d.score("held-out")
	if asked, found, offered = asked+moreAsked, found+moreFound, offered+moreOffered; asked != 150 || found*100 < asked*95 || offered > 4*asked {
		t.Errorf("%d of %d requests found their tool, among %d in all", found, asked, offered)
	}
}

func TestRequestsAboutFilesAndCodeDoToo(t *testing.T) {
	d, _ := withPhone(t)
	d.set("python", object{"jupyter_url": d.model.URL})
	if asked, found, offered := d.score("work"); found*100 < asked*95 || offered > 5*asked {
		t.Errorf("%d of %d requests found their tool, among %d in all", found, asked, offered)
	}
}

func TestSmallTalkAddsNoTools(t *testing.T) {
	d, _ := withPhone(t)
	session := d.Send("", "hello").Ends("end_turn").Session
	for _, message := range []string{
		"thanks, that helps", "What is the capital of Peru?", "Tell me a joke", "Explain how vaccines work", "Write a haiku about autumn",
		"I had a long day today", "What is 17 times 23?", "你好", "谢谢你", "讲个笑话吧", "秘鲁的首都是哪里？", "帮我写一首关于秋天的诗",
	} {
		if names := d.offered(session, message); len(names) > 0 {
			t.Errorf("%q added %v", message, names)
		}
	}
}
