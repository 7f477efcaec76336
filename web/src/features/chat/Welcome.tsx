import {
  BatteryMedium,
  FileX,
  type LucideIcon,
  MapPin,
  MessageSquareText,
  NotebookPen,
  Send,
  Smartphone,
  Sparkles,
  Timer,
} from "lucide-preact";
import { inboxOf } from "../../api/inbox";
import { agentName, settings } from "../../api/settings";
import { Logo } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";

const WaitingShares = lazy(async () => (await import("./shares")).WaitingShares, "part");

type Example = [icon: LucideIcon, prompt: Phrase, shows: Phrase];

const battery: Example = [BatteryMedium, "Check my battery", "Runs at once"];

const place: Example = [MapPin, "Where am I?", "Asks you first"];

const snapshot: Example = [Smartphone, "How is my phone?", "Battery, storage and volumes"];

const scripted: Example[] = [
  [Sparkles, "What can you do?", "A streamed answer"],
  battery,
  [Send, "Text Mum: I'm on my way", "Finds the contact, then asks"],
  place,
  [FileX, "Read missing.txt", "An honest failure"],
  snapshot,
];

const everyday: Example[] = [
  battery,
  [MessageSquareText, "Sum up my latest texts", "Asks you first"],
  place,
  [Timer, "Set a timer for ten minutes", "Rings in the Clock app"],
  [NotebookPen, "Save a note: buy bread", "Kept in the workspace"],
  snapshot,
];

export function Welcome({ onPick }: { onPick(prompt: string): void }) {
  const greeting = settings.value?.identity?.greeting || t("What can I do for you?");
  return (
    <div class="welcome">
      <Logo size={48} />
      <h2 class={greeting.length > 48 ? "words long" : "words"}>{greeting}</h2>
      <p class="hint">{t("I'm {name}. I live in this phone, and I ask before I act.", { name: agentName() })}</p>
      {inboxOf("share").length > 0 && <WaitingShares />}
      <div class="examples">
        {(settings.value?.mock ? scripted : everyday).map(([Icon, prompt, shows]) => (
          <button key={prompt} type="button" class="row" onClick={() => onPick(t(prompt))}>
            <Icon />
            <span class="grow">
              {t(prompt)}
              <small>{t(shows)}</small>
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}
