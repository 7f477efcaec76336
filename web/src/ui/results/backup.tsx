import { ChevronRight } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { bytes, count, moment } from "../format";
import { type Phrase, t } from "../i18n";
import { legible } from "../paths";
import { FileLink } from "./files";
import { List } from "./List";
import "./results.css";
import "./work.css";
import "./backup.css";

const reasons: Record<NonNullable<Schemas["NotedPath"]["why"]>, Phrase> = {
  unreadable: "It could not be read for the backup.",
  backup: "It is an earlier backup.",
  missing: "It has been taken out of the ZIP.",
  unlisted: "It was put into the ZIP later.",
  in_the_way: "It is different here, and so is the copy from an earlier restore.",
  unwritable: "It could not be written.",
};

function Paths({ title, hint, paths }: { title: Phrase; hint?: Phrase; paths?: Schemas["NotedPaths"] }) {
  if (!paths?.items) return null;
  const more = paths.count - paths.items.length;
  return (
    <section>
      <h3>{t(title)}</h3>
      {hint && <p class="hint">{t(hint)}</p>}
      <List items={paths.items} empty="">
        {({ path, to, why }) =>
          to ? (
            <FileLink path={to} />
          ) : (
            <span class="grow">
              {legible(path)}
              {why && <small>{t(reasons[why])}</small>}
            </span>
          )
        }
      </List>
      {more > 0 && <small>{t("{count} more", { count: count(more) })}</small>}
    </section>
  );
}

const Closed = ({ paths = 0 }: { paths?: number }) =>
  paths > 0 ? (
    <p class="hint">
      {t("Left out, as closed to Joey (.ssh, .gnupg and what you have blocked): {count}", { count: count(paths) })}
    </p>
  ) : null;

/** A backup or an export that was saved: in the workspace if it has a path, and otherwise by the browser. */
export function Saved(saved: Partial<Schemas["BackupSummary"]> & { size: number; name?: string; path?: string }) {
  const { name, path, size, files, encrypted, closed, left_out } = saved;
  const facts = [
    bytes(size),
    files !== undefined && t("workspace files: {count}", { count: count(files) }),
    t(encrypted ? "encrypted, with your keys" : "not encrypted, no keys"),
  ];
  return (
    <div class="backup-result stack tight">
      <div>
        {path ? <FileLink path={path} /> : <h3>{t("Saved {name}", { name: name ?? "" })}</h3>}
        <p class="hint">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {path && <p>{t("It is still on this phone. Download it, and keep it elsewhere.")}</p>}
      <Closed paths={closed} />
      <Paths title="Left out" paths={left_out} />
    </div>
  );
}

/** The kinds that the owner knows, with where one that arrived switched off is switched on. */
const kinds: [kind: string, name: Phrase, place?: string][] = [
  ["conversations", "Conversations"],
  ["messages", "Messages"],
  ["memories", "Memories"],
  ["documents", "Documents"],
  ["skills", "Skills", "#/hub/skills"],
  ["grants", "Grants", "#/settings/grants"],
  ["projects", "Projects"],
  ["settings", "Settings"],
  ["secrets", "Keys and tokens"],
  ["files", "Files"],
];

type Counts = Record<string, number>;

function byName(counts: Counts): Map<Phrase, number> {
  const named = new Map<Phrase, number>();
  for (const [kind, number] of Object.entries(counts)) {
    const name = kinds.find(([known]) => known === kind)?.[1] ?? "Other records";
    named.set(name, (named.get(name) ?? 0) + number);
  }
  return named;
}

function Tally({ added, skipped }: { added: Map<Phrase, number>; skipped: Map<Phrase, number> }) {
  const names = [...kinds.map(([, name]) => name), "Other records" as const].filter(
    (name) => added.get(name) || skipped.get(name),
  );
  if (names.length === 0) return null;
  return (
    <table>
      <thead>
        <tr>
          <td />
          <th scope="col">{t("Added")}</th>
          <th scope="col">{t("Already here")}</th>
        </tr>
      </thead>
      <tbody>
        {names.map((name) => (
          <tr key={name}>
            <th scope="row">{t(name)}</th>
            <td>{count(added.get(name) ?? 0)}</td>
            <td>{count(skipped.get(name) ?? 0)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Waiting({ name, number, href }: { name: Phrase; number?: number; href?: string }) {
  if (!number) return null;
  const Row = href ? "a" : "div";
  return (
    <Row class="row" href={href}>
      <span class="grow">{t(name)}</span>
      {count(number)}
      {href && <ChevronRight />}
    </Row>
  );
}

export function Report(report: Schemas["RestoreReport"] & { heldBelow?: boolean }) {
  const { created_at, data, files, unread_secrets, needs_keys, heldBelow } = report;
  const added = byName({ ...data.added, files: files.added });
  const waits = data.held.length > 0 || Object.values(data.switched_off).some(Boolean);
  return (
    <div class="backup-result stack">
      <div>
        <h3>
          {created_at ? t("Restored the backup of {when}", { when: moment(created_at) }) : t("Imported the export")}
        </h3>
        {![...added.values()].some(Boolean) && <p class="hint">{t("Nothing in it was new.")}</p>}
      </div>
      <Tally added={added} skipped={byName({ ...data.skipped, files: files.unchanged })} />
      {waits && (
        <section class="stack tight">
          <h3>{t("Off until you switch them on")}</h3>
          <div class="group">
            {kinds.map(([kind, name, place]) => (
              <Waiting key={kind} name={name} number={data.switched_off[kind]} href={place} />
            ))}
            <Waiting name="Held settings" number={data.held.length} href={heldBelow ? undefined : "#/hub/backup"} />
          </div>
        </section>
      )}
      <Paths title="Different here" hint="Yours stay as they are. These are the backup's copies." paths={files.aside} />
      <Paths
        title="Files that could run by themselves"
        hint="To switch one on, read it, then take .off from its name."
        paths={files.switched_off}
      />
      {unread_secrets && <p>{t("Its keys were left out. They are restored only from the encrypted file.")}</p>}
      {needs_keys && <p>{t("No API key came with its model. If that needs one, paste it in Settings > Model.")}</p>}
      <Closed paths={files.closed} />
      <Paths title="Left out" paths={files.left_out} />
    </div>
  );
}

export const backupViews = { system_backup_export: Saved, system_backup_import: Report };
