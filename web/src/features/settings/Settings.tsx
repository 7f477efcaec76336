import {
  BatteryMedium,
  ChevronRight,
  Cpu,
  Folder,
  KeyRound,
  type LucideIcon,
  Palette,
  ScrollText,
  ShieldCheck,
  Smartphone,
  Smile,
  Wallet,
  Wrench,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { loadSettings } from "../../api/settings";
import { useLoad } from "../../ui/async";
import { Screen } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { Audit } from "./Audit";
import { Budget } from "./Budget";
import { Devices } from "./Devices";
import { Grants } from "./Grants";
import { Identity } from "./Identity";
import { Model } from "./Model";
import { Power } from "./phone";
import { Appearance, Mode } from "./preferences";
import { Tools } from "./Tools";
import { Workspace } from "./Workspace";
import "./settings.css";

interface Part {
  name: string;
  title: Phrase;
  hint: Phrase;
  icon: LucideIcon;
  view: FunctionComponent;
}

const parts: [Part, ...Part[]] = [
  { name: "model", title: "Model", hint: "Providers, fallbacks and prices", icon: Cpu, view: Model },
  { name: "budget", title: "Budget", hint: "What a day may cost", icon: Wallet, view: Budget },
  { name: "identity", title: "Identity", hint: "Name, manner and time zone", icon: Smile, view: Identity },
  { name: "mode", title: "Mode", hint: "When Joey asks", icon: ShieldCheck, view: Mode },
  { name: "tools", title: "Tools", hint: "Allow, ask or deny each one", icon: Wrench, view: Tools },
  { name: "grants", title: "Grants", hint: "Your lasting answers", icon: KeyRound, view: Grants },
  { name: "workspace", title: "Workspace", hint: "Folders, shell, Python and git", icon: Folder, view: Workspace },
  { name: "power", title: "Power", hint: "Battery life or staying awake", icon: BatteryMedium, view: Power },
  { name: "devices", title: "Devices", hint: "Who can reach Joey", icon: Smartphone, view: Devices },
  { name: "audit", title: "Audit log", hint: "Every tool call", icon: ScrollText, view: Audit },
  { name: "appearance", title: "Appearance", hint: "Theme and language", icon: Palette, view: Appearance },
];

/** A list and a part side by side on a desktop, and one at a time on a phone. */
export function Settings({ section }: { section?: string }) {
  const chosen = parts.find(({ name }) => name === section);
  const shown = chosen ?? parts[0];
  useLoad(loadSettings, [shown.name]); // Lists are saved whole, and another device may have changed them.
  return (
    <div class={chosen ? "settings chosen" : "settings"}>
      <section class="side">
        <header class="bar">
          <h1>{t("Settings")}</h1>
        </header>
        <nav class="scroll menu" aria-label={t("Settings")}>
          {parts.map(({ name, title, hint, icon: Icon }) => (
            <a key={name} class="row" href={`#/settings/${name}`} aria-current={name === shown.name && "page"}>
              <Icon />
              <span class="grow">
                {t(title)}
                <small>{t(hint)}</small>
              </span>
              <ChevronRight class="chevron narrow-only" />
            </a>
          ))}
        </nav>
      </section>
      <Screen key={shown.name} title={t(shown.title)} back="#/settings">
        <shown.view />
      </Screen>
    </div>
  );
}
