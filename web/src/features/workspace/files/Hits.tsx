import { SearchX } from "lucide-preact";
import { api, body } from "../../../api/client";
import { Loaded, useLoad } from "../../../ui/async";
import { Empty } from "../../../ui/controls";
import { t } from "../../../ui/i18n";
import { legible } from "../../../ui/paths";
import { workspaceLink } from "../../../ui/route";
import { changes } from "../changes";
import { EntryIcon } from "./kinds";

const LEAD = 24;

/** Starts near the words, so that a narrow screen shows them. */
function Found({ text, words }: { text: string; words: string }) {
  const at = text.toLowerCase().indexOf(words.toLowerCase());
  if (at < 0) return <>{text}</>;
  const before = [...text.slice(0, at).trimStart()];
  return (
    <>
      {before.length > LEAD ? `…${before.slice(-LEAD).join("")}` : before.join("")}
      <mark>{text.slice(at, at + words.length)}</mark>
      {text.slice(at + words.length)}
    </>
  );
}

/** The files in and beneath a folder that have the words in their names or their text. */
export function Hits({ folder, words }: { folder: string; words: string }) {
  const load = useLoad(
    () => body(api.GET("/api/workspace/search", { params: { query: { q: words, path: folder } } })),
    [changes.value],
  );
  return (
    <Loaded from={load}>
      {({ items, truncated }) => (
        <>
          {items.length === 0 && <Empty icon={SearchX}>{t("No file here has these words in its name or text.")}</Empty>}
          <ul class="group hits" aria-label={t("Search results")}>
            {items.map(({ path, type, line, text }) => (
              <li key={`${line} ${path}`}>
                <a class="row" href={workspaceLink(path, line)}>
                  <EntryIcon path={path} type={type ?? "file"} />
                  <span class="grow">
                    {line ? legible(path) : <Found text={legible(path)} words={words} />}
                    {line && (
                      <small class="one-line">
                        {line}: <Found text={text ?? ""} words={words} />
                      </small>
                    )}
                  </span>
                </a>
              </li>
            ))}
          </ul>
          {truncated && <p class="hint">{t("There may be more. Add a word, or search in a smaller folder.")}</p>}
        </>
      )}
    </Loaded>
  );
}
