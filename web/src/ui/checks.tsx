import { CircleCheck, CircleDashed, CircleX, type LucideIcon, ShieldCheck, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Schemas } from "../api/client";
import { Copyable } from "./controls";
import { type Phrase, reworded, t, translated } from "./i18n";
import "./checks.css";

export type Check = Schemas["Check"];

/** What Android will not tell is no fault. */
export const isFault = (check: Check): boolean => check.status !== "ok" && !check.unconfirmed;

function standing({ status, unconfirmed, optional }: Check): [tone: string, LucideIcon, Phrase] {
  if (status === "ok") return ["good", CircleCheck, "OK"];
  if (unconfirmed) return ["unsure", CircleDashed, "Cannot be checked"];
  if (status === "restricted") return ["warn", TriangleAlert, "Restricted"];
  return [optional ? "warn" : "bad", CircleX, "Missing"];
}

/** Words in which each command, given between backticks, can be copied. */
function Advice({ text }: { text: string }) {
  const pieces = reworded(text).split(/`([^`]+)`[.。]?/);
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 ? <Copyable key={index} text={piece} /> : piece.trim() && <p key={index}>{piece.trim()}</p>,
      )}
    </>
  );
}

interface Props {
  check: Check;
  button?: ComponentChildren;
  children?: ComponentChildren;
}

/** One of the doctor's checks: how it stands, and what to do. */
export function CheckRow({ check, button, children }: Props) {
  const [tone, Icon, state] = standing(check);
  const title = translated(`check.${check.id}`) ?? check.title;
  const fine = check.status === "ok";
  return (
    <li class={`check ${tone}`} aria-label={title}>
      <div class="row">
        <Icon />
        <span class="grow">
          {title}
          {fine && check.detail && <small>{reworded(check.detail)}</small>}
          {!fine && (
            <small>
              <span class="state">{t(state)}</span>
              {check.optional && isFault(check) && ` · ${t("optional")}`}
            </small>
          )}
        </span>
        {fine ? <small class="state">{t(state)}</small> : button}
      </div>
      {!fine && (
        <div class="stack tight advice">
          {isFault(check) && check.detail && <Advice text={check.detail} />}
          {check.fix && <Advice text={check.fix} />}
          {children}
        </div>
      )}
    </li>
  );
}

/** The sum of an examination. */
export function Verdict({ healthy, problems, fine }: { healthy: boolean; problems: Check[]; fine: number }) {
  const faults = problems.filter(isFault).length;
  const counts: [Phrase, number][] = [
    ["{count} OK", fine],
    ["{count} to look at", faults],
    ["{count} cannot be checked", problems.length - faults],
  ];
  return (
    <div class={healthy ? "verdict good" : "verdict warn"}>
      <span>{healthy ? <ShieldCheck /> : <TriangleAlert />}</span>
      <div class="grow">
        <strong>{t(healthy ? "Joey has what it needs" : "Joey needs your help")}</strong>
        <small>{counts.flatMap(([phrase, count]) => (count > 0 ? [t(phrase, { count })] : [])).join(" · ")}</small>
      </div>
    </div>
  );
}
