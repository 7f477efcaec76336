import { CircleCheck, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { settings } from "../api/settings";
import { RequestsElsewhere } from "../features/approvals/RequestsElsewhere";
import { useExamination } from "../features/doctor/examination";
import { PhoneStep, phoneSteps } from "../features/doctor/PhoneStep";
import { EverydayGrants } from "../features/settings/EverydayGrants";
import { ModelForm } from "../features/settings/ModelForm";
import { IconButton, Logo } from "../ui/controls";
import { t } from "../ui/i18n";
import { redirect } from "../ui/route";
import { goToStep, inFirstRun, leaveSetup, phoneWalked } from "./firstRun";
import "../features/settings/settings.css";
import "./setup.css";

function Progress({ step, steps }: { step: number; steps: number }) {
  return (
    <div class="grow progress">
      <small>{t("Step {step} of {steps}", { step, steps })}</small>
      <div>
        {Array.from({ length: steps }, (_, index) => (
          <span key={index} class={index < step ? "reached" : undefined} />
        ))}
      </div>
    </div>
  );
}

function goToRestore() {
  leaveSetup(false);
  redirect("#/hub/backup");
}

/** The first run: a model that works, what Joey need not ask about, and on a phone what Android must allow. */
export function Setup({ step = "model" }: { step?: string }) {
  const examination = useExamination();
  const [tested, setTested] = useState(false);
  // Until the report is in, this may be a phone.
  const onPhone = examination.data?.phone !== false;
  const phoneStep = phoneSteps[step];
  const walk = onPhone && (phoneStep || !phoneWalked()) ? Object.keys(phoneSteps) : [];
  const steps = inFirstRun() || !phoneStep ? ["model", "everyday", ...walk] : walk;
  const following = steps[steps.indexOf(step) + 1];
  const go = (next?: string) => (next ? goToStep(next) : leaveSetup(Boolean(phoneStep) && onPhone));
  const known = steps.includes(step);
  useEffect(() => {
    if (!known) go();
  }, [known]);
  if (!known) return null;

  const title = phoneStep?.title ?? (step === "model" ? "Give Joey a model" : "What may Joey do without asking?");
  return (
    <main key={step} class="solo setup">
      <div class="stack">
        <header class="spread">
          <Logo size={40} />
          {examination.data && <Progress step={steps.indexOf(step) + 1} steps={steps.length} />}
          {phoneStep && <IconButton icon={X} label={t("Skip the rest")} onClick={() => go()} />}
        </header>
        <RequestsElsewhere />
        {step === "everyday" && tested && (
          <p class="callout good">
            <CircleCheck />
            {t("{model} answered the test.", { model: settings.value?.llm?.model ?? "" })}
          </p>
        )}
        <h1>{t(title)}</h1>
        {step === "model" && (
          <>
            <ModelForm
              onSaved={() => {
                setTested(true);
                go("everyday");
              }}
            />
            <button type="button" class="button quiet" onClick={() => go(walk[0])}>
              {t("Set up later")}
            </button>
            <button type="button" class="button quiet" onClick={goToRestore}>
              {t("Restore a backup")}
            </button>
          </>
        )}
        {step === "everyday" && <EverydayGrants last={!following} onDone={() => go(following)} />}
        {phoneStep && (
          <>
            <p class="hint">{t(phoneStep.why)}</p>
            <PhoneStep step={phoneStep} examination={examination} last={!following} onNext={() => go(following)} />
          </>
        )}
      </div>
    </main>
  );
}
