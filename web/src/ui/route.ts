import { batch, signal } from "@preact/signals";

/** The parts of the address after `#/`: a tab, then what is open in it. */
export const route = signal<string[]>([]);
/** What follows them after a `?`. */
export const query = signal(new URLSearchParams());

function read(): void {
  const [path = "", ...rest] = location.hash.replace(/^#\/?/, "").split("?");
  batch(() => {
    route.value = path.split("/");
    query.value = new URLSearchParams(rest.join("?"));
  });
}

read();
addEventListener("hashchange", read);

/** Goes to an address without adding to the history. */
export function redirect(hash: string): void {
  history.replaceState(null, "", hash);
  read();
}

/** Where a workspace folder, a file or one of its lines opens. */
export const workspaceLink = (path: string, line?: number): string =>
  path === "." ? "#/workspace" : `#/workspace?path=${encodeURIComponent(path)}${line ? `&line=${line}` : ""}`;
