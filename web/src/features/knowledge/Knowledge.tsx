import { route } from "../../ui/route";
import { DocumentPage } from "./DocumentPage";
import { Library } from "./Library";
import { RAGFlow } from "./RAGFlow";
import "./knowledge.css";

export function Knowledge() {
  const id = route.value[2];
  if (id === "ragflow") return <RAGFlow />;
  return id ? <DocumentPage key={id} id={id} /> : <Library />;
}
