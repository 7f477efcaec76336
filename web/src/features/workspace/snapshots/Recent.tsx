import { useState } from "preact/hooks";
import { api, body } from "../../../api/client";
import { Loaded, useLoad } from "../../../ui/async";
import { Section, ShowMore } from "../../../ui/controls";
import { moment } from "../../../ui/format";
import { t } from "../../../ui/i18n";
import { legible } from "../../../ui/paths";
import { toolTitle } from "../../../ui/tools";
import { Undo } from "../../../ui/undo";
import { changed, changes } from "../changes";

const PAGE = 5;

/** A summary is a verb with its paths, a fixed phrase, or the name of a tool that a script called. */
function inWords(summary: string): string {
  const [verb, ...rest] = legible(summary).split(" ");
  const what = rest.join(" ");
  if (verb === "Save") return t("Saved {name}", { name: what });
  if (verb === "Move") return t("Moved {what}", { what });
  if (verb === "Delete") return t("Deleted {what}", { what });
  if (verb === "Restore") return t("Restored a snapshot");
  return verb === "Undo" ? t("Undid a change") : toolTitle(summary, summary);
}

/** The changes made outside any conversation, which have no card to undo them from. */
export function Recent() {
  const [shown, setShown] = useState(PAGE);
  const list = useLoad(() => body(api.GET("/api/undo")), [changes.value]);
  return (
    <Loaded from={list}>
      {({ items }) => {
        if (items.length === 0) return null;
        return (
          <Section title={t("Your recent changes")}>
            <ul class="group recent">
              {items
                .slice(-shown)
                .reverse()
                .map(({ call, summary, created_at, undone }) => (
                  <li key={call} class="row">
                    <span class="grow">
                      {inWords(summary)}
                      <small>{moment(created_at)}</small>
                    </span>
                    <Undo call={call} undone={undone} onChange={changed} />
                  </li>
                ))}
            </ul>
            <ShowMore onClick={shown < items.length ? () => setShown(shown + 20) : undefined} />
          </Section>
        );
      }}
    </Loaded>
  );
}
