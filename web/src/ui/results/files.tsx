import { File, Folder } from "lucide-preact";
import { bytes } from "../format";
import { t } from "../i18n";
import { List } from "./List";

export function Listing({ items }: { items: { name: string; type: string; size?: number }[] }) {
  return (
    <List items={items} empty={t("The folder is empty.")}>
      {({ name, type, size }) => (
        <>
          {type === "folder" ? <Folder /> : <File />}
          <span class="grow">{name}</span>
          {type === "file" && <small>{bytes(size ?? 0)}</small>}
        </>
      )}
    </List>
  );
}

export function Output({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre class="output" tabIndex={0}>
      {text}
    </pre>
  );
}

export function Process({ stdout, stderr }: { stdout: string; stderr: string }) {
  if (!stdout && !stderr) return <p class="hint">{t("No output.")}</p>;
  return (
    <>
      {stdout && <Output text={stdout} />}
      {stderr && <small>{t("Error output")}</small>}
      {stderr && <Output text={stderr} />}
    </>
  );
}
