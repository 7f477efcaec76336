import { ChevronDown, Circle, CircleCheck, CircleDot, ListChecks, type LucideIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../../../api/client";
import { type Phrase, t } from "../../../ui/i18n";
import "./tasks.css";

const looks: Record<Schemas["Todo"]["status"], [LucideIcon, Phrase]> = {
  pending: [Circle, "To do"],
  doing: [CircleDot, "In progress"],
  done: [CircleCheck, "Done"],
};

/** The model's task list. It is open while there is work in hand, until the owner says otherwise. */
export function Tasks({ items, working }: { items: Schemas["Todo"][]; working: boolean }) {
  const [chosen, setChosen] = useState<boolean>();
  const left = items.filter(({ status }) => status !== "done");
  const open = chosen ?? (working && left.length > 0);
  const current = left.find(({ status }) => status === "doing") ?? left[0];
  return (
    <section class="tasks" aria-label={t("Tasks")}>
      <button type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
        <ListChecks />
        <strong>{t("Tasks {done}/{count}", { done: items.length - left.length, count: items.length })}</strong>
        <small class="grow one-line">{!open && current?.text}</small>
        <ChevronDown class="chevron" />
      </button>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <ul tabIndex={0}>
          {items.map(({ text, status }, index) => {
            const [Icon, name] = looks[status];
            return (
              <li key={index} class={status}>
                <Icon role="img" aria-label={t(name)} />
                <span class="words">{text}</span>
              </li>
            );
          })}
        </ul>
      )}
    </section>
  );
}
