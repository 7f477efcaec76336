import { Download, File, FileDigit } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { asApiError } from "../../../api/client";
import { Failure, type Load, Loading, useLoad } from "../../../ui/async";
import { Choice, Empty } from "../../../ui/controls";
import { bytes } from "../../../ui/format";
import { reworded, t } from "../../../ui/i18n";
import { lazy } from "../../../ui/lazy";
import { extensionOf, folderOf } from "../../../ui/paths";
import { query } from "../../../ui/route";
import { Crumbs } from "../Crumbs";
import { changes } from "../changes";
import { kindOf } from "../files/kinds";
import { download } from "../files/transfers";
import { firstLines, type Source, TEXT_BYTES } from "../source";
import { Lines, Marked } from "./Lines";
import { loadPicture } from "./picture";
import "./viewer.css";

const Document = lazy(async () => (await import("./Document")).Document);
const Table = lazy(async () => (await import("./Table")).Table);

/** Longer Markdown would hold a phone up, and is shown as it is written. */
const MARKDOWN_CHARACTERS = 100_000;

/** A file with neither image nor content is binary. */
interface Content {
  image?: HTMLImageElement;
  content?: string;
  size?: number;
  editable?: boolean;
  note?: string;
}

export function useContent(source: Source, path: string): Load<Content> {
  return useLoad(async () => {
    const picture = kindOf(path) === "picture" ? await loadPicture(source, path, path) : undefined;
    if (picture && extensionOf(path) !== "svg") return picture;
    try {
      return { ...picture, ...(await source.text(path)) };
    } catch (error) {
      if (asApiError(error).code === "file_not_text") return {};
      throw error;
    }
  }, [changes.value]);
}

function Paper({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="paper" tabIndex={0}>
      {children}
    </div>
  );
}

export function Viewer({ source, path, content: load }: { source: Source; path: string; content: Load<Content> }) {
  const line = Number(query.value.get("line"));
  const [view, setView] = useState<"shown" | "written">(line ? "written" : "shown");
  const { image, content, size, note } = load.data ?? {};
  const kind = kindOf(path);
  const cut = content !== undefined && (size ?? 0) > TEXT_BYTES;
  const twoViews =
    !!content && (!!image || kind === "table" || (kind === "markdown" && content.length <= MARKDOWN_CHARACTERS));
  const shown = twoViews && view === "shown";

  const save = (look: string) => (
    <button type="button" class={`button ${look}`} onClick={() => download(source, [{ path }])}>
      <Download />
      {t("Download")}
    </button>
  );
  function body() {
    if (image && (shown || !twoViews))
      return <div class="paper picture" ref={(frame) => frame?.replaceChildren(image)} />;
    if (content === undefined) {
      return (
        <div class="binary">
          <Empty icon={FileDigit}>{t("This is a binary file, which cannot be shown here.")}</Empty>
          {save("primary")}
        </div>
      );
    }
    if (!content) return <Empty icon={File}>{t("The file is empty.")}</Empty>;
    if (shown && kind === "table") return <Table text={content} tabs={extensionOf(path) === "tsv"} cut={cut} />;
    const start = firstLines(content);
    return (
      <>
        {(cut || start !== content) && (
          <p class="remark">
            {t("Only the start of this large file is shown.")}
            {save("quiet small")}
          </p>
        )}
        <Paper>
          {shown ? (
            <Document source={source} path={path} text={start} />
          ) : kind === "prose" || kind === "markdown" ? (
            <p class="document plain">
              <Marked text={start} line={line} />
            </p>
          ) : (
            <Lines text={start} language={extensionOf(path)} line={line} />
          )}
        </Paper>
      </>
    );
  }
  return (
    <>
      <div class="toolbar whereabouts">
        <Crumbs path={folderOf(path)} link={source.link} />
        <small>
          {image && `${image.naturalWidth} × ${image.naturalHeight} · `}
          {size !== undefined && bytes(size)}
        </small>
        {twoViews && (
          <Choice
            label={t("View")}
            look="segments"
            value={view}
            options={[
              { value: "shown", label: t(kind === "table" ? "Table" : "Preview") },
              { value: "written", label: t("Source") },
            ]}
            onChange={setView}
          />
        )}
      </div>
      <div class="warnings">
        <Failure error={load.error} retry={load.reload} />
        {note && <p class="hint">{reworded(note)}</p>}
      </div>
      {load.data ? body() : !load.error && <Loading />}
    </>
  );
}
