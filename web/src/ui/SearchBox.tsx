import { Search } from "lucide-preact";
import "./search-box.css";

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  maxLength: number;
  onInput(value: string): void;
}

export function SearchBox({ label, placeholder = label, onInput, ...field }: Props) {
  return (
    <label class="search">
      <Search />
      <input
        {...field}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}
