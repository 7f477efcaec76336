package chattest

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// rules are what one provider takes. They are written apart from the client's rows, to be a check on them.
type rules struct {
	protocol *protocol
	// settings are the fields that it knows, besides the model, the tools and the history.
	settings string
	// messageFields are those that a Chat Completions message may have, besides the usual ones.
	messageFields string
	efforts       string
	maxStops      int
	// embeds is the most texts in a batch.
	embeds      int
	transcribes bool
}

const (
	usual     = "temperature top_p stop reasoning_effort "
	usage     = "stream_options.include_usage "
	penalties = "frequency_penalty presence_penalty "
	bothCaps  = "max_tokens max_completion_tokens "
	levels    = "none low medium high"
)

var rulesOf = map[string]rules{
	"openai": {
		protocol: &responses, efforts: levels + " xhigh", embeds: 2048, transcribes: true,
		settings: "store include prompt_cache_key max_output_tokens temperature top_p reasoning.effort reasoning.summary",
	},
	"anthropic": {
		protocol: &messages, efforts: "low medium high max",
		settings: "max_tokens temperature top_p top_k stop_sequences cache_control.type thinking.type thinking.display thinking.budget_tokens output_config.effort",
	},
	"ollama": {
		protocol: &ollama, efforts: "true false low medium high", embeds: 2048,
		settings: "truncate shift think options.num_ctx options.num_predict options.temperature options.top_p options.top_k options.min_p " +
			"options.seed options.stop options.frequency_penalty options.presence_penalty",
	},
	"gemini": {protocol: &chat, settings: usual + usage + "max_tokens", messageFields: "extra_content", efforts: levels, maxStops: 5, embeds: 100},
	"groq":   {protocol: &chat, settings: usual + usage + bothCaps + "seed", messageFields: "name", efforts: levels, maxStops: 4, transcribes: true},
	"openrouter": {
		protocol: &chat, messageFields: "reasoning_details cache_control", efforts: levels + " xhigh", embeds: 2048,
		settings: usage + penalties + "max_tokens temperature top_p top_k min_p seed stop reasoning.effort cache_control.type",
	},
	"xai":      {protocol: &chat, settings: usual + usage + bothCaps + "frequency_penalty seed", efforts: levels, maxStops: 4},
	"deepseek": {protocol: &chat, settings: usual + usage + penalties + "max_tokens thinking.type", messageFields: "reasoning_content", efforts: "low high max"},
	"mistral":  {protocol: &chat, settings: usual + penalties + "max_tokens random_seed", messageFields: "name", efforts: levels, embeds: 128, transcribes: true},
	"together": {protocol: &chat, settings: usual + usage + penalties + "max_tokens top_k min_p seed", efforts: "low medium high", embeds: 128, transcribes: true},
	"cerebras": {protocol: &chat, settings: usual + usage + penalties + bothCaps + "seed", messageFields: "reasoning", efforts: levels, maxStops: 4},
	"custom": {
		protocol: &chat, settings: usual + usage + penalties + bothCaps + "top_k min_p seed", messageFields: "reasoning_content",
		efforts: levels, embeds: 2048, transcribes: true,
	},
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func (s *Server) checkSettings(r *Request) error {
	for name, value := range r.Settings {
		list, _ := value.([]any)
		switch {
		case !among(s.settings, name) || value == nil:
			return fmt.Errorf("unknown field %q", name)
		case (strings.HasSuffix(name, "effort") || name == "think") && !among(s.efforts, fmt.Sprint(value)):
			return fmt.Errorf("%s must be one of %s", name, s.efforts)
		case strings.Contains(name, "stop") && (len(list) == 0 || slices.Contains(list, "") || s.maxStops > 0 && len(list) > s.maxStops):
			return fmt.Errorf("%s has an empty text, too many or none", name)
		case among(bothCaps+"max_output_tokens options.num_predict", name):
			tokens, _ := value.(float64)
			if r.MaxOutput = int(tokens); tokens < 16 {
				return fmt.Errorf("%s must be at least 16", name)
			}
		}
	}
	return nil
}

func strictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// split decodes the fields that have a place, and keeps the rest as settings.
func (r *Request) split(history string, places object) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(r.Body, &fields); err != nil {
		return err
	}
	places["model"], places["stream"], r.Settings = &r.Model, &r.Stream, object{}
	for name, data := range fields {
		var value any
		if place := places[name]; place != nil {
			if err := strictly(data, place); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		} else if _ = json.Unmarshal(data, &value); data[0] != '{' {
			r.Settings[name] = value
		} else {
			for inner, value := range value.(object) {
				r.Settings[name+"."+inner] = value
			}
		}
	}
	if list := fields[history]; len(list) > 0 {
		r.Prefix = r.Body[:bytes.Index(r.Body, list)+len(list)-1]
	}
	return nil
}

// parts is content: a list of typed parts, or a string that stands for one of type "".
type parts[Part any] []Part

func (p *parts[Part]) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, `[{"text":%s}]`, data)
	}
	return strictly(data, (*[]Part)(p))
}

var dataURL = regexp.MustCompile(`^data:image/(?:jpeg|png|gif|webp);base64,`)

func (m *Message) addImage(url string) error {
	start := dataURL.FindString(url)
	data, err := base64.StdEncoding.DecodeString(url[len(start):])
	if start == "" || err != nil || len(data) == 0 {
		return errors.New("a picture must be base64 of a known media type")
	}
	m.Images = append(m.Images, data)
	return nil
}

func digest(texts ...string) string { return fmt.Sprintf("%.8x", sha256.Sum256(toJSON(texts))) }

// sign is what only this provider's model can have said of a text.
func (s *Server) sign(r *Request, text string) string { return digest(s.provider, r.Model, text) }
