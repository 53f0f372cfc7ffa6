// Other suites pass by seeing nothing in these tools, so they must be shown to see.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { WebSocket, WebSocketServer } from "ws";
import { kept } from "./hooks.ts";
import { FaultProxy, LeakCheck, PLANTED, Site } from "./index.ts";
import { listen } from "./resource.ts";

const site = await kept(Site.start());

test("the leak check knows where each credential may appear", () => {
  const leaks = new LeakCheck();
  leaks.inspect("result", PLANTED.raw);
  assert.throws(() => new LeakCheck().inspect("error", PLANTED.raw), /raw capabilities leaked/);
  assert.throws(() => new LeakCheck().inspect("result", PLANTED.config), /config leaked/);
  assert.throws(() => leaks.verify(`{"message":"${PLANTED.grid}"}`), /password leaked \(log\)/);
});

test("the leak check looks back over replies for what was forbidden later", () => {
  const leaks = new LeakCheck();
  leaks.inspect("result", "session 1234");
  leaks.forbid("an id", "1234");
  assert.throws(() => leaks.verify(""), /an id leaked \(result\)/);
});

test("a refused request never arrives, and a cut one does", async () => {
  await using proxy = await FaultProxy.start(site.origin);
  const page = site.page("hello", "/faults");
  const get = async () => (await fetch(`${proxy.url}/faults`)).text();
  proxy.inject(/^GET/, "refuse", 1);
  await assert.rejects(get());
  assert.equal(page.visits.length, 0);
  proxy.inject(/^GET/, "cut", 1);
  await assert.rejects(get());
  assert.equal(page.visits.length, 1);
  assert.match(await get(), /hello$/);
});

test("a cut command arrives, and its answer does not", async (t) => {
  const upstream = createServer();
  const received: string[] = [];
  new WebSocketServer({ server: upstream }).on("connection", (socket) =>
    socket.on("message", (data) => {
      received.push(JSON.parse(data.toString()).method);
      socket.send(data.toString());
    }),
  );
  t.after(() => upstream.close());
  await using proxy = await FaultProxy.start(`http://127.0.0.1:${await listen(upstream)}`);
  proxy.inject(/^WS second/, "cut");
  const socket = new WebSocket(proxy.url);
  const answered: string[] = [];
  socket.on("message", (data) => answered.push(JSON.parse(data.toString()).method));
  await once(socket, "open");
  socket.send('{"id":1,"method":"first"}');
  await once(socket, "message");
  socket.send('{"id":2,"method":"second"}');
  await once(socket, "close");
  assert.deepEqual({ received, answered }, { received: ["first", "second"], answered: ["first"] });
});
