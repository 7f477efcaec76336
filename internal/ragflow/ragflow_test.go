package ragflow_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/ragflow"
	"joey/internal/ragflow/ragflowtest"
)

func at(address, key, dataset string) ragflow.Server {
	return ragflow.Server{Knowledge: config.Knowledge{RAGFlowURL: address, RAGFlowKey: key, RAGFlowDatasets: []string{dataset}}}
}

func TestNoMatchIsNoError(t *testing.T) {
	chunks, err := at(ragflowtest.Start(t).URL, ragflowtest.Key, ragflowtest.Dataset).Search(t.Context(), "giraffe", 5)
	if err != nil || len(chunks) != 0 {
		t.Errorf("got %v, %v", chunks, err)
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	strict := ragflowtest.Start(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved/api/v1/retrieval":
			http.Redirect(w, r, strict.URL+"/api/v1/retrieval", http.StatusTemporaryRedirect)
		case "/newer/api/v1/retrieval":
			http.Error(w, `{"code":401,"message":"Unauthorized"}`, http.StatusUnauthorized)
		case "/headless/api/v1/retrieval":
			_, _ = io.WriteString(w, `{"code":0,"data":false}`)
		default:
			_, _ = io.WriteString(w, "<html>")
		}
	}))
	defer other.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		server      ragflow.Server
		code, words string
	}{
		{ragflow.Server{}, "ragflow_not_set_up", "Hub"},
		{at(strict.URL, "wrong", ragflowtest.Dataset), "ragflow_key", strict.URL},
		{at(other.URL+"/newer", "wrong", ragflowtest.Dataset), "ragflow_key", ""},
		{at(strict.URL, ragflowtest.Key, "other"), "ragflow_refused", "is called other"},
		{at(other.URL, ragflowtest.Key, ragflowtest.Dataset), "ragflow_unusable", "200"},
		{at(other.URL+"/headless", ragflowtest.Key, ragflowtest.Dataset), "ragflow_unusable", "200"},
		{at(other.URL+"/moved", ragflowtest.Key, ragflowtest.Dataset), "ragflow_unusable", "307"},
		{at(gone.URL, ragflowtest.Key, ragflowtest.Dataset), "ragflow_unreachable", "refused"},
	} {
		_, err := c.server.Search(t.Context(), "radiator", 5)
		faulttest.Want(t, err, c.code, c.words)
	}
}
