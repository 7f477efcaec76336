import { useLayoutEffect, useRef } from "preact/hooks";

/** Code that shows at once, and takes its colours when they have loaded. */
export function Highlighted({ text, language }: { text: string; language?: string }) {
  const code = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = code.current;
    if (!element) return;
    element.textContent = text;
    if (!language) return;
    import("./highlight").then(
      ({ highlight }) => element.textContent === text && highlight(element, language),
      () => {}, // Plain code is as readable.
    );
  }, [text, language]);
  return <code ref={code} />;
}
