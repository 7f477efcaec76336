import { api, body, type Schemas } from "../../api/client";
import { Loaded, usePages } from "../async";
import { ChangeBadge } from "../ChangeBadge";
import { ShowMore } from "../controls";
import { Diff } from "../Diff";
import { count } from "../format";
import { reworded, t } from "../i18n";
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
                <ChangeBadge kind={change} />
              </div>
              {diff && <Diff diff={diff} />}
            </section>
          ))}
          <ShowMore label="Show more" onClick={more} />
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

/** These change only what is under .git, which means nothing as files. */
export const BOOKKEEPERS = ["git_init", "git_add", "git_commit", "git_branch", "git_remote_set", "git_push"];

interface Props extends Undoing {
  tool: string;
  call: string;
  changed: Schemas["Changes"];
  /** Opens the card, whose diffs name every file. */
  onOpen?(): void;
}

function Which({ tool, changed, state, onOpen }: Props) {
  if (state === "undone") return null;
  if (BOOKKEEPERS.includes(tool)) return <small>{t("Git's own records changed")}</small>;
  if (!onOpen) return null;
  const [first] = changed.paths;
  if (first && changed.count === 1) return <FileLink path={first} />;
  // The count is of paths: it has a moved file twice, and git's own records too.
  const counted = tool !== "file_move" && !tool.startsWith("git_");
  return (
    <button type="button" class="file-link" onClick={onOpen}>
      {counted ? t("Files changed: {count}", { count: count(changed.count) }) : t("Show the changes")}
    </button>
  );
}

/** The foot of a card: which files the call changed, and how to take that back. */
export function Changed(props: Props) {
  const { tool, call, changed, state, onChange } = props;
  // Undo under a push would seem to take it back from the server.
  if (tool === "git_push") return null;
  return (
    <footer class="changed">
      {changed.count > 0 && <Which {...props} />}
      {changed.count > 0 && <UndoOrWhyNot call={call} state={state} onChange={onChange} />}
      {changed.note && <small class="note">{reworded(changed.note)}</small>}
    </footer>
  );
}
