import {
  BatteryMedium,
  ChevronRight,
  Cpu,
  KeyRound,
  type LucideIcon,
  Palette,
  ScrollText,
  ShieldCheck,
  Smartphone,
  Wrench,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { Screen } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { Audit } from "./Audit";
import { Devices } from "./Devices";
import { Grants } from "./Grants";
import { Power } from "./phone";
import { Appearance, Mode, Model } from "./preferences";
import { Tools } from "./Tools";
import "./settings.css";

interface Part {
  name: string;
  title: Phrase;
  hint: Phrase;
  icon: LucideIcon;
  view: FunctionComponent;
}

const parts: [Part, ...Part[]] = [
  { name: "model", title: "Model", hint: "Provider, key and model", icon: Cpu, view: Model },
  { name: "mode", title: "Mode", hint: "When Joey asks", icon: ShieldCheck, view: Mode },
  { name: "tools", title: "Tools", hint: "Allow, ask or deny each one", icon: Wrench, view: Tools },
  { name: "grants", title: "Grants", hint: "Your lasting answers", icon: KeyRound, view: Grants },
  { name: "power", title: "Power", hint: "Battery life or staying awake", icon: BatteryMedium, view: Power },
  { name: "devices", title: "Devices", hint: "Who can reach Joey", icon: Smartphone, view: Devices },
  { name: "audit", title: "Audit log", hint: "Every tool call", icon: ScrollText, view: Audit },
  { name: "appearance", title: "Appearance", hint: "Theme, language and time zone", icon: Palette, view: Appearance },
];

/** A list and a part side by side on a desktop, and one at a time on a phone. */
export function Settings({ section }: { section?: string }) {
  const chosen = parts.find(({ name }) => name === section);
  const shown = chosen ?? parts[0];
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
