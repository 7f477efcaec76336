package llm

import "slices"

// Provider is a preset: where a service is, and how it speaks.
type Provider struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	BaseURL string `json:"base_url,omitempty"`
	KeyPage string `json:"key_page,omitempty" doc:"Where the owner makes a key"`
	Keyless bool   `json:"keyless,omitempty" doc:"It may need no key"`
	Quirks  `json:"-"`
}

// Protocol is a form of request and reply.
type Protocol string

// The protocols.
const (
	ChatCompletions Protocol = "chat"
	Messages        Protocol = "messages"
	Responses       Protocol = "responses"
	OllamaChat      Protocol = "ollama"
)

// Quirks are the ways in which a provider differs on the wire.
type Quirks struct {
	Protocol Protocol
	// OutputCap is the field that bounds a reply.
	OutputCap string
	// Takes has the JSON names of the Sampling fields that it accepts, with spaces between.
	Takes string
	// ReasonersRefuse has those of them that its reasoning models do not.
	ReasonersRefuse string
	// Renames has its own names for Sampling fields.
	Renames map[string]string
	// Efforts has its nearest word for each reasoning effort that it lacks.
	Efforts map[string]string
	// MaxStops is the most stop texts that it takes, if there is a limit.
	MaxStops int
	// ThinkingSwitch is set where reasoning is turned off by a field of its own.
	ThinkingSwitch bool
	// NestedEffort is set where the effort goes inside an object named reasoning.
	NestedEffort bool
	// NoStreamOptions is set where asking for usage is an error.
	NoStreamOptions bool
	// NamedResults is set where a tool result must name its tool.
	NamedResults bool
	// PortableIDs is set where a call's ID must be nine letters and digits, whatever it gave.
	PortableIDs bool
	// EchoReasoning is set where past assistant turns must carry reasoning_content.
	EchoReasoning bool
	// MayEcho is the field in which past assistant turns may carry their reasoning.
	MayEcho string
	// SignedCalls is set where each past call must carry a thought signature.
	SignedCalls bool
	// CachesOnRequest is in the IDs of the models that cache a prompt only when asked to.
	CachesOnRequest string
	// ReportsCost is set where usage.cost is the bill in US dollars.
	ReportsCost bool
	// Window is the context to assume, in tokens, where a free plan or a home machine allows less than the models do.
	Window int
	// MetersCap is set where a plan counts the output cap as used, and the model's own if none is sent.
	MetersCap bool
	// SilentOverflow is set where a request that is too long may get a 400 with no words.
	SilentOverflow bool
	// PriceScale turns the prices in its list of models into dollars for a million tokens. With 0 they are not trusted.
	PriceScale float64
	// ListedPrefix starts each ID in the list of models, and is no part of it.
	ListedPrefix string
	// EmbedBatch is the most texts to embed in one request, and 0 where there are no embeddings.
	EmbedBatch int
	// Transcribes is set where it turns speech into text.
	Transcribes bool
}

// Custom is the provider for any other Chat Completions endpoint.
const Custom = "custom"

const (
	basic      = "temperature top_p reasoning_effort "
	penalties  = "frequency_penalty presence_penalty "
	everything = basic + penalties + "top_k min_p seed stop preserve_thinking"
)

var upToHigh = map[string]string{"max": "high"}

// Providers are the presets, in the order that the page shows them.
var Providers = []Provider{
	{ID: "openai", Name: "OpenAI", BaseURL: "https://api.openai.com/v1", KeyPage: "https://platform.openai.com/api-keys", Quirks: Quirks{
		Protocol: Responses, OutputCap: "max_output_tokens", Takes: basic + "preserve_thinking", ReasonersRefuse: "temperature top_p",
		Efforts: map[string]string{"max": "xhigh"}, EmbedBatch: 2048, Transcribes: true,
	}},
	{ID: "anthropic", Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1", KeyPage: "https://platform.claude.com/settings/keys", Quirks: Quirks{
		Protocol: Messages, OutputCap: "max_tokens", Takes: basic + "top_k stop", Renames: map[string]string{"stop": "stop_sequences"},
	}},
	{ID: "gemini", Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyPage: "https://aistudio.google.com/apikey", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: basic + "stop", Efforts: upToHigh, MaxStops: 5,
		SignedCalls: true, ListedPrefix: "models/", EmbedBatch: 100,
	}},
	{ID: "groq", Name: "Groq", BaseURL: "https://api.groq.com/openai/v1", KeyPage: "https://console.groq.com/keys", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_completion_tokens", Takes: basic + "seed stop", Efforts: upToHigh, MaxStops: 4,
		NamedResults: true, Window: 8000, MetersCap: true, Transcribes: true,
	}},
	{ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", KeyPage: "https://openrouter.ai/keys", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: basic + penalties + "top_k min_p seed stop", Efforts: map[string]string{"max": "xhigh"},
		NestedEffort: true, CachesOnRequest: "anthropic/", ReportsCost: true, PriceScale: 1e6, EmbedBatch: 96,
	}},
	{ID: "xai", Name: "xAI", BaseURL: "https://api.x.ai/v1", KeyPage: "https://console.x.ai", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_completion_tokens", Takes: basic + "frequency_penalty seed stop",
		ReasonersRefuse: "frequency_penalty stop", Efforts: upToHigh, MaxStops: 4,
	}},
	{ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com", KeyPage: "https://platform.deepseek.com/api_keys", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: basic + penalties + "stop", Efforts: map[string]string{"medium": "high"},
		ThinkingSwitch: true, EchoReasoning: true,
	}},
	{ID: "mistral", Name: "Mistral", BaseURL: "https://api.mistral.ai/v1", KeyPage: "https://console.mistral.ai/api-keys", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: basic + penalties + "seed stop", Renames: map[string]string{"seed": "random_seed"},
		Efforts: upToHigh, NoStreamOptions: true, NamedResults: true, PortableIDs: true, EmbedBatch: 32, Transcribes: true,
	}},
	{ID: "together", Name: "Together", BaseURL: "https://api.together.ai/v1", KeyPage: "https://api.together.ai/settings/api-keys", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: basic + penalties + "top_k min_p seed stop",
		Efforts: map[string]string{"none": "low", "max": "high"}, PriceScale: 1, EmbedBatch: 96, Transcribes: true,
	}},
	{ID: "cerebras", Name: "Cerebras", BaseURL: "https://api.cerebras.ai/v1", KeyPage: "https://cloud.cerebras.ai", Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_completion_tokens", Takes: basic + penalties + "seed stop preserve_thinking", Efforts: upToHigh,
		MaxStops: 4, MayEcho: "reasoning", MetersCap: true, SilentOverflow: true,
	}},
	{ID: "ollama", Name: "Ollama", BaseURL: "http://localhost:11434", Keyless: true, Quirks: Quirks{
		Protocol: OllamaChat, OutputCap: "num_predict", Takes: everything, Efforts: upToHigh, Window: 16384, EmbedBatch: 32,
	}},
	{ID: Custom, Name: "Custom", Keyless: true, Quirks: Quirks{
		Protocol: ChatCompletions, OutputCap: "max_tokens", Takes: everything, Efforts: upToHigh,
		MayEcho: "reasoning_content", EmbedBatch: 32, Transcribes: true,
	}},
}

// FindProvider returns the preset with this ID.
func FindProvider(id string) (Provider, bool) {
	i := slices.IndexFunc(Providers, func(p Provider) bool { return p.ID == id })
	if i < 0 {
		return Provider{}, false
	}
	return Providers[i], true
}
