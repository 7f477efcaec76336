import { ChevronDown, EyeOff, Link2Off, Pencil, ShieldCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { Choice } from "../../ui/controls";
import { bytes, count } from "../../ui/format";
import { Highlighted } from "../../ui/Highlighted";
import { t } from "../../ui/i18n";
import { Markdown } from "../../ui/Markdown";
import type { Bundle } from "./place";

const FRONT_MATTER = /^\s*---[^\S\n]*\n.*?\n---[^\S\n]*(\n|$)/s;

interface Reading {
  /** Markdown can hide words, so what the owner is asked to trust starts as it is written. */
  reviewing: boolean;
  /** Where a file is edited, if it can be. */
  editLink?(path: string): string;
}

function FileText({ path, text, reviewing, editLink }: Reading & { path: string; text: string }) {
  const isMarkdown = /\.md$/i.test(path);
  const [form, setForm] = useState<"rendered" | "raw">(isMarkdown && !reviewing ? "rendered" : "raw");
  return (
    <div class="stack skill-text">
      {(isMarkdown || editLink) && (
        <div class="spread">
          {isMarkdown && (
            <Choice
              label={t("Show it")}
              look="segments"
              value={form}
              options={[
                { value: "rendered", label: t("Formatted") },
                { value: "raw", label: t("As written") },
              ]}
              onChange={setForm}
            />
          )}
          {editLink && (
            <a class="button quiet" href={editLink(path)}>
              <Pencil />
              {t("Edit")}
            </a>
          )}
        </div>
      )}
      {form === "rendered" ? (
        <Markdown text={text.replace(FRONT_MATTER, "")} reflow />
      ) : (
        <pre>
          <Highlighted text={text} language={path.split(".").pop()} />
        </pre>
      )}
    </div>
  );
}

function FileRow({ file, opened, ...reading }: Reading & { file: Schemas["BundleFile"]; opened: boolean }) {
  const [open, setOpen] = useState(opened);
  const label = (
    <span class="grow">
      <code>{file.path}</code>
      <small>
        {bytes(file.size)}
        {file.binary && ` · ${t("not text, so it cannot be shown")}`}
      </small>
    </span>
  );
  if (file.binary) return <div class="row">{label}</div>;
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row">
        {label}
        {file.hidden && <span class="badge danger">{t("Hidden text")}</span>}
        <ChevronDown />
      </summary>
      {open && <FileText path={file.path} text={file.text ?? ""} {...reading} />}
    </details>
  );
}

/** So few files are all shown at once to someone who is asked to trust them. */
const FEW = 3;

/** All that a skill holds, after what its reader should know. */
export function Content({ bundle, ...reading }: Reading & { bundle: Bundle }) {
  const { files, ignored, left_out } = bundle;
  const hidden = files.reduce((sum, file) => sum + (file.hidden ?? 0), 0);
  return (
    <>
      {hidden > 0 && (
        <p class="callout warn">
          <EyeOff />
          {t("Characters that you could not see, or that turn text around, are spelt out below: {count}.", {
            count: count(hidden),
          })}
        </p>
      )}
      {ignored && (
        <p class="callout">
          <ShieldCheck />
          {t("It asks for permissions ({keys}). That grants nothing: Joey asks you as it always does.", {
            keys: ignored.join(", "),
          })}
        </p>
      )}
      {left_out && (
        <p class="callout">
          <Link2Off />
          {t("Links are left out: {paths}", { paths: left_out.join(", ") })}
        </p>
      )}
      <div class="group skill-files">
        {files.map((file, index) => (
          <FileRow
            key={file.path}
            file={file}
            opened={index === 0 || (reading.reviewing && files.length <= FEW)}
            {...reading}
          />
        ))}
      </div>
    </>
  );
}
