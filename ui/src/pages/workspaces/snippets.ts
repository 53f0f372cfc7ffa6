export const clients = { claude: "Claude Code", json: "MCP config", curl: "curl" };

/** How each kind of client reaches the server at `base`. The caller's token is never known here. */
export function snippet(client: keyof typeof clients, base: string): string {
  const url = `${base}/mcp?workspace=my-agent`;
  const header = '"Authorization: Bearer $AUTH_TOKEN"';
  switch (client) {
    case "claude":
      return `claude mcp add --transport http gridwright \\\n  "${url}" \\\n  --header ${header}`;
    case "json": {
      const gridwright = { type: "http", url, headers: { Authorization: "Bearer <AUTH_TOKEN>" } };
      return JSON.stringify({ mcpServers: { gridwright } }, null, 2);
    }
    case "curl":
      return `curl "${base}/browser?workspace=my-agent" \\\n  --header ${header} \\\n  --json '{"url": "https://example.com"}'`;
  }
}
