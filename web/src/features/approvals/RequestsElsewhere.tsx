import { Hand } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Sheet } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { lazy } from "../../ui/lazy";
import { waiting } from "./waiting";

const First = lazy(async () => (await import("./Requests")).First);

/** Time enough to pair and to load what waits. A card that comes later is not the one that was tapped. */
const SUMMONS_MS = 15_000;

interface Props {
  sessionId?: string;
  /** When the owner tapped the notification of something that belongs to no conversation. */
  summonedAt?: number;
}

/** A banner for what waits anywhere but in the conversation on screen. */
export function RequestsElsewhere({ sessionId, summonedAt = 0 }: Props) {
  const [open, setOpen] = useState<"all" | "loose">();
  const items = waiting.value.filter((item) => !sessionId || item.session_id !== sessionId);
  const loose = items.filter((item) => !item.session_id);
  const shown = open === "loose" ? loose : items;
  useEffect(() => {
    if (loose.length > 0 && Date.now() - summonedAt < SUMMONS_MS) setOpen("loose");
  }, [loose.length > 0]);
  useEffect(() => {
    if (shown.length === 0) setOpen(undefined);
  }, [shown.length]);
  if (items.length === 0) return null;
  const title = t("Waiting for you: {count}", { count: items.length });
  const conversation = shown[0]?.session_id;
  return (
    <>
      <button type="button" class="banner attention" onClick={() => setOpen("all")}>
        <Hand />
        {title}
        <u>{t("Review")}</u>
      </button>
      {open && (
        <Sheet title={title} onClose={() => setOpen(undefined)}>
          <First items={shown} />
          {conversation && (
            <a class="button quiet" href={`#/chat/${conversation}`} onClick={() => setOpen(undefined)}>
              {t("Open its conversation")}
            </a>
          )}
        </Sheet>
      )}
    </>
  );
}
