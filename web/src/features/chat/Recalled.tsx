import { Brain } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";

const RecalledList = lazy(async () => (await import("./RecalledList")).RecalledList, "part");

/** The memories that rode with a message. */
export function Recalled({ ids }: { ids: string[] }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="thinking recalled" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Brain />
        {ids.length === 1 ? t("1 memory") : t("{count} memories", { count: ids.length })}
      </summary>
      {open && <RecalledList ids={ids} />}
    </details>
  );
}
