package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/coder/websocket"

	"joey/internal/tool"
)

// message holds the parts of Jupyter's messaging protocol, version 5, that Joey reads.
type message struct {
	Header  header `json:"header"`
	Parent  header `json:"parent_header"`
	Content struct {
		// Status is a reply's, State the kernel's.
		Status string `json:"status"`
		State  string `json:"execution_state"`

		Stream string `json:"name"`
		Text   string `json:"text"`

		Data struct {
			Text string `json:"text/plain"`
			PNG  []byte `json:"image/png"`
			JPEG []byte `json:"image/jpeg"`
		} `json:"data"`

		ErrorName  string   `json:"ename"`
		ErrorValue string   `json:"evalue"`
		Traceback  []string `json:"traceback"`

		Language struct {
			Name string `json:"name"`
		} `json:"language_info"`
	} `json:"content"`
}

type header struct {
	ID   string `json:"msg_id"`
	Type string `json:"msg_type"`
}

// died reports whether the server says that the kernel's process has ended.
func (m *message) died() bool { return m.Content.State == "restarting" || m.Content.State == "dead" }

// send makes a request, and returns the ID that its answers name as their parent.
func (k *Kernel) send(ctx context.Context, kind string, content map[string]any) (id string, err error) {
	id = rand.Text()
	return id, k.socket.Write(ctx, websocket.MessageText, tool.JSON(map[string]any{
		"channel": "shell", "content": content, "parent_header": struct{}{}, "metadata": struct{}{},
		"header": map[string]string{
			"msg_id": id, "msg_type": kind, "session": k.session, "username": "joey", "version": "5.3", "date": time.Now().UTC().Format(time.RFC3339),
		},
	}))
}

func (k *Kernel) receive(ctx context.Context) (m message, err error) {
	_, data, err := k.socket.Read(ctx)
	// Widgets send binary messages, and fields of other shapes. What does fit is still filled in.
	_ = json.Unmarshal(data, &m)
	return m, err
}
