import { defineConfig } from "vitest/config";

export default defineConfig({
  build: {
    // The content policy allows no data: URLs and no inline scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: { index: "index.html", worker: "src/worker/worker.ts" },
      output: {
        // A service worker controls only what lies beneath its own address.
        entryFileNames: ({ name }) => (name === "worker" ? "worker.js" : "assets/[name]-[hash].js"),
      },
    },
  },
  server: { proxy: { "/api": "http://localhost:8787" } },
  test: { include: ["src/**/*.test.ts"] },
});
