import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { locale } from "../../ui/i18n";
import { theme } from "../../ui/theme";
import "uplot/dist/uPlot.min.css";

export interface Layer {
  label: string;
  /** The name of a colour in cost.css. */
  tone: string;
  /** Bars are drawn over those before them, so a stack gives running totals, tallest first. */
  shape: "bars" | "dots" | "level";
  values: (number | null)[];
}

interface Props {
  /** What the chart shows, for someone who cannot see it. */
  summary: string;
  days: string[];
  layers: Layer[];
  axis(value: number): string;
  describe(day: number): string;
}

const HEIGHT = 170;
const FONT = "11px Roboto, system-ui, sans-serif";

function seriesOf({ shape }: Layer, colour: () => string): uPlot.Series {
  const points = { show: false };
  if (shape === "bars") return { points, fill: colour, width: 0, paths: uPlot.paths.bars?.({ size: [0.72, 36] }) };
  if (shape === "dots") return { paths: () => null, points: { show: true, size: 6, width: 0, fill: colour } };
  return { points, stroke: colour, width: 1.5, dash: [5 * uPlot.pxRatio, 4 * uPlot.pxRatio], paths: level };
}

/** A line across the whole plot, and not only from the middle of the first day to that of the last. */
const level: uPlot.Series.PathBuilder = (plot, series) => {
  const y = plot.valToPos(plot.data[series]?.[0] ?? 0, "y", true);
  return { stroke: new Path2D(`M${plot.bbox.left} ${y}h${plot.bbox.width}`) };
};

export function DayChart({ summary, days, layers, axis, describe }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<number>();
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    // A canvas knows no light-dark(), so an element works each colour out.
    const colour = (name: string) => () => {
      element.style.color = `var(--${name})`;
      return getComputedStyle(element).color;
    };
    const last = days.length - 1;
    const shared = { stroke: colour("muted"), font: FONT, ticks: { show: false } };
    const plot = new uPlot(
      {
        width: element.clientWidth,
        height: HEIGHT,
        padding: [8, 14, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
        scales: {
          x: { time: false, range: [-0.5, last + 0.5] },
          y: { range: (_plot, _least, most) => [0, most * 1.1 || 1] },
        },
        axes: [
          {
            ...shared,
            size: 24,
            grid: { show: false },
            splits: () => [0, 1, 2, 3].map((third) => Math.round((last * third) / 3)),
            values: (_plot, splits) => splits.map((index) => days[index] ?? ""),
          },
          {
            ...shared,
            size: (_plot, labels) => 10 + 6.5 * Math.max(3, ...(labels ?? []).map((label) => label.length)),
            space: 36,
            grid: { stroke: colour("line"), width: 1 },
            values: (_plot, splits) => splits.map(axis),
          },
        ],
        series: [{}, ...layers.map((layer) => seriesOf(layer, colour(layer.tone)))],
      },
      [days.map((_, index) => index), ...layers.map(({ values }) => values)],
      element,
    );
    // uPlot follows only a mouse. The day stays chosen once a finger has lifted.
    const point = ({ offsetX }: PointerEvent) => {
      plot.setCursor({ left: offsetX, top: 0 });
      setPointed(plot.posToIdx(offsetX));
    };
    plot.over.addEventListener("pointerdown", point);
    plot.over.addEventListener("pointermove", point);
    setPointed(undefined);
    const resizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizes.observe(element);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const redraw = () => plot.redraw();
    dark.addEventListener("change", redraw);
    return () => {
      dark.removeEventListener("change", redraw);
      resizes.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify([days, layers]), theme.value, locale.value]);

  const day = Math.min(pointed ?? days.length, days.length - 1);
  return (
    <figure class="chart stack tight">
      <figcaption>
        <strong>{days[day]}</strong> {describe(day)}
      </figcaption>
      <div ref={holder} class="plot" role="img" aria-label={summary} style={{ height: `${HEIGHT}px` }} />
      <ul class="keys">
        {layers.map(({ label, tone, shape }) => (
          <li key={label}>
            <span class={`key-${shape}`} style={{ color: `var(--${tone})` }} />
            {label}
          </li>
        ))}
      </ul>
    </figure>
  );
}
