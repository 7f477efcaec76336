import{R as e}from"./index-B_OH6g9c.js";var t=/\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78])/g;function n(e){return e.replace(t,``).split(`
`).map(e=>e.split(`\r`).findLast(Boolean)??``).join(`
`).trimEnd()}function r({text:t}){return e(`pre`,{class:`output live`,tabIndex:0,"aria-live":`off`,children:e(`span`,{children:n(t)})})}export{n,r as t};