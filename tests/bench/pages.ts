const repeat = (count: number, part: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => part(n)).join("");

/** A few controls that count what is done to them. */
export const CONTROLS = `<title>Controls</title><h1>Controls</h1>
<p><button id="count" onclick="total.textContent++">Count</button> <output id="total">0</output>
<p><label>Note <textarea id="note"></textarea></label>`;

export const rows = (count: number): string =>
  `<title>Orders</title><h1>Orders</h1><table>${repeat(
    count,
    (n) =>
      `<tr><td>Order ${n}</td><td>Customer ${(n * 7919) % 1000}</td><td>$${(n * 37) % 500}.00</td><td><a href="/orders/${n}">View ${n}</a></td></tr>`,
  )}</table>`;

/** About 700 KB of reference documentation: a long table of contents, then headings, prose, links and code. */
export const DOCUMENTATION = `<title>Reference</title><nav><ul>${repeat(1000, (n) => `<li><a href="#f${n}">stream.method${n}()</a>`)}</ul></nav>
<main><h1>Reference</h1>${repeat(
  1000,
  (n) => `<section><h2 id="f${n}">stream.method${n}(options, callback)</h2>
<p>Reads the next chunk from the stream and hands it to <code>callback</code>. When the buffer is empty the call waits until
more data arrives or the stream ends. Unlike <a href="#f${(n + 1) % 1000}">stream.method${(n + 1) % 1000}()</a>, it leaves the
stream open, so the caller has to close it.</p>
<ul><li><code>options.size</code>: the most bytes to read.<li><code>options.signal</code>: cancels the wait.</ul>
<pre><code>const stream = open("example-${n}.txt");
stream.method${n}({ size: 1024 }, (error, chunk) =&gt; console.log(chunk));</code></pre></section>`,
)}</main>`;
