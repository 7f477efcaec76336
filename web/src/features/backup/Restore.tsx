import { ArchiveRestore } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { ApiError } from "../../api/client";
import { online } from "../../api/events";
import { Failure } from "../../ui/async";
import { Field, Form, Section, Sheet } from "../../ui/controls";
import { bytes } from "../../ui/format";
import { t } from "../../ui/i18n";
import { legible } from "../../ui/paths";
import { Progress } from "./Progress";
import { isEncrypted, outcome, restore, running } from "./work";

interface Chosen {
  file: File;
  encrypted: boolean;
  refused?: ApiError;
}

function Asking({ chosen, onDone }: { chosen: Chosen; onDone(passphrase?: string): void }) {
  const [passphrase, setPassphrase] = useState("");
  return (
    <Sheet title={t("Restore this file?")} onClose={() => onDone()}>
      <Form onSubmit={() => onDone(passphrase)}>
        <p class="backup-name grow">
          <strong>{legible(chosen.file.name)}</strong>
          <small>{bytes(chosen.file.size)}</small>
        </p>
        <p class="hint">{t("Restore only a file that you made: Joey believes the memories in it.")}</p>
        {chosen.encrypted && <Field kind="secret" label={t("Passphrase")} value={passphrase} onInput={setPassphrase} />}
        <Failure error={chosen.refused} />
        <button type="submit" class="button primary" disabled={chosen.encrypted && !passphrase}>
          {t("Restore")}
        </button>
      </Form>
    </Sheet>
  );
}

export function Restore() {
  const picker = useRef<HTMLInputElement>(null);
  const [chosen, setChosen] = useState<Chosen>();
  async function picked({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const [file] = currentTarget.files ?? [];
    currentTarget.value = ""; // Or the same file could not be chosen again.
    if (file) setChosen({ file, encrypted: await isEncrypted(file) });
  }
  async function answered(passphrase?: string) {
    setChosen(undefined);
    if (!chosen || passphrase === undefined) return;
    const { error } = await restore(chosen.file, passphrase);
    if (error?.code !== "passphrase_wrong") return;
    outcome.value = undefined;
    setChosen({ ...chosen, refused: error });
  }
  return (
    <Section
      title={t("Restore a backup")}
      hint={t("It adds what is missing and replaces nothing. Whatever can run or permit arrives switched off.")}
    >
      <button
        type="button"
        class="button"
        disabled={!!running.value || !online.value}
        onClick={() => picker.current?.click()}
      >
        <ArchiveRestore />
        {t("Choose a backup or an export")}
      </button>
      <input ref={picker} type="file" hidden onChange={picked} />
      <Progress kind="restore" />
      {chosen && <Asking chosen={chosen} onDone={answered} />}
    </Section>
  );
}
