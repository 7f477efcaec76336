package git

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"joey/internal/secret"
	"joey/internal/workspace"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"

	longestTransfer = time.Hour
	longestListing  = 32 << 20
	longestSaid     = 2 << 10
	mostRedirects   = 5
)

var errSilent = errors.New("the server went silent")

// server is one conversation over git's smart HTTP.
type server struct {
	*Service
	ctx    context.Context
	client *http.Client
	// base is the address, or where on the same host it has moved to.
	base, host string
	// login is empty for a host without a token.
	login string
	hide  *strings.Replacer
	live  io.Writer
	said  string
	// delivered is true once the whole of the last request has gone out, and turnedAway if the server would not look at it.
	delivered  atomic.Bool
	turnedAway bool
}

// talk holds a conversation, and leaves in the transfer what the server had to say.
func (s *Service) talk(ctx context.Context, transfer *Transfer, live io.Writer, use func(*server) error) error {
	address, err := url.Parse(transfer.Address)
	if err != nil {
		return err
	}
	c := &server{Service: s, ctx: ctx, client: s.Guard.Client(), base: transfer.Address, host: hostOf(address), live: live, hide: strings.NewReplacer()}
	defer c.client.CloseIdleConnections()
	if user, token := s.token(c.host); token != "" {
		// The large hosts take any user name with a token.
		c.login = base64.StdEncoding.EncodeToString([]byte(cmp.Or(user, "x-access-token") + ":" + token))
		c.hide = strings.NewReplacer(c.login, secret.Placeholder, token, secret.Placeholder)
	}
	c.client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		// The owner allowed this host, and the token is for it alone.
		if next.URL.Scheme != address.Scheme || hostOf(next.URL) != c.host || via[0].Method != http.MethodGet || len(via) > mostRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	err = use(c)
	transfer.Said = strings.TrimSpace(strings.ToValidUTF8(c.said, ""))
	return err
}

// Write takes what the server says beside its data. A line that ends in a carriage return is only progress.
func (c *server) Write(p []byte) (int, error) {
	text := c.hide.Replace(string(p))
	_, _ = io.WriteString(c.live, text)
	lines := strings.SplitAfter(strings.ReplaceAll(c.said+text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	c.said = c.hide.Replace(strings.Join(lines, ""))
	c.said = c.said[max(len(c.said)-longestSaid, 0):]
	return len(p), nil
}

// flow keeps a transfer alive while bytes move, and shows how many have.
type flow struct {
	io.Reader
	verb    string
	moved   int64
	server  *server
	silence *time.Timer
}

func (f *flow) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.silence.Reset(f.server.Patience)
	before := f.moved / workspace.MB
	if f.moved += int64(n); f.moved/workspace.MB > before {
		_, _ = fmt.Fprintf(f.server.live, "%s %d MB\r", f.verb, f.moved/workspace.MB)
	}
	return n, err
}

// ask sends a body to a service or, without one, asks what the server has. An error of read that is no fault is put down to the server.
func (c *server) ask(service string, body *io.SectionReader, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	silence, overall := time.AfterFunc(c.Patience, cancel), time.AfterFunc(longestTransfer, cancel)
	defer silence.Stop()
	defer overall.Stop()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: func(info httptrace.WroteRequestInfo) { c.delivered.Store(info.Err == nil) }})
	c.delivered.Store(false)
	request, kind, err := c.request(ctx, service, body, silence)
	if err != nil {
		return err
	}
	response, err := c.client.Do(request)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		c.turnedAway = response.StatusCode/100 == 3 || response.StatusCode/100 == 4
		if err = c.checkReply(response, kind); err == nil {
			err = read(&flow{Reader: response.Body, verb: "Received", server: c, silence: silence})
		}
	}
	if err == nil && body == nil {
		moved := *response.Request.URL
		moved.RawQuery, moved.User = "", nil
		c.base = strings.TrimSuffix(moved.String(), "/info/refs")
	} else if err != nil && ctx.Err() != nil {
		err = errSilent
	}
	return c.explain(err)
}

// request also returns the type of reply to expect.
func (c *server) request(ctx context.Context, service string, body *io.SectionReader, silence *time.Timer) (*http.Request, string, error) {
	method, address, reply := http.MethodGet, c.base+"/info/refs?service="+service, "advertisement"
	if body != nil {
		method, address, reply = http.MethodPost, c.base+"/"+service, "result"
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, "", err
	}
	kind := "application/x-" + service + "-"
	request.Header.Set("User-Agent", "git/2.0 (joey)") // Some hosts speak git only to a name that starts so.
	if c.login != "" {
		request.Header.Set("Authorization", "Basic "+c.login)
	}
	if body != nil {
		request.Header.Set("Content-Type", kind+"request")
		request.Header.Set("Accept", kind+reply)
		request.Body, request.ContentLength = io.NopCloser(&flow{Reader: body, verb: "Sent", server: c, silence: silence}), body.Size()
	}
	return request, kind + reply, nil
}

// offer is what a server has and can do.
type offer struct {
	*packp.AdvRefs
	branches, tags tips
}

func (c *server) offer(service string) (offer, error) {
	o := offer{AdvRefs: packp.NewAdvRefs(), branches: tips{}, tags: tips{}}
	err := c.ask(service, nil, func(reply io.Reader) error {
		if err := o.Decode(io.LimitReader(reply, longestListing)); !errors.Is(err, packp.ErrEmptyAdvRefs) {
			return err
		}
		return nil
	})
	for name, hash := range o.References {
		if branch, isBranch := strings.CutPrefix(name, heads); isBranch && CheckName("", branch) == nil {
			o.branches[branch] = hash
		} else if strings.HasPrefix(name, tags) && validRef(name) {
			o.tags[name] = hash
		}
	}
	return o, err
}

// agree asks for those of the wanted abilities that the server has, and for its messages.
func (o offer) agree(into *capability.List, wanted ...capability.Capability) {
	for _, ability := range append(wanted, capability.Sideband64k) {
		if o.Capabilities.Supports(ability) {
			_ = into.Set(ability) // It fails only for an ability that takes a value.
		}
	}
}

// data takes the server's messages out of a reply.
func (c *server) data(o offer, reply io.Reader) io.Reader {
	if !o.Capabilities.Supports(capability.Sideband64k) {
		return reply
	}
	demuxer := sideband.NewDemuxer(sideband.Sideband64k, reply)
	demuxer.Progress = c
	return demuxer
}
