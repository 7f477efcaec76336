import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, Failure, Spinner } from "../../ui/async";
import { Form } from "../../ui/controls";
import { t } from "../../ui/i18n";

interface Props {
  /** Names the draft, which outlives the page until its message is stored. */
  draftKey: string;
  action: Action;
  onSend(text: string): Promise<void>;
  /** Set while a turn runs. */
  onStop?: () => Promise<unknown>;
}

export function Composer({ draftKey, action, onSend, onStop }: Props) {
  const key = `draft.${draftKey}`;
  const [text, setText] = useState(() => localStorage.getItem(key) ?? "");
  const input = useRef<HTMLTextAreaElement>(null);
  const hasMouse = matchMedia("(pointer: fine)").matches;

  useLayoutEffect(() => {
    if (hasMouse) input.current?.focus();
  }, []);

  function edit(value: string) {
    setText(value);
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  }

  function submit() {
    if (!text.trim() || action.busy) return;
    void action.run(async () => {
      await onSend(text.trim());
      // What was typed while it was on its way stays.
      const now = input.current?.value ?? text;
      edit(now.startsWith(text) ? now.slice(text.length) : now);
    });
  }

  function keyDown(event: KeyboardEvent) {
    // A phone's Enter makes a new line, and an input method's picks a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasMouse) return;
    event.preventDefault();
    submit();
  }

  return (
    <div class="composer column stack tight">
      <Failure error={action.error} />
      <Form class="box" onSubmit={submit}>
        <textarea
          ref={input}
          rows={1}
          value={text}
          aria-label={t("Message")}
          placeholder={onStop ? t("Add a message to the queue") : t("Ask Joey")}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={keyDown}
        />
        {onStop && (
          <button type="button" class="icon-button stop" aria-label={t("Stop")} onClick={() => action.run(onStop)}>
            <Square />
          </button>
        )}
        {(!onStop || text) && (
          <button
            type="submit"
            class="icon-button send"
            aria-label={t("Send")}
            disabled={!text.trim()}
            onPointerDown={(event) => event.preventDefault() /* The keyboard stays up. */}
          >
            {action.busy ? <Spinner /> : <ArrowUp />}
          </button>
        )}
      </Form>
    </div>
  );
}
