import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Loaded, useLoad } from "../../ui/async";
import { ChangeBadge } from "../../ui/ChangeBadge";
import { Diff } from "../../ui/Diff";
import { folderOf, legible, nameOf } from "../../ui/paths";
import { changes } from "./changes";

interface Props {
  path: string;
  kind: string;
  note?: string;
  diff(): Promise<{ diff: string }>;
  /** What can be done with the file. */
  children: ComponentChildren;
}

function Difference({ diff }: Pick<Props, "diff">) {
  return <Loaded from={useLoad(diff, [changes.value])}>{({ diff }) => <Diff diff={diff} />}</Loaded>;
}

/** A file that has changed, which opens to show how. */
export function Change({ path, kind, note, diff, children }: Props) {
  const [open, setOpen] = useState(false);
  const details = [path.includes("/") && folderOf(path), note].filter(Boolean).join(" · ");
  return (
    <li class="change">
      <button type="button" class="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span class="grow">
          {legible(nameOf(path))}
          {details && <small>{details}</small>}
        </span>
        <ChangeBadge kind={kind} />
        <ChevronDown />
      </button>
      {open && (
        <div class="stack tight">
          <Difference diff={diff} />
          <div class="buttons">{children}</div>
        </div>
      )}
    </li>
  );
}
