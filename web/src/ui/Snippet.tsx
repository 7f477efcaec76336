/** A part of what a search found, with its matches marked. */
export function Snippet({ snippet, marks = [] }: { snippet: string; marks?: number[][] }) {
  const edges = [0, ...marks.flat()];
  return (
    <span class="block words">
      {edges.map((from, index) => {
        const piece = snippet.slice(from, edges[index + 1]);
        return index % 2 ? <mark key={from}>{piece}</mark> : piece;
      })}
    </span>
  );
}
