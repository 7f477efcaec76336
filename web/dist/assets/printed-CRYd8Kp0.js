var e=/\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78])/g;function t(t){return t.replace(e,``).split(`
`).map(e=>e.split(`\r`).findLast(Boolean)??``).join(`
`).trimEnd()}export{t};