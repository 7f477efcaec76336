import { ChevronRight, House } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../../ui/i18n";

interface Props {
  path: string;
  /** A crumb leads to an address, or else picks its folder. */
  link?(path: string): string;
  onPick?(path: string): void;
}

export function Crumbs({ path, link, onPick }: Props) {
  const trail = useRef<HTMLElement>(null);
  useEffect(() => trail.current?.scrollTo({ left: trail.current.scrollWidth }), [path]);
  const names = path === "." ? [] : path.split("/");
  function crumb(folder: string, name: string) {
    const shared = {
      class: "crumb",
      "aria-current": folder === path && "location",
      "aria-label": name,
      children: folder === "." && folder !== path ? <House /> : <span class="one-line">{name}</span>,
    } as const;
    return link ? (
      <a {...shared} href={link(folder)} />
    ) : (
      <button {...shared} type="button" onClick={() => onPick?.(folder)} />
    );
  }
  return (
    <nav class="crumbs" ref={trail} aria-label={t("Folders above")}>
      {crumb(".", t("All files"))}
      {names.map((name, index) => (
        <>
          <ChevronRight />
          {crumb(names.slice(0, index + 1).join("/"), name)}
        </>
      ))}
    </nav>
  );
}
