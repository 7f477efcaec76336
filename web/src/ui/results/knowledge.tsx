import { FileCode, FileSpreadsheet, FileText } from "lucide-preact";
import { count } from "../format";
import { reworded, t } from "../i18n";
import { List } from "./List";
import "./knowledge.css";

interface Entry {
  id: string;
  title: string;
  format: string;
  passages: number;
}

interface Citation {
  text: string;
  title: string;
  place?: string;
  document?: string;
  passage?: number;
}

export const documentLink = (id: string, passage?: number): string =>
  `#/hub/knowledge/${encodeURIComponent(id)}${passage ? `?from=${passage}` : ""}`;

/** Pages, rows and lines are the daemon's words. Headings are the document's. */
export const placeName = (place = ""): string => (/^(page|rows?|line) [\d–]+$/.test(place) ? reworded(place) : place);

export const rewordedNote = (note: string): string =>
  note
    .split(/(?<=\.) /)
    .map(reworded)
    .join(" ");

const formats: Record<string, string> = { markdown: "Markdown", html: "HTML", csv: "CSV", pdf: "PDF" };

export const extent = ({ format, passages }: Entry): string =>
  `${formats[format] ?? t("Text")} · ${passages === 1 ? t("1 passage") : t("{count} passages", { count: count(passages) })}`;

export const FormatIcon = ({ format }: { format: string }) =>
  format === "csv" ? <FileSpreadsheet /> : format === "html" ? <FileCode /> : <FileText />;

/** The place names them already. */
const withoutHeadings = (text: string) => text.replace(/^(#+ .*\n+)+/, "");

const Citations = ({ items }: { items: Citation[] }) => (
  <List items={items} empty={t("No passage has these words.")}>
    {({ text, title, place, document, passage }) => (
      <details class="grow citation">
        <summary>
          <strong class="one-line">{title}</strong>
          {place && <small class="one-line">{placeName(place)}</small>}
          <span class="words">{withoutHeadings(text)}</span>
        </summary>
        {document && (
          <a class="button quiet" href={documentLink(document, passage)}>
            {t("Open the document")}
          </a>
        )}
      </details>
    )}
  </List>
);

const Documents = ({ items, next }: { items: Entry[]; next?: string }) => (
  <>
    <List items={items} empty={t("The knowledge base is empty.")}>
      {(item) => (
        <a class="grow listed-document" href={documentLink(item.id)}>
          <FormatIcon format={item.format} />
          <span class="grow">
            <strong class="one-line">{item.title}</strong>
            <small>{extent(item)}</small>
          </span>
        </a>
      )}
    </List>
    {next && <small>{t("There are more documents.")}</small>}
  </>
);

const Added = ({ id, title, outcome, note }: Entry & { outcome: string; note?: string }) => (
  <>
    <a class="listed-document" href={documentLink(id)}>
      <FileText />
      <span class="grow">
        <strong class="one-line">{title}</strong>
        <small>{reworded(outcome)}</small>
      </span>
    </a>
    {note && <p class="callout warn">{rewordedNote(note)}</p>}
  </>
);

export const knowledgeViews = { kb_add: Added, kb_list: Documents, kb_search: Citations, kb_search_ragflow: Citations };
