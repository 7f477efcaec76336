import { useEffect, useMemo, useRef } from "preact/hooks";
import { Highlighted } from "../../../ui/Highlighted";

/** Text with one of its lines marked, and brought into view. */
export function Marked({ text, line }: { text: string; line: number }) {
  const mark = useRef<HTMLElement>(null);
  useEffect(() => mark.current?.scrollIntoView({ block: "center" }), [line]);
  const lines = line ? text.split(/(?<=\n)/) : [];
  if (!lines[line - 1]) return <>{text}</>;
  return (
    <>
      {lines.slice(0, line - 1).join("")}
      <mark ref={mark}>{lines[line - 1]}</mark>
      {lines.slice(line).join("")}
    </>
  );
}

/** Code beside the numbers of its lines. */
export function Lines({ text, language, line }: { text: string; language: string; line: number }) {
  const numbers = useMemo(
    () =>
      text
        .split(/(?<=\n)/)
        .map((_, index) => `${index + 1}\n`)
        .join(""),
    [text],
  );
  return (
    <div class="numbered">
      <pre aria-hidden="true">
        <Marked text={numbers} line={line} />
      </pre>
      <pre>
        <Highlighted text={text} language={language} />
      </pre>
    </div>
  );
}
