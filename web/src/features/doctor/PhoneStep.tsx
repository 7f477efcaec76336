import { Loaded } from "../../ui/async";
import { type Check, isFault } from "../../ui/checks";
import { type Phrase, t } from "../../ui/i18n";
import { CheckAgain, Checks } from "./Checks";
import type { Examination } from "./examination";

interface Step {
  title: Phrase;
  why: Phrase;
  covers(check: Check): boolean;
}

export const phoneSteps: Record<string, Step> = {
  apps: {
    title: "Add Termux's apps",
    why: "Joey reaches the phone through them. Get them from the store that Termux came from, and open each once.",
    covers: ({ group }) => group === "apps",
  },
  permissions: {
    title: "Give Android's permissions",
    why: "Give only those that you want. They do not change when Joey asks you.",
    covers: ({ group }) => group === "permissions",
  },
  battery: {
    title: "Let Joey run with the screen off",
    why: "To save battery, Android stops apps that are out of sight. Exempt Termux, so that Joey can finish its work.",
    covers: ({ id }) => id === "battery_exemption",
  },
  phantom: {
    title: "Stop Android from killing Joey",
    why: "Since Android 12, a limit on background processes can end Joey without warning. It can be switched off.",
    covers: ({ id }) => id === "phantom_killer",
  },
};

interface Props {
  step: Step;
  examination: Examination;
  last: boolean;
  onNext(): void;
}

/** One step of setting up the phone, checked live. */
export function PhoneStep({ step, examination, last, onNext }: Props) {
  const checks = examination.data?.items.filter(step.covers);
  const ready = checks && !checks.some((check) => isFault(check) && !check.optional);
  return (
    <>
      <Loaded from={examination}>{() => <Checks checks={checks ?? []} fix={examination.fix} />}</Loaded>
      <footer class="pair">
        <CheckAgain examination={examination} />
        <button type="button" class={ready ? "button primary" : "button"} onClick={onNext}>
          {t(ready ? (last ? "Finish" : "Continue") : "Skip")}
        </button>
      </footer>
    </>
  );
}
