import { generateKeyPairSync } from "node:crypto";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import type { Env } from "./child.ts";
import { freePort, Resource } from "./resource.ts";

const ADMIN_CLIENT = "gridwright-admin";
const SCOPE = "browse";
const ROLES: Record<string, string[]> = { operator: ["operators"], guest: [] };

/** A real OpenID Connect provider. Any login signs in: `operator` is an admin, `guest` has no role, the rest are agents. */
export class OidcProvider extends Resource {
  readonly issuer: string;
  /** The settings that make a gridwright at `serverUrl` trust it. */
  readonly env: Env;
  readonly #http: Server;

  static async start(serverUrl: string): Promise<OidcProvider> {
    const port = await freePort();
    const provider = new OidcProvider(`http://127.0.0.1:${port}`, serverUrl);
    await new Promise<void>((listening) => provider.#http.listen(port, "127.0.0.1", listening));
    return provider;
  }

  private constructor(issuer: string, serverUrl: string) {
    super();
    const audience = `${serverUrl}/mcp`;
    this.issuer = issuer;
    this.env = {
      OIDC_ISSUER: issuer,
      OIDC_AUDIENCE: audience,
      OIDC_ROLES: "agents",
      OIDC_ADMIN_ROLES: "operators",
      OIDC_SCOPES: SCOPE,
      OIDC_CLIENT_ID: ADMIN_CLIENT,
    };
    const provider = new Provider(issuer, {
      clients: [{ client_id: ADMIN_CLIENT, token_endpoint_auth_method: "none", redirect_uris: [`${serverUrl}/`] }],
      jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
      scopes: ["openid", "offline_access", SCOPE],
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      extraTokenClaims: (_, token) => ({ roles: ROLES["accountId" in token ? token.accountId : ""] ?? ["agents"] }),
      features: {
        devInteractions: { enabled: false },
        registration: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_, resource) => ({ scope: SCOPE, audience: resource, accessTokenFormat: "jwt" }),
        },
      },
    });
    const serve = provider.callback();
    this.#http = createServer((request, response) => {
      void (request.url?.startsWith("/interaction/")
        ? interact(provider, request, response)
        : serve(request, response));
    });
  }

  /** Does what a person's browser would with an authorization URL, and gives the URL that it is sent back to. */
  async approve(authorization: URL, login: string): Promise<URL> {
    const cookies = new Map<string, string>();
    let url = authorization;
    while (url.origin === this.issuer) {
      const form = url.pathname.startsWith("/interaction/") && { method: "POST", body: new URLSearchParams({ login }) };
      const response = await fetch(url, {
        redirect: "manual",
        headers: { cookie: [...cookies.values()].join("; ") },
        ...form,
      });
      for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
      const next = response.headers.get("location");
      if (!next) throw new Error(`the provider stopped at ${url.pathname}: ${await response.text()}`);
      url = new URL(next, url);
    }
    return url;
  }

  stop(): Promise<void> {
    this.#http.closeAllConnections();
    return new Promise((closed) => this.#http.close(() => closed()));
  }
}

/** One form signs in and consents to all that was asked. */
async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.writeHead(200, { "content-type": "text/html" });
    response.end(`<form method="post"><label>Login <input name="login"></label><button>Continue</button></form>`);
    return;
  }
  const accountId = new URLSearchParams(await text(request)).get("login") ?? "";
  const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
  grant.addOIDCScope(String(params.scope));
  grant.addResourceScope(String(params.resource), SCOPE);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}
