import { type Signal, signal } from "@preact/signals";
import { ApiError, asApiError, type Schemas } from "../../api/client";
import { post } from "../../api/files";

/** The daemon's limits. A browser cannot read a refusal that comes while it is still sending. */
const tooLarge = ({ name, size }: File) => size > (/\.pdf$/i.test(name) ? 100 : 32) * 2 ** 20;

export interface Arrival {
  name: string;
  /** How much has been sent. At 1 the daemon is reading it. */
  share: Signal<number>;
  outcome: Signal<Schemas["Addition"] | ApiError | undefined>;
  stop: AbortController;
}

/** What is being added, one at a time, or has something to tell. It goes on when the owner leaves the screen. */
export const arrivals = signal<Arrival[]>([]);
/** Counts the documents that have arrived. */
export const additions = signal(0);
let queue = Promise.resolve();

addEventListener(
  "beforeunload",
  (event) => arrivals.value.some(({ outcome }) => !outcome.value) && event.preventDefault(),
);

export function dismiss(gone: Arrival): void {
  gone.stop.abort();
  arrivals.value = arrivals.value.filter((arrival) => arrival !== gone);
}

export function announce(name: string): Arrival {
  const arrival: Arrival = { name, share: signal(0), outcome: signal(), stop: new AbortController() };
  arrivals.value = [...arrivals.value, arrival];
  return arrival;
}

export function settle(arrival: Arrival, outcome: Schemas["Addition"] | ApiError): void {
  arrival.outcome.value = outcome;
  additions.value++; // One that was stopped late, or broke off, may have arrived too.
  if (!(outcome instanceof ApiError || outcome.duplicate || outcome.note)) dismiss(arrival);
}

async function send(file: File, { share, stop }: Arrival): Promise<Schemas["Addition"]> {
  if (tooLarge(file)) {
    throw new ApiError(
      "document_too_large",
      "A PDF may have 100 MB, and another file 32 MB. Split it, and add each part.",
    );
  }
  return post(`/api/knowledge/files?${new URLSearchParams({ name: file.name })}`, file, stop.signal, (sent) => {
    share.value = sent;
  });
}

export function addFiles(files: File[]): void {
  for (const file of files) {
    const arrival = announce(file.name);
    queue = queue.then(async () => settle(arrival, await send(file, arrival).catch(asApiError)));
  }
}
