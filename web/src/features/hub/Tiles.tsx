export function Tiles({ tiles }: { tiles: [label: string, value: string, note?: string][] }) {
  return (
    <dl class="figures">
      {tiles.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
