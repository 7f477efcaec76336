import { ArrowUp, Square } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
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
  /** Set while the agent waits for an answer, which the text then is. */
  answering: boolean;
  /** What goes with the message. */
  children?: ComponentChildren;
}

/** Stop takes the place of Send, under the second tap of a double tap. */
const DOUBLE_TAP_MS = 600;

// It outlasts the composer, which is replaced when its message starts a conversation.
let sentAt = 0;

export function Composer({ draftKey, action, onSend, onStop, answering, children }: Props) {
  const key = `draft.${draftKey}`;
  const [text, setText] = useState(() => localStorage.getItem(key) ?? "");
  const input = useRef<HTMLTextAreaElement>(null);
  const hasMouse = matchMedia("(pointer: fine)").matches;

  // It takes the focus when it appears, and at the end of a turn if a card has left it nowhere.
  useLayoutEffect(() => {
    if (hasMouse) input.current?.focus();
  }, []);
  useEffect(() => {
    if (hasMouse && !onStop && document.activeElement === document.body && getSelection()?.isCollapsed)
      input.current?.focus();
  }, [!onStop]);

  function edit(value: string) {
    setText(value);
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
  }

  function submit() {
    if (!text.trim() || action.busy) return;
    sentAt = Date.now();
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
      {children}
      <Form class="box" onSubmit={submit}>
        <textarea
          ref={input}
          rows={1}
          value={text}
          aria-label={t("Message")}
          placeholder={t(answering ? "Type your answer" : onStop ? "Add a message to the queue" : "Ask Joey")}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={keyDown}
        />
        {onStop && (
          <button
            type="button"
            class="icon-button stop"
            aria-label={t("Stop")}
            onClick={() => Date.now() - sentAt > DOUBLE_TAP_MS && action.run(onStop)}
          >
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
