import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const KEY = "sk-test-0123456789abcdefghij";

/**
 * A Chat Completions server that knows one key and two models, and gives the deltas of `reply(messages, request)`.
 * A number in their place is a status to fail with, and a delta with `usage` replaces the usual counts.
 */
export async function modelServer(reply) {
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${KEY}`)
      return send(401, { error: { message: "Incorrect API key provided" } });
    if (request.url === "/v1/models") return send(200, { data: [{ id: "test-large" }, { id: "test-small" }] });
    if (request.url !== "/v1/chat/completions") return send(404, { error: { message: "Not found" } });
    const asked = await json(request);
    const { model, messages, stream } = asked;
    if (!model.startsWith("test-") || !stream) return send(404, { error: { message: "No such model" } });
    const deltas = await reply(messages, asked);
    if (typeof deltas === "number") return send(deltas, { error: { message: "The test made this fail" } });
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    const event = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    let usage = { prompt_tokens: 1234, completion_tokens: 56, total_tokens: 1290 };
    for await (const delta of deltas) {
      if (delta.usage) usage = delta.usage;
      else event({ choices: [{ index: 0, delta }] });
    }
    event({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] });
    event({ choices: [], usage });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}

export async function useModel(daemon, reply, more = {}) {
  const llm = { provider: "custom", base_url: await modelServer(reply), model: "test-small", api_key: KEY, ...more };
  await daemon.api("PATCH", "/api/settings", { llm });
  return llm;
}

/** Has the model give these replies in order: a call as `[name, input]`, or words. Returns the results that it read. */
export async function useScript(daemon, ...steps) {
  const results = [];
  await useModel(daemon, (messages) => {
    if (messages.at(-1).role === "tool") results.push(messages.at(-1).content);
    const step = steps.shift();
    return [Array.isArray(step) ? calls(step) : { content: step }];
  });
  return results;
}

/** Sends messages one after another to a new conversation, and returns its ID. */
export async function converse(daemon, ...messages) {
  let session_id = "";
  for (const message of messages) {
    session_id = (await daemon.api("POST", "/api/chat", { message, session_id })).match(/"session_id":"(.*?)"/)[1];
  }
  return session_id;
}

export const calls = (...list) => ({
  tool_calls: list.map(([name, input], index) => ({
    index,
    id: `call_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  })),
});
