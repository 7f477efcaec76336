import { FileUp } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, body, byId, type Schemas } from "../../api/client";
import { Failure, Spinner, useAction } from "../../ui/async";
import { Field, Form, Screen, Section } from "../../ui/controls";
import { count } from "../../ui/format";
import { t } from "../../ui/i18n";
import { redirect } from "../../ui/route";
import { Content } from "./Content";
import { type Bundle, listLink, summaryOf } from "./place";

type Preview = Schemas["StagedBundles"];

/** The daemon hangs up on a larger body, which a browser reports as no answer. */
const LARGEST = 8 * 2 ** 20;

async function upload(file: File, signal: AbortSignal): Promise<Preview> {
  if (file.size > LARGEST)
    throw new ApiError("too_large", t("The file is over 8 MB. Pack fewer skills, or give a git address."));
  const params = { query: { name: file.name } };
  return body(api.POST("/api/skills/previews/upload", { params, body: "", bodySerializer: () => file, signal }));
}

function Choosing({ onPreview }: { onPreview(preview: Preview): void }) {
  const [url, setUrl] = useState("");
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const looking = useRef<AbortController>(null);
  useEffect(() => () => looking.current?.abort(), []);

  function look(find: (signal: AbortSignal) => Promise<Preview>) {
    looking.current = new AbortController();
    const { signal } = looking.current;
    action.run(() => find(signal).then(onPreview, (error) => signal.aborted || Promise.reject(error)));
  }

  function pick({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const file = input.files?.[0];
    input.value = ""; // So that the same file can be picked again.
    if (file) look((signal) => upload(file, signal));
  }

  if (action.busy) {
    return (
      <div class="empty" role="status">
        <Spinner />
        <p>{t("Looking for skills…")}</p>
        <button type="button" class="button" onClick={() => looking.current?.abort()}>
          {t("Cancel")}
        </button>
      </div>
    );
  }
  return (
    <>
      <p class="hint">
        {t(
          "You see all that a skill holds before it is installed. Joey follows its instructions, so take only what you trust.",
        )}
      </p>
      <Failure error={action.error} show />
      <Section title={t("From a file")} hint={t("A ZIP, a .skill file or a SKILL.md.")}>
        <input ref={picker} type="file" hidden onChange={pick} />
        <button type="button" class="button" onClick={() => picker.current?.click()}>
          <FileUp />
          {t("Pick a file")}
        </button>
      </Section>
      <Section title={t("From git")}>
        <Form onSubmit={() => look((signal) => body(api.POST("/api/skills/previews/git", { body: { url }, signal })))}>
          <Field
            label={t("The address of a repository, or of a folder in one")}
            kind="url"
            placeholder="https://github.com/owner/name"
            value={url}
            onInput={setUrl}
          />
          <button type="submit" class="button" disabled={!url.trim()}>
            {t("Look for skills")}
          </button>
        </Form>
      </Section>
    </>
  );
}

/** Ticking a skill opens it, so that none is installed unseen. */
function Candidate({ bundle, ticked, onTick }: { bundle: Bundle; ticked: boolean; onTick(): void }) {
  const { name, problem, replaces } = bundle;
  return (
    <li class="stack tight">
      <div class="group">
        <label class="row skill-candidate">
          <input type="checkbox" checked={ticked} disabled={Boolean(problem)} onChange={onTick} />
          <span class="grow">
            <strong>{name}</strong>
            <small class="words">{summaryOf(bundle)}</small>
            {problem && <span class="badge danger">{t("Broken")}</span>}
            {replaces && <span class="badge write">{t("Replaces the one that you have")}</span>}
          </span>
        </label>
      </div>
      {ticked && <Content bundle={bundle} reviewing />}
    </li>
  );
}

function Reviewing({ preview: { id, items }, onCancel }: { preview: Preview; onCancel(): void }) {
  const [names, setNames] = useState(items.length === 1 ? items.map(({ name }) => name) : []);
  const action = useAction();
  useEffect(() => () => void api.DELETE("/api/skills/previews/{id}", byId(id)).catch(() => {}), []); // It also expires.
  const tick = (name: string) =>
    setNames(names.includes(name) ? names.filter((other) => other !== name) : [...names, name]);
  const install = () =>
    api.POST("/api/skills/previews/{id}/install", { ...byId(id), body: { names } }).then(() => redirect(listLink));
  return (
    <div class="stack">
      {items.length > 1 && (
        <p class="hint">{t("Skills found: {count}. Tick one to read it.", { count: count(items.length) })}</p>
      )}
      <ul class="stack">
        {items.map((bundle, index) => (
          <Candidate
            key={index}
            bundle={bundle}
            ticked={!bundle.problem && names.includes(bundle.name)}
            onTick={() => tick(bundle.name)}
          />
        ))}
      </ul>
      <div class="stack tight skill-verdict">
        <Failure error={action.error} />
        <div class="pair">
          <button type="button" class="button" onClick={onCancel}>
            {t("Cancel")}
          </button>
          <button
            type="button"
            class="button primary"
            disabled={action.busy || names.length === 0}
            onClick={() => action.run(install)}
          >
            {t("Install {count}", { count: count(names.length) })}
          </button>
        </div>
      </div>
    </div>
  );
}

export function Install() {
  const [preview, setPreview] = useState<Preview>();
  return (
    <Screen title={t("Install skills")} back={listLink}>
      {preview ? (
        <Reviewing preview={preview} onCancel={() => setPreview(undefined)} />
      ) : (
        <Choosing onPreview={setPreview} />
      )}
    </Screen>
  );
}
