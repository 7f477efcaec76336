import { api, body, type Schemas } from "../../api/client";
import { Loaded, usePages } from "../async";
import { Diff } from "../Diff";
import { count } from "../format";
import { type Phrase, reworded, t } from "../i18n";
import { isPicture } from "../paths";
import { Undo } from "../undo";
import { FileLink } from "./files";
import { Photo } from "./media";

/** Whether a call's changes can be taken back. `gone` is for those that Joey no longer keeps. */
export type Undoing = { state: "kept" | "undone" | "gone"; onChange?(): void };

export function UndoOrWhyNot({ state, ...undo }: Undoing & { call?: string; turn?: string; label?: string }) {
  if (state === "gone") return <small class="undo">{t("Too old to undo")}</small>;
  return <Undo {...undo} undone={state === "undone"} />;
}

const kinds: Record<string, Phrase> = { added: "Added", changed: "Changed", removed: "Removed" };

export function Diffs({ call }: { call: string }) {
  const { list, more } = usePages((cursor) =>
    body(api.GET("/api/undo/{call}", { params: { path: { call }, query: { cursor } } })),
  );
  return (
    <Loaded from={list}>
      {({ items }) => (
        <>
          {items.map(({ path, change, diff }) => (
            <section key={path} class="changed-file">
              <div class="spread">
                {change === "removed" ? <span>{path}</span> : <FileLink path={path} />}
                <small>{t(kinds[change] ?? "Changed")}</small>
              </div>
              {diff && <Diff diff={diff} />}
            </section>
          ))}
          {more && (
            <button type="button" class="button quiet" onClick={more}>
              {t("Show more files")}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

const DRAWERS = ["python_run", "python_run_remote", "shell_exec"];
/** A command may unpack a whole album, and each picture is fetched at full size. */
const MOST_PICTURES = 4;

/** The pictures that a program saved. */
export const picturesOf = (tool: string, changed?: Schemas["Changes"]): string[] =>
  changed && DRAWERS.includes(tool) ? changed.paths.filter(isPicture).slice(0, MOST_PICTURES) : [];

export const Pictures = ({ paths }: { paths: string[] }) => (
  <>
    {paths.map((path) => (
      <Photo key={path} path={path} alt={path} />
    ))}
  </>
);

interface Props extends Undoing {
  call: string;
  changed: Schemas["Changes"];
  /** Opens the card, whose diffs name every file. */
  onOpen?(): void;
}

/** The foot of a card: which files the call changed, and how to take that back. */
export function Changed({ call, changed, onOpen, ...undoing }: Props) {
  const [only] = changed.count === 1 && undoing.state !== "undone" ? changed.paths : [];
  return (
    <footer class="changed">
      {onOpen &&
        (only ? (
          <FileLink path={only} />
        ) : (
          <button type="button" class="file-link" onClick={onOpen}>
            {t("Files changed: {count}", { count: count(changed.count) })}
          </button>
        ))}
      <UndoOrWhyNot call={call} {...undoing} />
      {changed.note && <small class="note">{reworded(changed.note)}</small>}
    </footer>
  );
}
