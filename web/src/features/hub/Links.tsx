import { Archive, Brain, EyeOff, LibraryBig, Puzzle, Stethoscope, Wallet } from "lucide-preact";
import { useBill } from "../../ui/bill";
import { LinkRow, Section } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { useSummary } from "../../ui/memory";
import { cost } from "../../ui/money";

export function Links() {
  const today = useBill(1).data?.days[0];
  const waiting = useSummary().data?.waiting;
  return (
    <nav class="hub-links" aria-label={t("Hub")}>
      <Section title={t("What it knows")}>
        <div class={waiting ? "group first-waits" : "group"}>
          <LinkRow
            href="#/hub/memory"
            icon={Brain}
            title={t("Memory")}
            hint={
              waiting
                ? t("Waiting for you: {count}", { count: count(waiting) })
                : t("Memories, your profile and today's log")
            }
          />
          <LinkRow
            href="#/hub/knowledge"
            icon={LibraryBig}
            title={t("Knowledge")}
            hint={t("Documents that it can search")}
          />
          <LinkRow href="#/hub/skills" icon={Puzzle} title={t("Skills")} hint={t("Instructions and saved scripts")} />
        </div>
      </Section>
      <Section title={t("Looking after it")}>
        <div class="group">
          <LinkRow
            href="#/hub/cost"
            icon={Wallet}
            title={t("Cost")}
            hint={today ? t("Today: {amount}", { amount: cost(today) }) : t("Dollars and tokens")}
          />
          <LinkRow href="#/hub/doctor" icon={Stethoscope} title={t("Doctor")} hint={t("What works, and what to fix")} />
          <LinkRow href="#/hub/privacy" icon={EyeOff} title={t("Privacy")} hint={t("What went to which provider")} />
          <LinkRow
            href="#/hub/backup"
            icon={Archive}
            title={t("Backup")}
            hint={t("Save everything, or bring it back")}
          />
        </div>
      </Section>
    </nav>
  );
}
