import { type Env, type Site, testSettings } from "../support/index.ts";

/** A page with something for every tool, and no link out. */
export const PAGE = `<title>Fixture</title><h1>Heading</h1>
<form onsubmit="return false"><label>Name <input id="name"></label> <input type="file" id="file"> <button>Save</button></form>
<select><option>One<option>Two</select> <input type="checkbox" id="box"> <iframe srcdoc="<button>Inner</button>"></iframe>
<div id="host"><template shadowrootmode="open"><div><div><div><p class="deep"><b>Shadow</b></p></div></div></div></template></div>`;

/** Settings under which a browser sends whatever is not for this computer to the fixture site, which drops it. */
export function fenced(site: Site): Env {
  const { host } = new URL(site.origin);
  const proxy = { proxyType: "manual", httpProxy: host, sslProxy: host };
  return { SESSION_CAPABILITIES: JSON.stringify({ ...JSON.parse(testSettings().SESSION_CAPABILITIES!), proxy }) };
}
