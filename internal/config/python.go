package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// MostPythonSeconds is the longest that a run of Python may be given.
const MostPythonSeconds = 1800

// Python configures the Python tools.
type Python struct {
	Timeout        int      `json:"timeout,omitempty" doc:"Seconds that code may run, unless the call says otherwise."`
	BlockedImports []string `json:"blocked_imports,omitzero" required:"false" doc:"Modules that python_run refuses to import: a guard rail, not a sandbox. An empty list blocks none."`
	JupyterURL     string   `json:"jupyter_url,omitempty" doc:"The Jupyter server that python_run_remote uses. The address that it prints, token and all, will do."`
	JupyterToken   string   `json:"jupyter_token,omitempty" doc:"That server's token. It moves to the secret store, and is forgotten when the address changes."`
}

func (p Python) withDefaults() Python {
	if p.Timeout = cmp.Or(p.Timeout, 60); p.BlockedImports == nil {
		p.BlockedImports = []string{"ctypes", "pty", "socket", "subprocess"}
	}
	return p
}

func (p *Python) normalise() error {
	errs := []error{within("python.timeout", p.Timeout, 1, MostPythonSeconds), p.normaliseJupyter()}
	for i, typed := range p.BlockedImports {
		if p.BlockedImports[i] = trim(typed); slices.ContainsFunc(strings.Split(trim(typed), "."), notIdentifier) {
			errs = append(errs, invalid("python.blocked_imports", fmt.Sprintf("holds %q", typed), "Give one module in each entry, such as socket or urllib.request."))
		}
	}
	return cmp.Or(errs...)
}

func notIdentifier(name string) bool {
	return name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// normaliseJupyter takes the server and its token out of an address as Jupyter prints it or a browser shows it.
func (p *Python) normaliseJupyter() error {
	p.JupyterURL, p.JupyterToken = trim(p.JupyterURL), trim(p.JupyterToken)
	address, err := url.Parse(p.JupyterURL)
	switch {
	case p.JupyterURL == "" && p.JupyterToken != "":
		return invalid("python.jupyter_token", "is set without an address", "Set python.jupyter_url too.")
	case p.JupyterURL == "":
		return nil
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return invalid("python.jupyter_url", "is not a web address", "Write it in full, like http://192.0.2.10:8888.")
	case address.User != nil:
		return invalid("python.jupyter_url", "holds a password", "Give the address alone, and put the token in jupyter_token.")
	}
	p.JupyterURL = address.Scheme + "://" + strings.ToLower(address.Host) + jupyterPrefix(address.EscapedPath())
	p.JupyterToken = cmp.Or(p.JupyterToken, trim(address.Query().Get("token")))
	if strings.ContainsFunc(p.JupyterToken, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return invalid("python.jupyter_token", "holds a blank or a character that no token has", "Copy the token again.")
	}
	return nil
}

// jupyterPrefix drops the part of a path that names one of Jupyter's pages. On a hub, a user may have such a name.
func jupyterPrefix(path string) (prefix string) {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if slices.Contains([]string{"lab", "tree", "notebooks", "doc", "nbclassic", "login"}, part) && !strings.HasSuffix(prefix, "/user") {
			break
		}
		prefix += "/" + part
	}
	return prefix
}
