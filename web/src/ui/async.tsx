import { CircleAlert, LoaderCircle } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ApiError, asApiError } from "../api/client";
import { reconnections } from "../api/events";
import { t, translated } from "./i18n";

export interface Load<T> {
  data?: T;
  error?: ApiError;
  reload(): void;
}

/** Loads when shown, when an input changes, and when the daemon comes back. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[] = []): Load<T> {
  const [state, setState] = useState<{ data?: T; error?: ApiError }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    load().then(
      (data) => current && setState({ data }),
      (error) => current && setState((before) => ({ data: before.data, error: asApiError(error) })),
    );
    return () => {
      current = false;
    };
  }, [round, reconnections.value, ...inputs]);
  return { ...state, reload: () => setRound((before) => before + 1) };
}

export interface Action {
  busy: boolean;
  error?: ApiError;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Tracks something that the owner set off. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError }>({ busy: false });
  useEffect(() => {
    if (state.error?.code === "offline") setState({ busy: false });
  }, [reconnections.value]);
  async function run(work: () => Promise<unknown>) {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: asApiError(error) });
    }
  }
  return { ...state, run };
}

/** A ref for something that answers a tap, and may appear below the fold. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export const Spinner = () => <LoaderCircle class="spinner" />;

/** Text in which commands stand between backticks. */
export function Commands({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

/** The daemon's words, under a translation where there is one: the details are only in the original. */
export function Explanation({ code, message }: { code?: string; message: string }) {
  const translation = translated(`code.${code}`);
  return (
    <span class="explanation">
      <Commands text={translation ?? message} />
      {translation && <small lang="en">{message}</small>}
    </span>
  );
}

interface FailureProps {
  error?: { code: string; message: string };
  retry?: () => void;
  /** Scrolls to it when it appears. */
  show?: boolean;
}

export function Failure({ error, retry, show }: FailureProps) {
  if (!error) return null;
  return (
    <div class="callout bad" role="alert" ref={show ? reveal : undefined}>
      <CircleAlert />
      {error.code === "offline" ? (
        <span class="explanation">{t("Joey is not answering. Check that it is running in Termux.")}</span>
      ) : (
        <Explanation code={error.code} message={error.message} />
      )}
      {retry && (
        <button type="button" class="button small" onClick={retry}>
          {t("Retry")}
        </button>
      )}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label={t("Loading")}>
      <Spinner />
    </div>
  );
}

/** Shows the loading and failed states around what children makes of the data. */
export function Loaded<T>({ from, children }: { from: Load<T>; children: (data: T) => ComponentChildren }) {
  return (
    <>
      <Failure error={from.error} retry={from.reload} />
      {from.data !== undefined ? children(from.data) : !from.error && <Loading />}
    </>
  );
}

/** A list that the daemon gives out in pages. `more` is set while there is another. */
export function usePages<T>(page: (cursor?: string) => Promise<{ items: T[]; next?: string }>, inputs: unknown[] = []) {
  const [wanted, setWanted] = useState(1);
  const list = useLoad(async () => {
    let { items, next } = await page();
    for (let loaded = 1; loaded < wanted && next; loaded++) {
      const following = await page(next);
      items = items.concat(following.items);
      next = following.next;
    }
    return { items, next };
  }, [wanted, ...inputs]);
  return { list, more: list.data?.next ? () => setWanted(wanted + 1) : undefined };
}
