import { ListChecks, Wrench } from "lucide-preact";
import { Failure, Loaded, Spinner, useAction } from "../../ui/async";
import { type Check, Verdict } from "../../ui/checks";
import { LinkRow, Screen, Section } from "../../ui/controls";
import { type Phrase, t } from "../../ui/i18n";
import { CheckAgain, Checks } from "./Checks";
import { useExamination } from "./examination";

const groups: [Check["group"], Phrase][] = [
  ["apps", "Apps"],
  ["permissions", "Permissions"],
  ["background", "Staying alive"],
  ["system", "Joey itself"],
  ["python", "Python"],
];

export function Doctor() {
  const examination = useExamination();
  const fixing = useAction();
  return (
    <Screen title={t("Doctor")} back="#/hub">
      <Loaded from={examination}>
        {({ healthy, phone, items }) => {
          const problems = items.filter(({ status }) => status !== "ok");
          return (
            <>
              <div class="stack">
                <Verdict healthy={healthy} problems={problems} fine={items.length - problems.length} />
                <div class="pair">
                  <CheckAgain examination={examination} />
                  {problems.some(({ repair }) => repair === "automatic") && (
                    <button
                      type="button"
                      class="button primary"
                      disabled={fixing.busy}
                      onClick={() => fixing.run(examination.fix)}
                    >
                      {fixing.busy ? <Spinner /> : <Wrench />}
                      {t("Fix all")}
                    </button>
                  )}
                </div>
                <Failure error={fixing.error} />
              </div>
              {groups.map(([name, title]) => {
                const checks = items.filter(({ group }) => group === name);
                return (
                  checks.length > 0 && (
                    <Section key={name} title={t(title)}>
                      <Checks checks={checks} fix={examination.fix} />
                    </Section>
                  )
                );
              })}
              {phone && (
                <div class="group">
                  <LinkRow
                    href="#/setup/apps"
                    icon={ListChecks}
                    title={t("Set up the phone")}
                    hint={t("The first run's steps, one at a time")}
                  />
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}
