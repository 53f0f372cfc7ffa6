/** Signing in through an OpenID Connect provider: the authorization code flow, with PKCE. */

const ENDPOINT = "/.well-known/gridwright-admin";
const KEY = "gridwright.sign-in";

interface Started {
  state: string;
  verifier: string;
  /** The route that the operator had asked for. */
  hash: string;
}

/** The provider's authorization URL, or null if this server has no provider. */
export async function findProvider(): Promise<string | null> {
  return (await ask<{ authorize: string | null }>()).authorize;
}

export async function goToProvider(authorize: string): Promise<void> {
  const started: Started = { state: random(), verifier: random(), hash: location.hash };
  sessionStorage.setItem(KEY, JSON.stringify(started));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(started.verifier));
  const url = new URL(authorize);
  url.searchParams.set("redirect_uri", redirectUri());
  url.searchParams.set("state", started.state);
  url.searchParams.set("code_challenge", base64url(new Uint8Array(digest)));
  url.searchParams.set("code_challenge_method", "S256");
  location.assign(url);
}

/** The token, if the provider has just sent the operator back. Its answer leaves the address bar either way. */
export async function backFromProvider(): Promise<string | undefined> {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("state")) return undefined;
  const started = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Started | null;
  sessionStorage.removeItem(KEY);
  history.replaceState(null, "", location.pathname);
  if (started?.state !== answer.get("state")) throw new Error("That sign-in was not started in this tab.");
  location.hash = started.hash;
  const code = answer.get("code");
  if (!code)
    throw new Error(`The provider did not sign you in (${answer.get("error") ?? "no reason given"}).`);
  const body = JSON.stringify({ code, code_verifier: started.verifier, redirect_uri: redirectUri() });
  return (await ask<{ token: string }>({ method: "POST", body })).token;
}

async function ask<T>(init?: RequestInit): Promise<T> {
  const response = await fetch(ENDPOINT, init);
  const reply = (await response.json()) as T & { error?: string };
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

function redirectUri(): string {
  return `${location.origin}/`;
}

function random(): string {
  return base64url(crypto.getRandomValues(new Uint8Array(32)));
}

function base64url(bytes: Uint8Array): string {
  const base64 = btoa(String.fromCharCode(...bytes));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
