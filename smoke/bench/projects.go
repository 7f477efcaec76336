package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"joey/internal/proc"
)

var projectsRows = []row{
	{"A 100 KB file from a served project", inMillis, nil, timed(samples, shortGap, servedPage(false))},
	{"A 100 KB reply from a project's command, through its keyed port", inMillis, nil, timed(samples, shortGap, servedPage(true))},
}

const (
	servedSize = 100e3
	// asWebApp makes this program a project's command.
	asWebApp = "serve-project"
)

func init() {
	if len(os.Args) == 2 && os.Args[1] == asWebApp {
		page := strings.Repeat("x", servedSize)
		fmt.Println(http.ListenAndServe(net.JoinHostPort(os.Getenv("HOST"), os.Getenv("PORT")), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, page)
		})))
		os.Exit(1)
	}
}

func servedPage(byCommand bool) probe {
	return func(d *daemon) (sample, error) {
		page, run := strings.Repeat("x", servedSize), ""
		self, err := os.Executable()
		if byCommand {
			run = "exec " + proc.Quote(self) + " " + asWebApp
		} else {
			err = writeFile(d.path("site/index.html"), page)
		}
		var served struct{ Links []string }
		_, created := drain(d.request("/api/projects", object{"name": "site", "run": run}))
		_, started := d.exchange("/api/projects/site/serve", object{"folder": "site", "run": run}, &served)
		if err := errors.Join(err, created, started, expect(len(served.Links) > 0, "the project has no link")); err != nil {
			return nil, err
		}
		link, err := url.Parse(served.Links[0])
		if err != nil {
			return nil, err
		}
		link.Host = net.JoinHostPort("127.0.0.1", link.Port())
		return func() (time.Duration, error) {
			var content []byte
			took, err := stopwatch(func() error {
				response, err := d.client.Get(link.String()) //nolint:bodyclose // drain closes it.
				if err == nil {
					content, err = drain(response.Body, nil)
				}
				return err
			})
			return took, errors.Join(err, expect(string(content) == page, "the project answered %.100q", content))
		}, nil
	}
}
