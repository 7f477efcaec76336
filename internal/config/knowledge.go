package config

import (
	"fmt"
	"net/url"
	"strings"
)

// Knowledge is the further source of the knowledge base.
type Knowledge struct {
	RAGFlowURL      string   `json:"ragflow_url,omitempty" doc:"The RAGFlow server that kb_search_ragflow asks."`
	RAGFlowKey      string   `json:"ragflow_key,omitempty" doc:"Its API key. It moves to the secret store, and is forgotten when the address changes."`
	RAGFlowDatasets []string `json:"ragflow_datasets,omitempty" doc:"The IDs of the datasets to search."`
}

// HasRAGFlow reports whether there is a server to ask, and something to ask it about.
func (k Knowledge) HasRAGFlow() bool { return k.RAGFlowURL != "" && len(k.RAGFlowDatasets) > 0 }

func (k *Knowledge) normalise() error {
	for i, typed := range k.RAGFlowDatasets {
		if k.RAGFlowDatasets[i] = trim(typed); trim(typed) == "" || strings.ContainsFunc(trim(typed), notInID) {
			return invalid("knowledge.ragflow_datasets", fmt.Sprintf("holds %q", typed), "Give one ID in each entry. A dataset's address in RAGFlow holds it.")
		}
	}
	k.RAGFlowURL, k.RAGFlowKey = trim(k.RAGFlowURL), trim(strings.TrimPrefix(trim(k.RAGFlowKey), "Bearer "))
	address, err := url.Parse(k.RAGFlowURL)
	switch {
	case k.RAGFlowURL == "" && k.RAGFlowKey != "":
		return invalid("knowledge.ragflow_key", "is set without an address", "Set knowledge.ragflow_url too.")
	case k.RAGFlowURL == "":
		return nil
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return invalid("knowledge.ragflow_url", "is not a web address", "Write it in full, like http://192.0.2.10:9380.")
	case address.User != nil || strings.ContainsAny(k.RAGFlowURL, "?#"):
		return invalid("knowledge.ragflow_url", "holds a password, ? or #", "Give the server's address alone, and put the key in ragflow_key.")
	case strings.ContainsFunc(k.RAGFlowKey, func(r rune) bool { return r <= ' ' || r > '~' }):
		return invalid("knowledge.ragflow_key", "holds a blank or a character that no key has", "Copy the key again.")
	}
	prefix, _, _ := strings.Cut(address.EscapedPath(), "/api/v1")
	k.RAGFlowURL = address.Scheme + "://" + strings.ToLower(address.Host) + strings.TrimRight(prefix, "/")
	return nil
}

func notInID(r rune) bool {
	return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_'
}
