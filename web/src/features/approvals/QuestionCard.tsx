import { useState } from "preact/hooks";
import { Failure, useAction } from "../../ui/async";
import { Field, Form } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { ToolIcon } from "../../ui/tools";
import { Countdown } from "./Countdown";
import { answerQuestion, type Question } from "./waiting";

export function QuestionCard({ question }: { question: Question }) {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const reply = (answer: string) => action.run(() => answerQuestion(question.id, answer));
  return (
    <section class="request" aria-label={t("Joey has a question")}>
      <Form onSubmit={() => reply(typed.trim())}>
        <header>
          <ToolIcon name="request" />
          <h2 class="grow">{t("Joey has a question")}</h2>
          <Countdown until={question.expires_at} />
        </header>
        <p class="question">{question.question}</p>
        {question.options?.map((option) => (
          <button key={option} type="button" class="button" disabled={action.busy} onClick={() => reply(option)}>
            {option}
          </button>
        ))}
        <div class="inline-form">
          <Field label={t("Your answer")} value={typed} onInput={setTyped} />
          <button type="submit" class="button primary" disabled={!typed.trim() || action.busy}>
            {t("Answer")}
          </button>
        </div>
        <Failure error={action.error} />
      </Form>
    </section>
  );
}
