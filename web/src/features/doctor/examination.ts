import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, api, asApiError, body, type Schemas } from "../../api/client";
import { reconnections } from "../../api/events";
import type { Load } from "../../ui/async";

type Report = Schemas["Report"];

export interface Examination extends Load<Report> {
  checking: boolean;
  /** Mends one check or, given none, all that need nothing from the owner. */
  fix(check?: string): Promise<void>;
}

/** The doctor's report, taken again whenever the owner comes back from Android's settings or its prompt. */
export function useExamination(): Examination {
  const [state, setState] = useState<{ data?: Report; error?: ApiError; checking: boolean }>({ checking: true });
  const running = useRef<Promise<Report>>(undefined);

  /** Only the latest request's report is shown. */
  async function take(request: Promise<Report>): Promise<void> {
    running.current = request;
    try {
      const data = await request;
      if (running.current === request) setState({ data, checking: false });
    } finally {
      if (running.current === request) running.current = undefined;
    }
  }

  // Coming back raises several events, and an examination starts a dozen programs.
  function reload() {
    if (running.current || document.hidden) return;
    setState((before) => ({ ...before, checking: true }));
    take(body(api.GET("/api/diagnostics"))).catch((error) =>
      setState(({ data }) => ({ data, error: asApiError(error), checking: false })),
    );
  }

  async function fix(check?: string) {
    try {
      await take(body(api.POST("/api/diagnostics/fix", { body: { check } })));
    } catch (error) {
      reload(); // The other repairs may have worked.
      throw error;
    }
  }

  useEffect(reload, [reconnections.value]);
  useEffect(() => {
    const watching = new AbortController();
    document.addEventListener("visibilitychange", reload, watching);
    addEventListener("focus", reload, watching);
    return () => watching.abort();
  }, []);
  return { ...state, reload, fix };
}
