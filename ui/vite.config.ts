import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

const server = process.env.GRIDWRIGHT_URL ?? "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [svelte()],
  build: { modulePreload: false, assetsInlineLimit: 0 },
  // `npm run dev` talks to a running `gridwright serve`, which checks Host and Origin.
  server: { proxy: { "/admin": { target: server, changeOrigin: true, headers: { origin: server } } } },
});
