import { useEffect, useState } from "preact/hooks";
import { api, body, setToken } from "../../api/client";
import { Failure, Spinner, useAction } from "../../ui/async";
import { Field, Form, Logo } from "../../ui/controls";
import { t } from "../../ui/i18n";

function deviceName(): string {
  const named = (names: string[]) => names.find((name) => navigator.userAgent.includes(name));
  const browser = named(["Firefox", "Edg", "SamsungBrowser", "Chrome", "Safari"])?.replace(/^Edg$/, "Edge");
  return [browser, named(["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"])].filter(Boolean).join(", ");
}

/** Trades a link's secret, or a code that the owner types, for this device's token. */
export function Pairing({ secret }: { secret?: string }) {
  const [code, setCode] = useState("");
  const action = useAction();
  const pair = (proof: string) =>
    action.run(async () =>
      setToken((await body(api.POST("/api/pair", { body: { code: proof, name: deviceName() } }))).token),
    );
  useEffect(() => {
    if (secret) void pair(secret);
  }, [secret]);
  return (
    <main class="solo">
      <Form class="stack roomy" onSubmit={() => pair(code)}>
        <header class="stack tight">
          <Logo size={56} />
          <h1>{t("Pair this browser")}</h1>
          <p class="hint">
            {t("Other apps can reach this address too, so Joey needs to know that it is you. In Termux, run:")}
          </p>
          <pre class="output">joey open</pre>
        </header>
        <Field label={t("Pairing code")} kind="numeric" placeholder="0000-0000" value={code} onInput={setCode} />
        <Failure error={action.error} />
        <button type="submit" class="button primary" disabled={!code.trim() || action.busy}>
          {action.busy && <Spinner />}
          {t("Pair")}
        </button>
      </Form>
    </main>
  );
}
