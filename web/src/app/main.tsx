import "../ui/tokens.css";
import "../ui/base.css";
import "../ui/controls.css";
import "../ui/tools.css";
import "./shell.css";
import { render } from "preact";
import { followLinks } from "../features/pairing/link";
import { language, setLanguage } from "../ui/i18n";
import { setTheme, theme } from "../ui/theme";
import { App } from "./App";

/** Hands the service worker the files that this page is made of. Plain HTTP on a LAN allows no worker. */
async function keepForOffline() {
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register("/worker.js", { type: "module" });
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const files = [
    `${location.origin}/`,
    `${location.origin}/icon.svg`,
    ...loaded.filter((name) => name.includes("/assets/")),
  ];
  (await navigator.serviceWorker.ready).active?.postMessage([...new Set(files)]);
}

followLinks();
setTheme(theme.value);
void setLanguage(language.value).finally(() => {
  render(<App />, document.getElementById("app") as HTMLElement);
  keepForOffline().catch(() => {}); // The page works without it.
});
