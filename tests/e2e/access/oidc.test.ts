import assert from "node:assert/strict";
import { test } from "node:test";
import {
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { kept } from "../../support/hooks.ts";
import { freePort, type Json, McpAgent, Server, Site } from "../../support/index.ts";
import { OidcProvider } from "../../support/provider.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ env: { LISTEN: `127.0.0.1:${await freePort()}` } }));
const provider = await kept(OidcProvider.start(server.url));
await server.target.restart(provider.env);

/** The SDK's own OAuth client, which is told nothing but the MCP URL. */
async function signIn(login: string, workspace: string) {
  const held: Json = {};
  const redirectUrl = site.page("").url;
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code"],
    },
    clientInformation: () => held.client,
    saveClientInformation: (client) => void (held.client = client),
    tokens: () => held.tokens,
    saveTokens: (tokens) => void (held.tokens = tokens),
    codeVerifier: () => held.verifier,
    saveCodeVerifier: (verifier) => void (held.verifier = verifier),
    discoveryState: () => held.discovery,
    saveDiscoveryState: (discovery) => void (held.discovery = discovery),
    redirectToAuthorization: async (url) => void (held.answer = await provider.approve(url, login)),
  };
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${server.url}/mcp?workspace=${workspace}`), { authProvider });
  const first = transport();
  await assert.rejects(new McpAgent(workspace, server.leaks).connect(first), UnauthorizedError);
  await first.finishAuth(held.answer.searchParams);
  return { token: held.tokens.access_token, connect: () => new McpAgent(workspace, server.leaks).connect(transport()) };
}

test("the SDK's client finds the provider, signs in and calls a tool", async () => {
  await using agent = await (await signIn("first", "sdk")).connect();
  const opened = await agent.open({ url: site.page("<title>Hello</title>").url });
  assert.equal(opened.title, "Hello");
  await agent.call("end_browser");
  assert.match(server.target.logs(), /"who":"oidc:first"/);
});

test("a subject reaches only the workspaces that it made, until an admin frees the name", async () => {
  const [first, second] = [await signIn("first", "x"), await signIn("second", "x")];
  const as = ({ token }: { token: string }, workspace: string) => server.http({ workspace, token });
  await as(first, "firsts").open();
  await as(first, "firsts").call("end_browser");
  await server.request("GET", "/files/uploads/a.txt/link", { query: { workspace: "tokens" } });
  const saving = {
    token: (await signIn("operator", "x")).token,
    body: { yaml: "description: Look\nsteps: [{tool: outline}]" },
  };
  for (const workspace of ["firsts", "operators"]) {
    assert.equal((await server.request("PUT", `/admin/workspaces/${workspace}/flows/look`, saving)).status, 200);
  }

  for (const workspace of ["firsts", "tokens", "operators"]) {
    assert.equal((await as(second, workspace).refused("open_session")).status, 403);
    assert.equal((await server.request("GET", "/files", { token: second.token, query: { workspace } })).status, 403);
  }
  assert.equal((await as(first, "firsts").refused("outline")).code, "no_browser");

  assert.ok((await server.request("DELETE", "/admin/workspaces/firsts")).ok);
  assert.equal((await as(second, "firsts").refused("outline")).code, "no_browser");
  assert.equal((await as(first, "firsts").refused("outline")).status, 403);
});

test("of two subjects who race for a name, one gets it", async () => {
  const tokens = [(await signIn("first", "x")).token, (await signIn("second", "x")).token];
  const replies = await Promise.all(
    tokens.map((token) => server.http({ workspace: "raced", token }).refused("outline")),
  );
  assert.deepEqual(replies.map(({ code }) => code).sort(), ["forbidden", "no_browser"]);
});

test("roles decide which routes a JWT opens", async () => {
  const statuses = async (login: string) => {
    const { token } = await signIn(login, "x");
    const ask = (path: string) => server.request("GET", path, { token, query: { workspace: `of-${login}` } });
    return [(await ask("/browser")).status, (await ask("/admin/keys")).status];
  };
  assert.deepEqual(await statuses("first"), [200, 403]);
  assert.deepEqual(await statuses("operator"), [403, 200]);
  assert.deepEqual(await statuses("guest"), [403, 403]);
});
