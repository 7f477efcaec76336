package shell_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joey/internal/android"
	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/tool"
	"joey/internal/tools/shell"
)

// terms reads a rule such as "allow git status", or "deny /regex/".
func terms(rule string) approval.Terms {
	effect, pattern, _ := strings.Cut(rule, " ")
	terms := approval.Terms{Tool: "shell_exec", Effect: approval.Effect(effect), Subject: pattern, Pattern: approval.Prefix}
	if strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
		terms.Subject, terms.Pattern = pattern[1:len(pattern)-1], approval.Regex
	}
	return terms
}

func (s terminal) grant(terms approval.Terms) error {
	_, err := s.Grant(s.t.Context(), s.Tools.Get("shell_exec"), terms)
	return err
}

func (s terminal) rules(rules ...string) {
	for _, rule := range rules {
		faulttest.OK(s.t, s.grant(terms(rule)))
	}
}

// try gives the gate's outcome for a command without running it, with the first obstacle if there is one.
func (s terminal) try(command string) string {
	trial, err := s.Try(s.t.Context(), s.Tools.Get("shell_exec"), tool.JSON(map[string]string{"command": command}))
	faulttest.OK(s.t, err)
	for _, ruling := range trial.Commands {
		if ruling.Obstacle != "" && trial.Outcome == "asks" {
			return "asks: " + string(ruling.Obstacle)
		}
	}
	return trial.Outcome
}

func TestRules(t *testing.T) {
	for _, row := range []struct {
		claim    string
		rules    []string
		outcome  string
		commands []string
	}{
		{"a prefix allows any arguments", []string{"allow ls"}, "runs", []string{"ls", "ls -la src", `'l's "a b"`, "ls # all", "ls 2>/dev/null", "ls >/dev/null 2>&1", "ls <in.txt"}},
		{"a prefix matches whole words", []string{"allow ls", "allow git log"}, "asks", []string{"lsof", "git logs", "git", "'git log'", "LS"}},
		{"every command must be allowed", []string{"allow ls"}, "asks", []string{"ls; id", "ls | id", "ls && id", "ls & id", "ls\nid", "(ls; id)", "# nothing", "ls # a \\\nid"}},
		{"several rules allow a line together", []string{"allow ls", "allow wc", "allow cd"}, "runs", []string{"ls | wc -l", "cd src && (ls || ls -a)", "if ls; then wc a; fi"}},
		{"a regular expression allows", []string{"allow /wc|wc -[lw] \\w+/"}, "runs", []string{"wc", "wc  -l 'a'"}},
		{"a regular expression must match the whole command", []string{"allow /wc|wc -[lw] \\w+/"}, "asks", []string{"wc -l a b", "xwc", "wc '-l a'", "wc; id"}},
		{"only plain words ride on an allow", []string{"allow /.*/"}, "asks: not_plain", []string{
			"A=1 ls", "ls $HOME", "ls $(ls)", "ls `ls`", "ls *", "ls ~", "ls {a,b}", `ls $'\x41'`, "ls $((1))", "ls >out", "ls >>out", "ls 2>out", "ls <>out", "ls >&3", "ls; >out",
			"ls() { ls; }; ls", "while ls; do ls; done", "export PATH=.; ls", "read PATH <a; ls", "cat <<E\na\nE", "ls \r# ; id", "cd a; cd b; ls",
		}},
		{"no rule allows what runs code", []string{"allow /.*/", "allow git"}, "asks: runs_code", []string{
			"./ls", "/bin/ls", "python3 a.py", "sh -c ls", "env ls", "xargs ls", "make", "git commit -m a", "git -c a=b status", "sort --compress-program=a", ". a",
		}},
		{"arguments and input stay in the workspace", []string{"allow cat", "allow cd", "allow cp"}, "asks: leaves_workspace", []string{
			"cat /etc/hosts", "cat ../secret.key", "cat link/a", "cat </etc/hosts", "cat <link", "cat -f/etc/hosts", "cat --from=/etc/hosts", "cat a=@link", "cat -xflink",
			"cd; cat a", "cd -; cat a", "cd ..", "cd sub && cat deep", "cat .ssh/id", "cp a .git/config", "cat FILE:///etc/hosts",
		}},
		{"a place that the rule spells out is allowed", []string{"allow df -h /sdcard", "allow /du /sdcard -[sh]+/"}, "runs", []string{"df -h /sdcard", "du /sdcard -sh"}},
		{"but no other", []string{"allow df -h /sdcard", "allow /du /sdcard.*/"}, "asks: leaves_workspace", []string{"df -h /sdcard /data", "du /sdcard/../data"}},
		{"a word with blanks in it is one word", []string{"allow /grep 'a b c' .*/"}, "asks: leaves_workspace", []string{"grep 'a b c' ../secret.key"}},
		{"a list of names could hold any", []string{"allow sort"}, "asks: leaves_workspace", []string{"sort --files0-from=list", "sort --fil list"}},
		{"outside text may not choose what is sent", []string{"allow curl", "allow nc host", "allow cat", "allow /ping .*/", "allow /wget -U 'a b' .*/"}, "runs_unless_marked", []string{
			"curl example.com", "cat a | nc host", "nc host <a", "ping host", "wget -U 'a b' example.com",
		}},
		{"nor what is written", []string{"allow sort", "allow uniq", "allow cp"}, "runs_unless_marked", []string{"sort -o b a", "sort --out=b a", "uniq a b", "uniq - b", "cp a b"}},
		{"git rides only beside what cannot change its settings", []string{"allow git", "allow cp"}, "asks: code_changed", []string{"cp a config; git status", "git log --output=config"}},
		{"git that only looks is allowed", []string{"allow git", "allow cd", "allow head"}, "runs", []string{"cd sub && git log --oneline main..fix | head", "git diff HEAD~1", "git status -uno", "git ls-files -o"}},
		{"a command that is spelt out holds under the mark", []string{"allow curl example.com", "allow /pkg update/"}, "runs", []string{"curl example.com", "pkg update"}},
		{"the phone and Joey always ask", []string{"allow /.*/"}, "always_asks", []string{"termux-torch on", "joey token", "ls; termux-location", "$LS", "l?"}},
		{"an ask outranks an allow", []string{"allow ls", "ask ls -R"}, "asks", []string{"ls -R", "ls -l -R", "ls; ls -R a"}},
		{"a deny outranks both", []string{"allow rm", "ask rm", "deny rm"}, "denied", []string{
			"rm a", "/bin/rm a", "ls | rm a", "echo $(rm a)", "f() { rm a; }", "A=1 rm a", "env A=1 rm a", "nohup nice -n 1 rm a", "ls | xargs -n 1 rm",
			"sh -c 'ls; rm a'", "eval rm a", "find . -exec rm {} +", "rm $X", "R=rm; $R a", "rm a\necho 'unclosed",
		}},
		{"a deny looks past options", []string{"deny git push"}, "denied", []string{"git push", "git -C site push", "git --no-pager push origin"}},
		{"a deny finds its options anywhere", []string{"deny rm -rf", "deny find -delete", "deny npm install -g", "deny git commit --author"}, "denied", []string{
			"rm -rf a", "rm -fr a", "rm -r -f a", "rm -rfv a", "rm a -rf", "find . -delete", "npm install a -g", "npm -g install a", "git commit -a --author=Mum",
		}},
		{"but needs all of them", []string{"deny rm -rf", "deny ls -delete", "deny ls --all", "deny cat -"}, "asks", []string{
			"rm -r a", "rm rf", "rm -f --verbose a", "ls -del -t", "ls -al", "cat -n a",
		}},
		{"a deny's regular expression matches anywhere", []string{"deny /\\.env\\b/"}, "denied", []string{"cat a/.env", "cat <.env", "ls; echo a >>.env", "sh -c 'cp .e\"\"nv a'"}},
		{"a deny catches nothing else", []string{"deny rm", "deny git push", "allow /.*/", "allow git"}, "runs", []string{"echo rm", "git log push", "ls rm"}},
		{"a refusal comes before any rule", []string{"allow rm"}, "refused", []string{"rm -rf /"}},
	} {
		t.Run(row.claim, func(t *testing.T) {
			s := setUp(t)
			s.put("sub/a", "")
			faulttest.OK(t, os.Symlink(t.TempDir(), filepath.Join(s.space.Dir, "link")))
			faulttest.OK(t, os.Symlink(t.TempDir(), filepath.Join(s.space.Dir, "sub/deep")))
			s.rules(row.rules...)
			for _, command := range row.commands {
				if got := s.try(command); got != row.outcome {
					t.Errorf("%q: got %q, want %q", command, got, row.outcome)
				}
			}
		})
	}
}

func TestDenyThatHiddenWordsCouldMatchAsks(t *testing.T) {
	for command, want := range map[string]string{"pkg $ACTION": "asks", "pkg rem*": "asks", "pkg list $NAME": "runs", "ls $HOME": "runs"} {
		s := setUp(t)
		faulttest.OK(t, s.grant(approval.Terms{Tool: "shell_exec", Effect: approval.Allow, Subject: command}))
		if s.rules("deny pkg remove"); s.try(command) != want {
			t.Errorf("%q: got %q, want %q", command, s.try(command), want)
		}
	}
}

func TestRuleForGitLapsesWhenItsSettingsChange(t *testing.T) {
	s := setUp(t)
	s.rules("allow git status", "allow ls")
	s.put("main.py", "changed")
	got := []string{s.try("git status -s")}
	s.put(".git/config", "changed")
	got = append(got, s.try("git status -s"), s.try("ls"))
	s.rules("allow git status")
	if got = append(got, s.try("git status -s")); !slices.Equal(got, []string{"runs", "asks: code_changed", "runs", "runs"}) {
		t.Errorf("got %q", got)
	}
}

func TestRuleHasADailyCountAndPlainWords(t *testing.T) {
	s := setUp(t)
	limited := terms("allow  echo   hi ")
	limited.DailyLimit, limited.ExpiresAt = 2, time.Date(2100, 1, 2, 3, 4, 0, 0, time.UTC)
	faulttest.OK(t, s.grant(limited))
	var got []string
	for _, command := range []string{"echo hi; echo hi there", "echo hi; true", "echo hi", "echo hi"} {
		record, card := s.Call(approval.Deny, gatetest.Request("shell_exec", "command", command))
		if got = append(got, string(record.Decision)); card != nil && len(card.Reasons) > 0 {
			got = append(got, card.Reasons[0].Code)
		}
	}
	if want := []string{"grant", "deny", "grant", "deny", "spent"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	grants, err := s.Grants(t.Context(), func(string) string { return "Shell" })
	if err != nil || grants[0].Text != "Allow: Shell, for commands that start with echo hi, up to 2 a day, until 2100-01-02 03:04 UTC" {
		t.Errorf("got %+v and %v", grants, err)
	}
}

func TestWhatNoRuleAllows(t *testing.T) {
	s := setUp(t)
	s.SetMode(config.Auto)
	s.rules("allow echo", "allow /true|fals[e]/")
	faulttest.OK(t, s.grant(approval.Terms{Tool: "shell_exec", Effect: approval.Allow, Subject: "pwd"}))
	for claim, request := range map[string]tool.Request{
		"a background command":             gatetest.Request("shell_exec", "command", "echo", "background", true),
		"more than an exact grant's words": gatetest.Request("shell_exec", "command", "pwd -P"),
		"a pattern's own text":             gatetest.Request("shell_exec", "command", "true|fals[e]"),
	} {
		if _, card := s.Call(approval.Deny, request); card == nil {
			t.Errorf("%s ran without a card", claim)
		}
	}
}

func TestDenyHoldsForAnotherToolsCommandAndAllowDoesNot(t *testing.T) {
	s := setUp(t)
	s.rules("allow ls", "deny node")
	type input struct {
		Command string `json:"command"`
	}
	s.Add(tool.New(tool.Spec[input, string]{
		Info:    tool.Info{Name: "serve", Family: "test", Title: "Serve", Doc: "Serve.", Risk: tool.Danger},
		Prepare: func(in *input) (tool.Action, error) { return shell.DescribeServer(in.Command, s.space.Dir, s.space) },
		Run:     func(context.Context, tool.Caller, input) (string, error) { return "", nil },
	}))
	gatetest.Want(t, s.Do("serve", "command", "node app.js"), tool.Denied, "denied_by_rule")
	if _, card := s.Call(approval.Deny, gatetest.Request("serve", "command", "ls")); card == nil {
		t.Error("it ran without a card")
	}
	// A deny without a pattern holds too: for one program, and then for the whole shell.
	for _, row := range [][2]string{{"ruby", "cd . && ruby app.rb"}, {"", "true"}} {
		faulttest.OK(t, s.grant(approval.Terms{Tool: "shell_exec", Effect: approval.Refuse, Subject: row[0]}))
		gatetest.Want(t, s.Do("serve", "command", row[1]), tool.Denied, "denied_by_rule")
	}
}

func TestUnfitRulesAreNotStored(t *testing.T) {
	s := setUp(t)
	for rule, code := range map[string]string{
		"allow python3": "rule_cannot_allow", "allow git commit": "rule_cannot_allow", "allow termux-torch": "rule_cannot_allow", "allow ./build": "rule_cannot_allow",
		"allow A=1 ls": "rule_cannot_allow", "deny git *": "rule_bad_pattern", "deny ls; rm": "rule_bad_pattern", "deny /(/": "rule_bad_pattern", "deny  ": "rule_bad_pattern",
		"allow /a)|(b/": "rule_bad_pattern", "allow  ": "rule_bad_pattern",
	} {
		faulttest.Want(t, s.grant(terms(rule)), code)
	}
	_, err := s.Grant(t.Context(), s.Tools.Get("shell_stop"), approval.Terms{Tool: "shell_stop", Effect: approval.Refuse, Subject: "a", Pattern: approval.Prefix})
	faulttest.Want(t, err, "rule_bad_pattern", "shell_stop")
}

// The shell here finds only stand-ins that write down how they were called.
func TestRealShellRunsOnlyWhatRulesMatch(t *testing.T) {
	s := setUp(t)
	s.rules("allow aa", "allow bb one", "allow /cc( one)?/")
	programs, log := t.TempDir(), filepath.Join(t.TempDir(), "log")
	for _, name := range []string{"aa", "bb", "cc", "dd"} {
		standIn := "#!/bin/sh\nline=" + name + "; for word; do line=\"$line <$word>\"; done; printf '%s\\0' \"$line\" >>" + log + "\n"
		faulttest.OK(t, os.WriteFile(filepath.Join(programs, name), []byte(standIn), 0o700))
	}
	pieces := rapid.SampledFrom([]string{
		"aa", "aa ", " aa ", "bb one", "bb ", "cc", "dd", ";dd", "\ndd", " one", " ", " ", "\t", "\n", "\r", "\v", "\f", "\u00a0", ";", "&&", "||", "|", "&", "(", ")", "{ ", "; }", "!", "#", " #",
		"'", `"`, `\`, "\\\n", "''", "`", "$", "$(", "${x}", "x=", "*", "[", "]", "~", ">", ">&", "<", "<<", "2>&1", " 2>/dev/null ", "if ", "; then ", "; fi",
	})
	allowed := 0
	proptest.Check(t, func(t *rapid.T) {
		for _, tail := range rapid.SliceOfN(rapid.SliceOfN(pieces, 1, 7), 15, 15).Draw(t, "lines") {
			line := "aa " + strings.Join(tail, "")
			if !strings.HasPrefix(s.try(line), "runs") {
				continue
			}
			allowed++
			sh := exec.CommandContext(t.Context(), android.Shell(), "-c", "--", line)
			sh.Dir, sh.Env = s.space.Dir, []string{"PATH=" + programs, "HOME=" + programs}
			printed, _ := sh.CombinedOutput()
			calls, _ := os.ReadFile(log)
			_ = os.Remove(log)
			for call := range strings.FieldsFuncSeq(string(calls), func(r rune) bool { return r == 0 }) {
				if !strings.HasPrefix(call, "aa") && !strings.HasPrefix(call, "bb <one>") && call != "cc" && call != "cc <one>" {
					t.Fatalf("%q ran %q", line, call)
				}
			}
			if files, _ := os.ReadDir(s.space.Dir); len(files) > 0 || strings.Contains(string(printed), "not found") {
				t.Fatalf("%q wrote %v, and printed %q", line, files, printed)
			}
		}
	})
	if allowed < 100 {
		t.Errorf("only %d lines were allowed", allowed)
	}
}

func TestDisguiseEscapesNoDeny(t *testing.T) {
	s := setUp(t)
	s.rules("allow /.*/", "deny pkg remove", "deny /^mv .*notes/")
	proptest.Check(t, func(t *rapid.T) {
		line := disguise(t, rapid.SampledFrom([]string{"pkg remove a", "pkg -y re''move", `"mv" a notes`}).Draw(t, "command"))
		if got := s.try(line); got != "denied" {
			t.Fatalf("%q %s", line, got)
		}
	})
}
