import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.gen";

export type Schemas = components["schemas"];

/** The device token. It is kept in origin storage, since a cookie would go to every port. */
export const token = signal(localStorage.getItem("token"));

export function setToken(value: string | null): void {
  if (value) localStorage.setItem("token", value);
  else localStorage.removeItem("token");
  token.value = value;
}

addEventListener("storage", (event) => {
  if (event.key === "token") token.value = event.newValue;
});

/** An error with the daemon's code, or `offline` if there was no answer. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError("offline", String(error));
}

let clockOffset = 0;

/** The time by the daemon's clock, which another device's may differ from. */
export const daemonNow = (): number => Date.now() + clockOffset;

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    if (token.value) request.headers.set("Authorization", `Bearer ${token.value}`);
  },
  async onResponse({ request, response }) {
    const offset = Date.parse(response.headers.get("Date") ?? "") - Date.now();
    clockOffset = Math.abs(offset) > 2000 ? offset : 0; // The header has whole seconds only.
    if (response.ok) return;
    const problem: Schemas["Problem"] = await response.json();
    if (problem.code === "token_required" && request.headers.get("Authorization") === `Bearer ${token.value}`) {
      setToken(null);
    }
    throw new ApiError(problem.code, problem.detail);
  },
});

/** The body of a reply. A failure has already been thrown by then. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<NonNullable<T>> {
  return (await reply).data as NonNullable<T>;
}

export const byId = (id: string) => ({ params: { path: { id } } });
