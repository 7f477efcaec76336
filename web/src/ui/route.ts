import { signal } from "@preact/signals";

const read = (): string[] => location.hash.replace(/^#\/?/, "").split("/");

/** The parts of the address after `#/`: a tab, then what is open in it. */
export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

/** Goes to an address without adding to the history. */
export function redirect(hash: string): void {
  history.replaceState(null, "", hash);
  route.value = read();
}
