import { useEffect, useRef } from "preact/hooks";
import { Markdown } from "../../../ui/Markdown";
import type { Source } from "../source";
import { loadPicture } from "./picture";

/** The path that a link in a file leads to. */
function resolve(target: string, from: string): string {
  const { pathname } = new URL(target, `file:///${from.split("/").map(encodeURIComponent).join("/")}`);
  // Unlike decodeURIComponent, this lets a stray % be.
  return new URLSearchParams(`path=${pathname.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("path") || ".";
}

/** A Markdown file, with its links to other files and the pictures among them. */
export function Document({ source, path, text }: { source: Source; path: string; text: string }) {
  const page = useRef<HTMLDivElement>(null);
  useEffect(() => {
    for (const link of page.current?.querySelectorAll<HTMLAnchorElement>("a[data-file]") ?? []) {
      const file = resolve(link.dataset.file ?? "", path);
      Object.assign(link, { href: source.link(file), target: "", title: file });
      if (!("picture" in link.dataset)) continue;
      loadPicture(source, file, link.textContent).then(
        (picture) => picture && link.replaceChildren(picture.image),
        () => {}, // It stays a link, which says what is wrong.
      );
    }
  }, [text]);
  return (
    <div class="document" ref={page}>
      <Markdown key={text} text={text} reflow />
    </div>
  );
}
