import {
  File,
  FileCode,
  FileImage,
  FileSpreadsheet,
  FileSymlink,
  FileText,
  Folder,
  type LucideIcon,
} from "lucide-preact";
import { extensionOf } from "../../../ui/paths";

export type Kind = "picture" | "table" | "markdown" | "prose" | "code" | "other";

const kinds: [kind: Kind, icon: LucideIcon, extensions: string][] = [
  ["picture", FileImage, "jpg jpeg jfif png gif webp avif bmp ico svg"],
  ["table", FileSpreadsheet, "csv tsv"],
  ["markdown", FileText, "md markdown"],
  ["prose", FileText, "txt text"],
  ["code", FileCode, "py sh bash js mjs jsx ts tsx go json yaml yml toml ini html xml css sql diff patch"],
];

const find = (path: string) => kinds.find(([, , extensions]) => extensions.split(" ").includes(extensionOf(path)));

export const kindOf = (path: string): Kind => find(path)?.[0] ?? "other";

export function EntryIcon({ path, type }: { path: string; type: string }) {
  const Icon = type === "folder" ? Folder : type === "link" ? FileSymlink : (find(path)?.[1] ?? File);
  return (
    <span class={type === "folder" ? "tool-icon accent" : "tool-icon"}>
      <Icon />
    </span>
  );
}
