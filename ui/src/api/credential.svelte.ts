const KEY = "gridwright.token";

/** The operator's bearer token. It lasts as long as the tab, unless they ask to stay signed in. */
class Credential {
  token = $state(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  /** True when the server, not the operator, ended the last sign-in. */
  refused = $state(false);

  signIn(token: string, stay = false): void {
    (stay ? localStorage : sessionStorage).setItem(KEY, token);
    this.token = token;
    this.refused = false;
  }

  signOut(refused = false): void {
    sessionStorage.removeItem(KEY);
    localStorage.removeItem(KEY);
    this.token = null;
    this.refused = refused;
  }
}

export const credential = new Credential();

/** Signs in from the `#token=…` link that `gridwright serve` prints, and takes it out of the address bar. */
export function takeTokenFromLink(): void {
  const token = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!token) return;
  history.replaceState(null, "", `${location.pathname}#/workspaces`);
  credential.signIn(token);
}
