import { randomUUID } from "node:crypto";
import type { Handler, Site } from "./site.ts";

export const ACCOUNT = { user: "ada", password: "correct horse battery" };

const SIGN_IN = `<title>Sign in</title><h1>Sign in</h1>
<form method="post" action="/signin">
  <p><label>Username <input name="user" id="user"></label>
  <p><label>Password <input name="password" id="password" type="password"></label>
  <p><button>Sign in</button>
</form>`;

const DASHBOARD = `<title>Dashboard</title><h1>Welcome, ${ACCOUNT.user}</h1>
<nav><a href="/todos">Todos</a> <a href="/signin">Sign out</a></nav>`;

const TODOS = `<title>Todos</title><h1>Todos</h1>
<form><label>New todo <input id="todo"></label> <button>Add</button></form>
<ul id="list"></ul>
<script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    list.appendChild(document.createElement("li")).textContent = todo.value;
    todo.value = "";
  };
</script>`;

/** A small site with a real sign-in: a form, an HttpOnly cookie, and two pages behind it. */
export function todoApp(site: Site): { url: string; signIns: () => number } {
  const cookies: string[] = [];
  const guarded =
    (html: string): Handler =>
    ({ headers }, response) =>
      cookies.some((cookie) => headers.cookie?.includes(cookie))
        ? html
        : response.writeHead(303, { location: "/signin" }).end();

  site.page(guarded(DASHBOARD), "/dashboard");
  site.page(guarded(TODOS), "/todos");
  const { url } = site.page(({ method, body }, response) => {
    if (method !== "POST") return SIGN_IN;
    const form = new URLSearchParams(body.toString());
    if (form.get("user") !== ACCOUNT.user || form.get("password") !== ACCOUNT.password)
      return `${SIGN_IN}<p role="alert">Wrong password`;
    const cookie = `session=${randomUUID()}`;
    cookies.push(cookie);
    return response.writeHead(303, { location: "/dashboard", "set-cookie": `${cookie}; HttpOnly` }).end();
  }, "/signin");
  return { url, signIns: () => cookies.length };
}
