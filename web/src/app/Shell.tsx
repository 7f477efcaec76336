import { FlaskConical, Folder, LayoutGrid, type LucideIcon, MessageCircle, Settings2, WifiOff } from "lucide-preact";
import { useRef } from "preact/hooks";
import { online } from "../api/events";
import { inboxOf } from "../api/inbox";
import { settings } from "../api/settings";
import { RequestsElsewhere } from "../features/approvals/RequestsElsewhere";
import { answerer, waiting, waitingCalls } from "../features/approvals/waiting";
import { Chat } from "../features/chat/Chat";
import { arrival } from "../features/pairing/link";
import { Commands } from "../ui/async";
import { Logo } from "../ui/controls";
import { type Phrase, t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { route } from "../ui/route";

const RequestsHere = lazy(async () => (await import("../features/approvals/Requests")).RequestsHere);
const Downtime = lazy(async () => (await import("../features/inbox/Downtime")).Downtime, "part");
const Workspace = lazy(async () => (await import("../features/workspace/Workspace")).Workspace);
const Hub = lazy(async () => (await import("../features/hub/Hub")).Hub);
const Settings = lazy(async () => (await import("../features/settings/Settings")).Settings);

const hubScreens = new Map([
  ["memory", lazy(async () => (await import("../features/memory/Memory")).Memory)],
  ["knowledge", lazy(async () => (await import("../features/knowledge/Knowledge")).Knowledge)],
  ["skills", lazy(async () => (await import("../features/skills/Skills")).Skills)],
  ["backup", lazy(async () => (await import("../features/backup/Backup")).Backup)],
  ["doctor", lazy(async () => (await import("../features/doctor/Doctor")).Doctor)],
  ["privacy", lazy(async () => (await import("../features/privacy/Privacy")).Privacy)],
]);

const tabs: [name: string, label: Phrase, icon: LucideIcon][] = [
  ["chat", "Chat", MessageCircle],
  ["workspace", "Workspace", Folder],
  ["hub", "Hub", LayoutGrid],
  ["settings", "Settings", Settings2],
];

export function Shell() {
  const [first, inner, messageId] = route.value;
  const tab = tabs.some(([name]) => name === first) ? first : "chat";
  const sessionId = first === "chat" ? inner : undefined;
  const here = waiting.value.filter((item) => sessionId && item.session_id === sessionId);
  const HubScreen = hubScreens.get(inner ?? "") ?? Hub;
  const summonedAt = arrival.value?.place === "chat" ? arrival.value.at : undefined;
  // The Chat tab leads back to the conversation that was open.
  const lastChat = useRef("#/chat");
  if (tab === "chat") lastChat.current = sessionId ? `#/chat/${sessionId}` : "#/chat";

  return (
    <div class="shell">
      <header class="banners">
        {settings.value?.mock && (
          <p class="banner">
            <FlaskConical />
            {t("Mock mode: scripted model, simulated phone")}
          </p>
        )}
        {!online.value && (
          <p class="banner bad" role="status">
            <WifiOff />
            <span>
              {t("Joey is not answering. Reconnecting…")}
              <span class="block">
                <Commands text={t("In Termux: `joey service start` or `joey serve`")} />
              </span>
            </span>
          </p>
        )}
        {inboxOf("downtime").length > 0 && <Downtime />}
        <RequestsElsewhere key={summonedAt} sessionId={sessionId} summonedAt={summonedAt} />
      </header>
      <main>
        {tab === "chat" && (
          <Chat
            id={sessionId}
            at={messageId}
            shareId={first === "share" ? inner : undefined}
            waiting={here.length > 0 && <RequestsHere items={here} />}
            waitingCalls={waitingCalls.value}
            onAnswer={answerer(sessionId)}
          />
        )}
        {tab === "workspace" && <Workspace />}
        {tab === "hub" && <HubScreen />}
        {tab === "settings" && <Settings section={inner} />}
      </main>
      <nav class="tabs" aria-label={t("Main")}>
        <span class="wide-only">
          <Logo size={36} />
        </span>
        {tabs.map(([name, label, Icon]) => (
          <a key={name} href={name === "chat" ? lastChat.current : `#/${name}`} aria-current={name === tab && "page"}>
            <Icon />
            {t(label)}
          </a>
        ))}
      </nav>
    </div>
  );
}
