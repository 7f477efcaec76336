export function ShellRules() {
  return null;
}
