import { Download, FileJson } from "lucide-preact";
import { useState } from "preact/hooks";
import { online } from "../../api/events";
import { Field, Form, Section } from "../../ui/controls";
import { t } from "../../ui/i18n";
import { Progress } from "./Progress";
import { makeBackup, makeExport, running } from "./work";

const SHORTEST = 8;

export function Make() {
  const [encrypt, setEncrypt] = useState(false);
  const [passphrase, setPassphrase] = useState("");
  const [again, setAgain] = useState("");
  const fit = !encrypt || ([...passphrase].length >= SHORTEST && again === passphrase);
  async function submit() {
    if (!(await makeBackup(encrypt ? passphrase : "")).saved) return;
    setPassphrase("");
    setAgain("");
  }
  return (
    <Section
      title={t("Make a backup")}
      hint={t(
        "One ZIP with your conversations, memory, knowledge, skills, settings and files. Keep it off this phone.",
      )}
    >
      <Form onSubmit={submit}>
        <div class="group">
          <label class="row">
            <span class="grow">
              {t("Protect it with a passphrase")}
              <small>{t("Only then does it hold your API keys and tokens.")}</small>
            </span>
            <input type="checkbox" class="switch" checked={encrypt} onChange={() => setEncrypt(!encrypt)} />
          </label>
        </div>
        {encrypt && (
          <>
            <Field
              kind="secret"
              label={t("Passphrase")}
              hint={t("At least {count} characters. Without it, nobody can open the backup, not even you.", {
                count: SHORTEST,
              })}
              value={passphrase}
              onInput={setPassphrase}
            />
            <Field
              kind="secret"
              label={t("The same again")}
              hint={!passphrase.startsWith(again) && t("The two differ.")}
              value={again}
              onInput={setAgain}
            />
          </>
        )}
        <button type="submit" class="button primary" disabled={!fit || !!running.value || !online.value}>
          <Download />
          {t("Download a backup")}
        </button>
      </Form>
      <Progress kind="backup" />
    </Section>
  );
}

export function Export() {
  return (
    <Section title={t("For other programs")} hint={t("The same data as one JSON document, without files or keys.")}>
      <button type="button" class="button" disabled={!!running.value || !online.value} onClick={makeExport}>
        <FileJson />
        {t("Export as JSON")}
      </button>
      <Progress kind="export" />
    </Section>
  );
}
