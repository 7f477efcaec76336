import DOMPurify from "dompurify";
import { Marked, type Token } from "marked";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { CopyButton } from "./controls";
import { Highlighted } from "./Highlighted";
import "./markdown.css";

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const marked = new Marked({
  renderer: {
    // Markup from a model stays text, and a picture becomes a link: loading it would tell its host.
    html: ({ text }) => escaped(text),
    image: ({ href, text }) => `<a href="${escaped(href)}" data-picture>${escaped(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

const allowed = {
  ALLOWED_TAGS:
    "p br hr a em strong del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td".split(" "),
  ALLOWED_ATTR: ["href", "start", "align"],
  ADD_URI_SAFE_ATTR: ["start", "align"],
  ALLOWED_URI_REGEXP: /^(https?:|mailto:|tel:)/i,
};

// A link to a file leads nowhere, unless whoever shows the text knows the file's folder.
DOMPurify.addHook("beforeSanitizeAttributes", (node) => {
  if (!(node instanceof HTMLAnchorElement)) return;
  const target = node.getAttribute("href") ?? "";
  if (/^(?!\/\/|#)[^:]+$/.test(target)) node.dataset.file = target;
});

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (node instanceof HTMLAnchorElement) Object.assign(node, { target: "_blank", rel: "noreferrer", title: node.href });
  if (node.tagName === "LI" && /^\s*[☐☑]/.test(node.textContent)) node.className = "task";
  if (node.tagName === "TABLE" || node.tagName === "PRE") node.setAttribute("tabindex", "0");
});

function Prose({ token }: { token: Token }) {
  const html = useMemo(() => DOMPurify.sanitize(marked.parser([token]), allowed), [token.raw]);
  return <div class="prose" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Code({ text, language }: { text: string; language?: string }) {
  return (
    <div class="code">
      <div class="spread">
        <small>{language}</small>
        <CopyButton text={text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <Highlighted text={text} language={language} />
      </pre>
    </div>
  );
}

/** Follows a value that streams, at most twenty times a second. */
function useThrottled(value: string): string {
  const [shown, setShown] = useState(value);
  const latest = useRef(value);
  latest.current = value;
  useEffect(() => {
    if (shown === value) return;
    const timer = setTimeout(() => setShown(latest.current), 50);
    return () => clearTimeout(timer);
  }, [shown, shown === value]);
  return shown;
}

interface Props {
  text: string;
  messageId?: string;
  /** Joins the lines of a paragraph, which in a file are often wrapped by hand. */
  reflow?: boolean;
}

/** Renders block by block, so that a growing answer redraws only its last one. */
export function Markdown({ text, messageId, reflow }: Props) {
  const shown = useThrottled(text);
  const blocks = useMemo(
    () =>
      marked
        .lexer(shown, { ...marked.defaults, breaks: !reflow })
        .filter(({ type }) => type !== "space" && type !== "def"),
    [shown],
  );
  return (
    <div class="markdown" data-message={messageId}>
      {blocks.map((token, index) =>
        token.type === "code" ? (
          <Code key={index} text={token.text} language={token.lang?.split(" ")[0]} />
        ) : (
          <Prose key={index} token={token} />
        ),
      )}
    </div>
  );
}
