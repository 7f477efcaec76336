import { ApiError, api, body, type Schemas } from "../../api/client";
import { workspaceLink } from "../../ui/route";

export type Listing = Schemas["CountedFolderItem"];
export type Entry = Listing["items"][number];
export type Text = Schemas["Draft"];

export interface Order {
  sort: "name" | "size" | "modified";
  descending: boolean;
}

export const PAGE = 100;

/** Where files are read from: the workspace as it is, or a snapshot of it. */
export interface Source {
  link(path: string): string;
  list(query: Partial<Order> & { path: string; cursor?: string; limit: number }): Promise<Listing>;
  bytes(path: string, signal?: AbortSignal): Promise<Response>;
  /** Fails with `file_not_text` for a binary file. */
  text(path: string): Promise<Text>;
}

/** A browser lays out every line of a text, and in an editor again at each key. A phone cannot keep up with more. */
const LINES = 10_000;

export const firstLines = (text: string): string => text.split(/(?<=\n)/, LINES).join("");

export const workspace: Source = {
  link: workspaceLink,
  list: (query) => body(api.GET("/api/workspace/list", { params: { query } })),
  bytes: async (path, signal) =>
    (await api.GET("/api/workspace/file", { params: { query: { path } }, parseAs: "stream", signal })).response,
  async text(path) {
    const file = await body(api.GET("/api/workspace/text", { params: { query: { path } } }));
    return { ...file, editable: file.editable && firstLines(file.content) === file.content };
  },
};

/** Text is read up to here. */
export const TEXT_BYTES = 1 << 20;

/** Reads the start of a file, as the daemon does for one in the workspace. */
async function textOf(path: string, response: Response): Promise<Text> {
  let taken = 0;
  const cut = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      out.enqueue(chunk.subarray(0, TEXT_BYTES - taken));
      taken += chunk.length;
      if (taken >= TEXT_BYTES) out.terminate();
    },
  });
  const start = new Uint8Array(await new Response(response.body?.pipeThrough(cut)).arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[start.subarray(0, 2).join()];
  if (!marked && start.includes(0)) throw new ApiError("file_not_text", "");
  let content: string;
  try {
    content = new TextDecoder(marked, { fatal: true }).decode(start, { stream: true });
  } catch {
    content = new TextDecoder("windows-1252").decode(start);
  }
  const size = Number(response.headers.get("Content-Length") ?? taken);
  return { path, size, content: content.replaceAll("\r\n", "\n"), version: "", editable: false };
}

export function snapshot(id: string): Source {
  const bytes: Source["bytes"] = async (path, signal) => {
    const params = { path: { id }, query: { path } };
    return (await api.GET("/api/snapshots/{id}/file", { params, parseAs: "stream", signal })).response;
  };
  return {
    link: (path) => `#/workspace/snapshots/${id}/files?path=${encodeURIComponent(path)}`,
    list: (query) => body(api.GET("/api/snapshots/{id}/list", { params: { path: { id }, query } })),
    bytes,
    text: async (path) => textOf(path, await bytes(path)),
  };
}
