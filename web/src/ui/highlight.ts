import core from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import css from "highlight.js/lib/languages/css";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import sql from "highlight.js/lib/languages/sql";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import "./highlight.css";

for (const [name, grammar] of Object.entries({ bash, css, diff, go, ini, javascript, json, python, sql, xml, yaml })) {
  core.registerLanguage(name, grammar);
}
core.registerAliases(["ts", "tsx", "typescript"], { languageName: "javascript" });

const LONGEST = 50_000;

export function highlight(element: HTMLElement, language: string): void {
  const text = element.textContent;
  if (core.getLanguage(language) && text.length <= LONGEST)
    element.innerHTML = core.highlight(text, { language }).value;
}
