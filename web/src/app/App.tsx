import { useEffect, useRef } from "preact/hooks";
import { token } from "../api/client";
import { followEvents, onEvent } from "../api/events";
import { followInbox } from "../api/inbox";
import { loadSettings } from "../api/settings";
import { followWaiting } from "../features/approvals/waiting";
import { arrival, secret } from "../features/pairing/link";
import { Loaded, useLoad } from "../ui/async";
import { Copyable, Logo } from "../ui/controls";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { route } from "../ui/route";
import { resumeFirstRun } from "./firstRun";
import { Shell } from "./Shell";

const Pairing = lazy(async () => (await import("../features/pairing/Pairing")).Pairing, "part");
const Setup = lazy(async () => (await import("./Setup")).Setup);

function HowToStart() {
  return (
    <div class="stack tight">
      <p class="hint">{t("If it is installed as a service:")}</p>
      <Copyable text="joey service start" />
      <p class="hint">{t("Otherwise:")}</p>
      <Copyable text="joey serve" />
    </div>
  );
}

function Paired() {
  const opened = useRef(false);
  const load = useLoad(async () => {
    const settings = await loadSettings();
    secret.value = undefined;
    // What the owner came for goes before the first run.
    if (!opened.current && !arrival.value) resumeFirstRun(settings);
    opened.current = true;
    return settings;
  });
  // A link that this token did not need is forgotten, so that it cannot undo a later sign-out.
  useEffect(() => {
    if (secret.value && load.data) load.reload();
  }, [secret.value]);
  useEffect(() => {
    const stops = [
      followWaiting(),
      followInbox(),
      onEvent(({ type }) => type === "reset" && load.reload()),
      followEvents(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  if (!load.data) {
    return (
      <main class="solo">
        <div class="stack roomy">
          {load.error && <Logo size={56} />}
          <Loaded from={load}>{() => null}</Loaded>
          {load.error?.code === "offline" && <HowToStart />}
        </div>
      </main>
    );
  }
  return route.value[0] === "setup" ? <Setup step={route.value[1]} /> : <Shell />;
}

export function App() {
  return token.value ? <Paired key={token.value} /> : <Pairing secret={secret.value} />;
}
