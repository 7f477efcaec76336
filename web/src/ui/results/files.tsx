import { File, Folder } from "lucide-preact";
import { bytes } from "../format";
import { t } from "../i18n";
import { legible } from "../paths";
import { workspaceLink } from "../route";
import { List } from "./List";

/** A file's path, which opens it in the Workspace tab unless it lies outside. */
export function FileLink({ path, line }: { path: string; line?: number }) {
  const label = legible(line ? `${path}:${line}` : path);
  if (path.startsWith("/")) return <small class="file-name">{label}</small>;
  return (
    <a class="file-link" href={workspaceLink(path, line)}>
      {label}
    </a>
  );
}

export function Listing({ items }: { items: { name: string; type: string; size?: number }[] }) {
  return (
    <List items={items} empty={t("The folder is empty.")}>
      {({ name, type, size }) => (
        <>
          {type === "folder" ? <Folder /> : <File />}
          <span class="grow">{legible(name)}</span>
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
