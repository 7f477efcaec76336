package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"time"

	"joey/internal/git/gittest"
)

var gitRows = []row{
	{"`git_status` after one changed file among 1,000", inMillis, nil, each(gitAfterEdit(1000, gitStatus, "status", "--porcelain"))},
	{"`git_status` after one changed file among 10,000", inMillis, nil, each(gitAfterEdit(10_000, gitStatus, "status", "--porcelain"))},
	{"`git_add` and `git_commit`, each with its undo record, one changed file among 1,000", inMillis, nil, each(gitAfterEdit(1000, gitCommit))},
	{"`git_add` and `git_commit`, each with its undo record, one changed file among 10,000", inMillis, nil, each(gitAfterEdit(10_000, gitCommit))},
	{"`git_clone` of 1,000 files from loopback, with its undo record", inMillis, nil, each(gitClone)},
}

// repository makes a repository of the workspace, through Joey's tools.
func (d *daemon) repository(count int) (*planted, error) {
	p, err := d.plant(count)
	if err != nil {
		return nil, err
	}
	if _, err := drain(d.send(http.MethodPatch, "/api/settings", strings.NewReader(`{"permissions":{"mode":"auto"}}`))); err != nil {
		return nil, err
	}
	if _, err := d.runTool("git_init", object{}, &struct{}{}); err != nil {
		return nil, err
	}
	_, err = p.record(count)
	return p, err
}

func (p *planted) record(files int) (time.Duration, error) {
	var commit struct{ Files int }
	adding, errAdd := p.runTool("git_add", object{}, &struct{}{})
	committing, err := p.runTool("git_commit", object{"message": "Edit"}, &commit)
	return adding + committing, cmp.Or(errAdd, err, expect(commit.Files == files, "the commit has %d files", commit.Files))
}

func gitCommit(p *planted) (time.Duration, error) { return p.record(1) }

func gitStatus(p *planted) (time.Duration, error) {
	var status struct{ Items []struct{} }
	took, err := p.runTool("git_status", object{}, &status)
	_, errRecord := p.record(1)
	return took, cmp.Or(err, errRecord, expect(len(status.Items) == 1, "the status has %d files", len(status.Items)))
}

// gitAfterEdit sets beside Joey's time that of the git program, which runs these arguments or else commits, in a repository of its own.
func gitAfterEdit(count int, work func(*planted) (time.Duration, error), args ...string) func(*daemon) (figure, error) {
	return func(d *daemon) (figure, error) {
		p, err := d.repository(count)
		if err != nil {
			return figure{}, err
		}
		// Git reads again each file that is from the same second as its index.
		d.lab.sleep(time.Second)
		if err := cmp.Or(p.git("init", "-q"), p.commit()); err != nil {
			return figure{}, err
		}
		return beside(2*starts, func() (time.Duration, error) {
			if err := p.edit(); err != nil {
				return 0, err
			}
			d.lab.sleep(shortGap)
			return work(p)
		}, func() error {
			if len(args) > 0 {
				return p.git(args...)
			}
			return p.commit()
		})
	}
}

func beside(n int, joey sample, git func() error) (figure, error) {
	var ours, theirs []time.Duration
	for range n {
		took, err := joey()
		tookGit, errGit := stopwatch(git)
		if err := cmp.Or(err, errGit); err != nil {
			return figure{}, err
		}
		ours, theirs = append(ours, took), append(theirs, tookGit)
	}
	return figure{value: median(ours), note: "git takes " + inMillis.show(figure{value: median(theirs)})}, nil
}

func gitClone(d *daemon) (figure, error) {
	const count = 1000
	if _, err := d.repository(count); err != nil {
		return figure{}, err
	}
	if _, err := gittest.Try(d.home, "clone", "--bare", "--no-local", d.path("."), "served.git"); err != nil {
		return figure{}, err
	}
	server := httptest.NewServer(gittest.Backend(d.home))
	defer server.Close()
	host, clones := server.Listener.Addr().String(), 0
	d.stop(syscall.SIGTERM)
	settings := object{"permissions": object{"mode": "auto"}, "network": object{"allow_private": []string{host}}}
	errListing := writeFile(d.path("../config.json"), toJSON(settings))
	_, errStart := d.start()
	errToken := d.storeGitToken(host)
	if err := cmp.Or(errListing, errStart, errToken, os.RemoveAll(d.path("."))); err != nil {
		return figure{}, err
	}
	return beside(starts, func() (time.Duration, error) {
		var cloned struct {
			Files int `json:"files_changed"`
		}
		clones++
		took, err := d.runTool("git_clone", object{"url": server.URL + "/served.git", "path": "clone"}, &cloned)
		return took, cmp.Or(err, expect(cloned.Files == count, "the clone has %d files", cloned.Files), os.RemoveAll(d.path("clone")))
	}, func() error {
		_, err := gittest.Try(d.home, "clone", fmt.Sprintf("http://bench:%s@%s/served.git", gittest.Token, host), fmt.Sprint("clone", clones))
		return err
	})
}

func (d *daemon) storeGitToken(host string) error {
	body := strings.NewReader(toJSON(object{"token": gittest.Token}))
	request, err := http.NewRequestWithContext(d.lab.ctx, http.MethodPut, d.url("/api/git/tokens/"+host), body)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + d.token}, "Content-Type": {"application/json"}}
	response, err := d.client.Do(request)
	if err != nil {
		return err
	}
	return cmp.Or(response.Body.Close(), expect(response.StatusCode == http.StatusNoContent, "storing the token gave %s", response.Status))
}
