import { useEffect, useState } from "preact/hooks";
import { token } from "../api/client";
import { followEvents, onEvent } from "../api/events";
import { loadSettings, settings } from "../api/settings";
import { followWaiting } from "../features/approvals/waiting";
import { Pairing } from "../features/pairing/Pairing";
import { Loaded, useLoad } from "../ui/async";
import { Logo } from "../ui/controls";
import { lazy } from "../ui/lazy";
import { redirect, route } from "../ui/route";
import { Shell } from "./Shell";

const Setup = lazy(async () => (await import("../features/settings/Setup")).Setup);

function Paired() {
  const load = useLoad(loadSettings);
  const [setupDone, setSetupDone] = useState(false);
  useEffect(() => {
    const stops = [followWaiting(), onEvent(({ type }) => type === "reset" && load.reload()), followEvents()];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  // Once begun, the first run goes on to its end, though its first step sets the model.
  const [inSetup, setInSetup] = useState(false);
  const needsModel = settings.value && !settings.value.mock && !settings.value.llm?.model;
  if (needsModel && !inSetup) setInSetup(true);

  if (!load.data) {
    return (
      <main class="solo">
        <div class="stack roomy">
          {load.error && <Logo size={56} />}
          <Loaded from={load}>{() => null}</Loaded>
          {load.error?.code === "offline" && <pre class="output">joey serve</pre>}
        </div>
      </main>
    );
  }
  return (inSetup || needsModel) && !setupDone ? <Setup onDone={() => setSetupDone(true)} /> : <Shell />;
}

export function App() {
  // The secret is kept in case the token that this browser holds turns out to be revoked.
  const [secret, setSecret] = useState<string>();
  const linked = route.value[0]?.match(/^pair=(.+)/)?.[1];
  useEffect(() => {
    if (!linked) return;
    setSecret(linked);
    redirect("#/chat");
  }, [linked]);
  useEffect(() => {
    if (settings.value) setSecret(undefined);
  }, [settings.value]);
  return token.value ? <Paired key={token.value} /> : <Pairing secret={secret} />;
}
