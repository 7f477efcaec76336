import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../../ui/i18n";

interface Props {
  title: string;
  back?: string;
  /** Buttons at the end of the bar. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A screen that lays out its own body. */
export function Pane({ title, back, actions, children }: Props) {
  return (
    <section class="screen">
      <header class="bar">
        {back && (
          <a class="icon-button back" href={back} aria-label={t("Back")}>
            <ArrowLeft />
          </a>
        )}
        <h1 title={title}>{title}</h1>
        {actions}
      </header>
      {children}
    </section>
  );
}
