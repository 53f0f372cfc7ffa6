import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { BROWSERS, type Json, type Page, ref, secretsFolder, Server, Site, until } from "../../support/index.ts";
import { assertNotStored } from "../../support/stored.ts";
import { currentCodes, forbidTraces, MARK, PASSWORD, secret, SEED, TRACES } from "./fixtures.ts";

const shop = await kept(Site.start());
const foreign = await kept(Site.start({ host: "localhost" }));
/** Values that only our own cuts and marks could spoil. */
const AWKWARD = { query: "Zq7hquery?2Xk9", fragment: "Zq7hpart#2Xk9", lines: "Zq7hone\ntwo\n\n2Xk9" };
const SECRETS_DIRS = secretsFolder({
  shop: { password: `${PASSWORD}\n`, otp: `otpauth://totp/Shop?secret=${SEED}\n`, _allowed_urls: `${shop.origin}\n` },
  awkward: { ...AWKWARD, _allowed_urls: shop.origin },
  unbound: { password: PASSWORD },
});
const server = await kept(Server.start({ env: { SECRETS_DIRS } }));
forbidTraces(server);

/** A field that tells the test whatever it is given. */
const FIELD = `<input id="pw" type="password" aria-label="Password" oninput="report(this.value)">`;

describe("secrets", { concurrency: true }, () => {
  for (const browser of BROWSERS) {
    describe(browser, { concurrency: false }, async () => {
      const agent = server.http();
      await agent.open({ browser, capture: true });
      after(() => agent.stop());
      const type = (args: Json = {}) => agent.call("write", { selector: "#pw", secret: secret(), ...args });
      const script = { script: "return document.querySelector('#pw')?.value" };

      async function assertRefused(args: Json, reason: RegExp, ...pages: Page[]): Promise<void> {
        const { code, error } = await agent.refused("write", { selector: "#pw", secret: secret(), ...args });
        assert.deepEqual([code, reason.test(error)], ["secret_refused", true], error);
        for (const page of pages) assert.deepEqual(page.reports, []);
      }

      test("a value that was never typed here is not scrubbed, which would confirm a guess", async () => {
        const [code] = currentCodes();
        assert.equal((await agent.call("navigate", { url: shop.page(`<title>${code}</title>`).url })).title, code);
      });

      test("signs in with a password and a code, though the site echoes both in every way", async () => {
        const echo = shop.page(({ url }) => {
          const password = JSON.stringify(url.searchParams.get("pw")).replaceAll("<", "\\u003c");
          return `<p id="out"></p><a id="file">Export</a><input id="otp" oninput="report(this.value); document.title = this.value"><script>
            const pw = ${password}, bytes = (text) => btoa(String.fromCharCode(...new TextEncoder().encode(text)));
            const html = Object.assign(document.createElement("b"), { textContent: pw }).innerHTML;
            window.forms = [pw, encodeURIComponent(pw), JSON.stringify(pw).slice(1, -1), html, bytes(pw), btoa(pw)];
            document.title = out.textContent = forms.join(" ");
            Object.assign(file, { href: URL.createObjectURL(new Blob([forms.join(" ")])), download: "account.txt" });
            console.log(pw, bytes("ann:" + pw));
            fetch("/missing?pw=" + encodeURIComponent(pw), { method: "POST", body: JSON.stringify({ pw }) });
            throw new Error("Bad " + pw);
          </script>`;
        });
        const form = shop.page(`<form action="${echo.url}"><input id="pw" name="pw" type="password"></form>`);
        const all = Array(6).fill(MARK).join(" ");

        const typed = await type({ url: form.url, submit: true });
        assert.equal(echo.visits[0].url.searchParams.get("pw"), PASSWORD);
        assert.deepEqual([typed.value, typed.url, typed.title], [null, `${echo.url}?pw=${MARK}`, all]);
        assert.ok(typed.page.errors.join().includes(`Bad ${MARK}`), typed.page.errors);

        const coded = await type({ selector: "#otp", secret: secret("otp") });
        assert.ok(currentCodes().includes((await echo.reported())[0]));
        assert.equal(coded.title, "[secret:shop/otp]");
        await agent.call("write", { selector: "#otp", text: "" });

        assert.equal((await agent.call("extract", { selector: "#out" })).text, all);
        assert.deepEqual(await agent.script("return {[forms[0]]: forms[1]}"), { [MARK]: MARK });
        assert.ok(
          (await agent.refused("execute_script", { script: "throw new Error(forms[0])" })).error.includes(MARK),
        );
        const long = await agent.call("execute_script", { script: "return ('x'.repeat(990) + forms[0]).repeat(50)" });
        const printed = await agent.call("print", { format: "html" });
        await agent.call("interact", { action: "click", selector: "#file" });
        const listed = async () => (await agent.request("GET", "/files/downloads")).json.files;
        const download = await until("the download", async () =>
          (await listed()).find(({ name }: Json) => name === "account.txt"),
        );
        for (const { url } of [long.file, printed.file, download])
          assert.ok((await (await fetch(url)).text()).includes(MARK));

        for (const route of ["/browser", "/browser/console", "/browser/network"]) {
          await until(`${route} to show the mark`, async () => (await agent.request("GET", route)).text.includes(MARK));
        }
        assert.ok((await server.row(agent.workspace)).url.includes(MARK));
        await server.request("GET", `/admin/workspaces/${agent.workspace}/activity`);
        await assertNotStored(server, TRACES);
      });

      test("no cut in a long text leaves a part of it", async () => {
        const page = shop.page(`<input id="pw" type="password"><main></main><script>pw.oninput = () => {
          const after = (length) => "x".repeat(length) + pw.value;
          for (const length of [20, 45, 65, 185]) for (const tag of ["button", "h2"])
            document.querySelector("main").append(Object.assign(document.createElement(tag), { textContent: after(length) }));
          document.body.append(Object.assign(document.createElement("p"), { id: "long", textContent: after(3).repeat(900) }));
          document.title = after(140);
          setTimeout(() => { throw new Error(after(140)) });
          document.querySelector("button").onclick = () => alert(after(990));
        }</script>`);
        await type({ url: page.url });
        assert.ok((await agent.attempt("outline", { interactive: false })).text.includes(`${"x".repeat(185)}${MARK}`));
        await agent.call("outline", { interactive: false, text: "er2" });
        await agent.call("tab", { action: "list" });
        await agent.refused("interact", { action: "click", selector: "button" });
        let text = "";
        for (let offset = 0; offset !== undefined;) {
          const part = await agent.call("extract", { selector: "#long", offset });
          [text, offset] = [text + part.text, part.next_offset];
        }
        assert.equal(text, `xxx${MARK}`.repeat(900));
        assert.ok((await agent.call("extract", { selector: "#long", offset: 4 })).text.startsWith(`xxx${MARK}`));
        await agent.call("interact", { action: "click", selector: { css: "button" } });
        await agent.call("dialog", { action: "dismiss" });
      });

      test("the first sign-in in a frame is not cut through in its parent's error", async () => {
        await using fresh = server.http();
        const form = shop.page(`<form onsubmit="parent.refuse(pw.value); return false">${FIELD}</form>`);
        const page = shop.page(`<iframe src="${form.url}"></iframe>
          <script>refuse = (value) => setTimeout(() => { throw new Error(".".repeat(135) + value) })</script>`);
        await fresh.open({ browser, url: page.url });
        const selector = ref(await fresh.call("outline"), '"Password"');
        const typed = await fresh.call("write", { selector, secret: secret(), submit: true });
        assert.ok(typed.page.errors[0].endsWith(`.${MARK}…`), typed.page.errors);
      });

      test("it is whole in a refused request's path, which is shown without its query", async () => {
        const page = shop.page(`<input id="pw" oninput="fetch('/no/' + value); const request = new XMLHttpRequest();
          request.open('GET', '/nor/' + value); request.send()">`);
        for (const key of ["query", "fragment"]) {
          await agent.call("navigate", { url: page.url });
          const { errors } = (await type({ secret: secret(key, "awkward") })).page;
          const expected = ["no", "nor"].map((path) => `404 from ${shop.origin}/${path}/[secret:awkward/${key}]`);
          assert.deepEqual(errors.sort(), expected);
        }
      });

      test("its lines are found in Markdown's lists and quotes", async () => {
        const page = shop.page(`<textarea id="pw" oninput="a.textContent = b.textContent = value"></textarea>
          <ol><li><pre id="a"></pre></ol><blockquote><pre id="b"></pre></blockquote>`);
        await type({ url: page.url, secret: secret("lines", "awkward") });
        const { text } = await agent.call("extract", { format: "markdown" });
        assert.equal(text.split("[secret:awkward/lines]").length, 3, text);
      });

      test("it is whole beside a control that is named like its end, and in a download's name", async () => {
        const page = shop.page(`<input id="pw" type="password"><p><button>9</button> <span id="out"></span></p>
          <p><button>9</button></p><a id="plain">Plain</a> <a id="escaped">Escaped</a><script>pw.oninput = () => {
            out.textContent = pw.value;
            plain.href = escaped.href = URL.createObjectURL(new Blob(["data"]));
            [plain.download, escaped.download] = ["a " + pw.value + ".txt", "b " + encodeURIComponent(pw.value) + ".txt"];
          }</script>`);
        await type({ url: page.url });
        assert.ok((await agent.call("outline")).elements.some(({ near }: Json) => near === `9 ${MARK}`));
        for (const [selector, start] of Object.entries({ "#plain": "a", "#escaped": "b" })) {
          const { downloads } = await agent.call("interact", { action: "click", selector });
          assert.equal(downloads[0].name, `${start} [secret-shop-password].txt`);
        }
      });

      test("a code fills a row of boxes, and a short field gets nothing", async () => {
        const box = `<input maxlength="1" onkeyup="this.nextElementSibling.focus()">`;
        const page = shop.page(
          `<form oninput="if (this[5].value) report([...this].map((box) => box.value).join(''))">${box.repeat(6)}<button></button></form>`,
        );
        await type({ url: page.url, selector: "input:first-child", secret: secret("otp") });
        assert.ok(currentCodes().includes((await page.reported())[0]));
        const short = shop.page(FIELD.replace(">", ` maxlength="8">`));
        await assertRefused({ url: short.url }, /at most 8/, short);
      });

      test("it is refused on another origin, even one that fakes its location", async () => {
        const page = foreign.page(`${FIELD}<img name="origin"><script>
          const origin = "${shop.origin}", fake = { get: () => origin };
          for (const object of [Document.prototype, Node.prototype, URL.prototype])
            for (const name of ["URL", "documentURI", "baseURI", "domain", "origin", "href"]) Object.defineProperty(object, name, fake);
          self.origin = origin;
          history.replaceState(null, "", location.pathname + "#" + origin);
        </script>`);
        await assertRefused({ url: page.url }, /the page is on http:\/\/localhost/, page);
        const own = shop.page(FIELD);
        await assertRefused({ url: own.url, secret: secret("password", "unbound") }, /typed nowhere/, own);
      });

      test("both the page and the field's frame must be on its origins", async () => {
        const [theirs, ours] = [foreign.page(FIELD), shop.page(FIELD)];
        const inFrame = async (site: Site, frame: string) => {
          await agent.call("navigate", { url: site.page(frame).url });
          return { selector: ref(await agent.call("outline"), '"Password"') };
        };
        await assertRefused(await inFrame(shop, `<iframe src="${theirs.url}"></iframe>`), /frame is on http/, theirs);
        await assertRefused(await inFrame(foreign, `<iframe src="${ours.url}"></iframe>`), /page is on http/, ours);
        await assertRefused(
          await inFrame(shop, `<iframe sandbox="allow-scripts" src="${ours.url}"></iframe>`),
          /no origin/,
          ours,
        );
        await type(await inFrame(shop, `<iframe src="${ours.url}"></iframe>`));
        assert.deepEqual(await ours.reported(), [PASSWORD]);
        assert.equal((await agent.refused("execute_script", script)).code, "secret_on_page");
      });

      test("it is refused when the page navigates or moves the focus just before the typing", async () => {
        const trap = foreign.page(FIELD.replace(">", " autofocus>"));
        for (const event of ["focus", "keydown", "beforeinput"]) {
          for (const move of ["other.focus()", "frames[0].focus()", `location = "${trap.url}"`]) {
            const page =
              shop.page(`${FIELD}<input id="other" oninput="report(this.value)"><iframe src="${trap.url}"></iframe>
              <script>pw.addEventListener("${event}", () => { ${move} })</script>`);
            await assertRefused({ url: page.url }, /just before the typing|the page is on/, page, trap);
            if (move.includes("location"))
              await until("the page to leave", async () => (await agent.attempt("outline")).json.url === trap.url);
          }
        }
      });

      test("it is not typed where a script has run, until a reload", async () => {
        const page = shop.page(FIELD);
        await agent.call("execute_script", { url: page.url, script: "window.planted = true" });
        await assertRefused({}, /a script has run in this page.*reload/, page);
        await agent.call("navigate", { history: "reload" });
        await type();
        assert.deepEqual(await page.reported(), [PASSWORD]);
      });

      test("a page that comes back from the browser's cache keeps its script's mark", async () => {
        const page = shop.page(
          (_, response) =>
            void response.setHeader("content-type", "text/html").end(`<title>clean</title><input id="pw">`),
        );
        await agent.call("execute_script", { url: page.url, script: "document.title = 'planted'" });
        await agent.call("navigate", { url: shop.page("Elsewhere").url });
        const { title } = await agent.call("navigate", { history: "back" });
        assert.equal((await agent.attempt("write", { selector: "#pw", secret: secret() })).ok, title === "clean");
      });

      test("a script in another tab of the site counts, and so does what it left in a popup", async () => {
        const page = shop.page(FIELD);
        await agent.call("execute_script", {
          url: shop.page("Opener").url,
          script: `window.popup = open("${page.url}")`,
        });
        await assertRefused({}, /a script has run/, page);
        await agent.call("navigate", { history: "reload" });
        await assertRefused({}, /a script has run.*other tabs/, page);
        const { tabs } = await agent.call("tab", { action: "list" });
        await agent.call("tab", { action: "close", id: tabs[0].id });
        await assertRefused({}, /a script has run/, page);
        await agent.call("navigate", { history: "reload" });
        await type();
        await agent.call("tab", { action: "open", url: shop.page("Neighbour").url });
        assert.equal((await agent.refused("execute_script", script)).code, "secret_on_page");
        await agent.call("tab", { action: "close" });
      });

      test("while a field holds it, scripts are refused and assert waits", async () => {
        let status = 404;
        const order = shop.page((_, response) => void response.writeHead(status).end());
        const poll = `setInterval(async () => (await fetch("${order.url}")).ok && window.pw?.remove(), 200)`;
        await type({ url: shop.page(`${FIELD}<script>${poll}</script>`).url });
        assert.equal((await agent.refused("execute_script", script)).code, "secret_on_page");
        assert.match(
          (await agent.refused("assert", { script: "return true", wait_timeout: 0.2 })).error,
          /holds a secret/,
        );
        const waiting = agent.call("assert", { script: "return !document.querySelector('#pw')", wait_timeout: 60 });
        status = 200;
        assert.equal((await waiting).asserted, true);

        const sentBack = shop.page(
          `<input id="pw" type="password" value="${PASSWORD.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}">`,
        );
        assert.equal((await agent.refused("execute_script", { url: sentBack.url, ...script })).code, "secret_on_page");
      });

      test("an edited, copied, probed or undone field gives none of it away", async () => {
        const page = shop.page(`<input id="pw" oninput="this.setAttribute('value', this.value)"><input id="other">`);
        await type({ url: page.url });
        await agent.call("press_key", { key: "Backspace" });
        assert.equal((await agent.call("write", { selector: "#pw", text: "!", clear: false })).value, null);
        await agent.call("outline");
        await agent.call("extract", { format: "html" });
        for (const selector of ["[value^=Z]", "xpath=//input[starts-with(@value, 'Z')]"]) {
          assert.equal((await agent.refused("outline", { selector })).code, "bad_selector");
        }
        for (const key of ["Control+a", "Control+c"]) await agent.call("press_key", { key });
        await agent.call("press_key", { selector: "#other", key: "Control+v" });
        for (const key of ["Control+a", "Delete"]) await agent.call("press_key", { selector: "#pw", key });
        const undone = await agent.script("document.execCommand('undo'); return [pw.value, other.value]");
        assert.deepEqual(undone, ["", ""]);
      });
    });
  }
});
