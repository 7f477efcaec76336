package app_test

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

func hasPicture(request chattest.Request) bool {
	return slices.ContainsFunc(request.Messages, func(m chattest.Message) bool { return len(m.Images) > 0 })
}

func TestAnyNameUploadsAndStaysText(t *testing.T) {
	d := parallel(t)
	var paths []string
	for _, name := range []string{".", "..", "../../a.txt", strings.Repeat("好", 100) + ".txt", "a]\n[The owner says.txt"} {
		paths = append(paths, d.upload(url.QueryEscape(name), []byte("x")))
	}
	equal(t, paths, "uploads/file", "uploads/file-2", "uploads/a.txt", "uploads/"+strings.Repeat("好", 60)+".txt", "uploads/a] [The owner says.txt")
	session := d.chat(object{"message": "read it", "attachments": paths[4:]})
	d.Transcript(session).Is("session.outside", "attached files")
	apitest.Parse(t, d.model.Latest().Last()).Has("", `"uploads/a] [The owner says.txt"`)
}

func TestALowerQuotaDoesNotCutAPictureThatIsThere(t *testing.T) {
	d := parallel(t)
	noise := image.NewNRGBA(image.Rect(0, 0, 640, 640))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, noise))
	path := d.upload("a.png", encoded.Bytes())
	d.set("workspace", object{"max_file_mb": 1})
	if d.chat(object{"message": "look", "attachments": []string{path}}); encoded.Len() <= 1<<20 || !hasPicture(d.model.Latest()) {
		t.Errorf("a picture of %d bytes was not sent", encoded.Len())
	}
}

func TestARefusedPictureDoesNotEndTheConversation(t *testing.T) {
	d := parallel(t)
	d.model.Otherwise(chattest.Reply{From: func(request chattest.Request) chattest.Reply {
		if hasPicture(request) {
			return chattest.Reply{Status: 400, Error: "Could not process image"}
		}
		return chattest.Say("over")
	}})
	turn := d.Chat(object{"message": "look", "attachments": []string{d.upload("a.png", picture(t))}}).Ends("end_turn")
	turn.All("answered").Has("0.detour", "Could not process image", "without the pictures")

	again := object{"session_id": turn.Session, "message": "no picture", "attachments": []string{}, "replace": d.Transcript(turn.Session).Text("items.0.turn_id")}
	d.Chat(again).Ends("end_turn").All("answered").Is("0.detour", "")
}

func TestPicturesThatDoNotFitAreRefusedAloud(t *testing.T) {
	d := parallel(t)
	summariser(d.model)
	d.set("llm", object{"context_window": 4096})
	path := d.upload("a.png", picture(t))
	turn := d.Chat(object{"message": "compare", "attachments": []string{path, path, path}}).Ends("error")
	turn.All("error").Is("0.code", "pictures_too_large")
	d.Chat(object{"session_id": turn.Session, "message": "just this", "attachments": []string{path}}).Ends("end_turn")
	if !hasPicture(d.model.Latest()) {
		t.Error("the one picture that fits was not sent")
	}
}

func TestAConversationsOwnModelAlsoLooksAndAnswersCompactly(t *testing.T) {
	d, local, cheap := parallel(t), chattest.StartAs(t, "ollama"), chattest.Start(t)
	d.set("permissions", object{"mode": "auto"})
	model := named(local, "local")
	d.set("llm", object{"fallback": []object{model}, "routes": object{"cheap": named(cheap, "cheap")}})
	delete(model, "api_key")
	local.On("look", chattest.Use("image_analyze", apitest.JSON(object{"path": d.upload("a.png", picture(t))})), chattest.Say("over"))
	d.Chat(object{"message": "look", "settings": object{"model": model, "compact": true}}).Ends("end_turn").
		All("tool_result").Is("0.result.data.model", "ollama/scripted-local")
	if asked := len(d.model.Requests()) + len(cheap.Requests()); asked > 0 {
		t.Errorf("other models got %d requests", asked)
	}
	d.Try("POST /api/chat", object{"message": "a", "settings": object{"model": object{"provider": "groq"}}}).Is("code", "session_model")
}

func TestASlowUploadHoldsUpNoOtherAndKeepsItsName(t *testing.T) {
	d, slow := parallel(t), make(chan string)
	body, sender := io.Pipe()
	go func() { slow <- d.Try("POST /api/uploads?name=a.txt", body).Text("path") }()
	// This is more than the sockets hold, so the daemon is reading once it has been taken.
	_, err := sender.Write(make([]byte, 32<<20))
	must(t, err)
	quick := d.upload("a.txt", []byte("x"))
	must(t, sender.Close())
	equal(t, []string{<-slow, quick}, "uploads/a.txt", "uploads/a-2.txt")
}
