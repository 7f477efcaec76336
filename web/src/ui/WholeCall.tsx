import type { Schemas } from "../api/client";
import { Diff } from "./Diff";
import { isComplete } from "./diffRows";
import { t } from "./i18n";
import { Facts, TEXT_FIELDS } from "./tools";

interface Props {
  tool: string;
  summary: string;
  fields: Schemas["Field"][];
  diff?: string;
  /** Nothing of a danger call is folded away: its buttons come after the last line. */
  danger: boolean;
}

/** Only their summary names the address and the branch, and a card's title may be the tool's own. */
const TOLD_BY_SUMMARY = ["git_push", "git_pull"];

/** A call that waits for consent. A diff stands in for the text that it was made from, which is a tap away. */
export function WholeCall({ tool, summary, fields, diff, danger }: Props) {
  const texts = fields.filter(({ name }) => diff && TEXT_FIELDS.includes(name));
  const lead = TOLD_BY_SUMMARY.includes(tool) && summary ? [{ name: "action", value: summary }] : [];
  return (
    <div class="stack tight">
      <Facts facts={[...lead, ...fields.filter((field) => !texts.includes(field))]} tool={tool} whole={danger} />
      {diff && <Diff diff={diff} whole={danger} />}
      {diff && texts.length > 0 && (
        <details class="raw" open={danger && !isComplete(diff)}>
          <summary>{t("The text as it was given")}</summary>
          <Facts facts={texts} tool={tool} whole={danger} />
        </details>
      )}
    </div>
  );
}
