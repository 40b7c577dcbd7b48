// What goes wrong inside a running view: uncaught errors, failed loads and blocked requests.

import { appWith, expect, isolations, rawView, test } from '../support/index.js';
import { expectCases, expectFindings } from './cases.js';

test('errors carry their line, and repeats fold into a count', async ({ mount, serve }) => {
  const cdn = await serve({ '/lib.js': { body: '\n\nnull.size', headers: { 'access-control-allow-origin': '*' } } });
  const ui = { csp: { resourceDomains: [cdn.origin], connectDomains: [cdn.origin] } };
  const having = (body) => appWith(rawView({ body: `<p>Text</p>${body}` }), { ui });
  await expectCases(mount, {
    thrown: {
      app: having('<script>\n\n  missing()</script>'),
      finds: { 'uncaught-error': 'missing is not defined at line 3:3' },
    },
    rejected: {
      app: having('<script>\n(async () => JSON.parse("Not JSON"))()</script>'),
      finds: { 'uncaught-error': /SyntaxError.* at line 2/ },
    },
    'in a library': {
      app: having(`<script crossorigin src="${cdn.origin}/lib.js"></script>`),
      finds: { 'uncaught-error': new RegExp(`line 3.* of ${cdn.origin}/lib.js`) },
    },
    'in a library with no crossorigin': {
      app: having(`<script src="${cdn.origin}/lib.js"></script>`),
      finds: { 'uncaught-error': 'crossorigin' },
    },
    'a fetch with no CORS header': {
      app: having(`<script>fetch('${cdn.origin}/api')</script>`),
      finds: { 'uncaught-error': 'CORS' },
    },
    'a missing image': { app: having(`<img src="${cdn.origin}/gone.png">`), finds: { 'load-failed': '/gone.png' } },
    'an image with no source yet': { app: having('<img src="" alt=""><link rel="icon" href="/favicon.ico">') },
    repeated: {
      app: having(`<script>for (let i = 0; i < 50; i++) setTimeout(() => missing())</script>`),
      finds: { 'uncaught-error': 'missing' },
      check: async (inspector) => {
        await expect.poll(async () => (await inspector.report()).findings[0].count).toBe(50);
        expect((await inspector.events('finding')).filter(({ code }) => code === 'uncaught-error')).toHaveLength(1);
      },
    },
  });
});

for (const isolation of isolations) {
  test(`a relative URL is named as the app wrote it, once, in ${isolation}`, async ({ mount }) => {
    const body = `<p>Text</p><img src="./logo.png"><link rel="stylesheet" href="/assets/style.css">
      <script>fetch('/api/rows')</script>`;
    const inspector = await mount({ app: appWith(rawView({ body })), isolation });
    const named = async () =>
      (await inspector.settled()).findings
        .map(({ message }) => message.match(/logo.png|\/assets\/style.css|\/api\/rows/)?.[0])
        .sort();
    await expect.poll(named).toEqual(['/api/rows', '/assets/style.css', 'logo.png']);
    await expectFindings(inspector, { 'relative-url': '' });
  });
}

test('a blocked request is named once, and pasting the fix lets it through', async ({ mount, serve, outsider }) => {
  const other = await serve({ '*': { headers: { 'access-control-allow-origin': '*' } } });
  const blocked = (body, directive, ui) => {
    const html = rawView({ body: `<p>Text</p>${body}` });
    return {
      app: appWith(html, { ui }),
      finds: { 'csp-blocked': directive },
      paste: (resource) => appWith(html, { resource }),
    };
  };
  const fetching = (...urls) => `<script>${urls.map((url) => `fetch('${url}');`).join('')}</script>`;
  await expectCases(mount, {
    fetch: blocked(fetching(`${outsider.origin}/fetch`), 'connect-src'),
    stylesheet: {
      ...blocked(`<link rel="stylesheet" href="${outsider.origin}/style.css">`, 'style-src'),
      check: () => expect(outsider.paths()).not.toContain('/style.css'),
    },
    script: blocked(`<script src="${outsider.origin}/script.js"></script>`, 'script-src'),
    font: blocked(
      `<style>@font-face{font-family:a;src:url(${outsider.origin}/font)}p{font-family:a}</style>`,
      'font-src',
    ),
    'declared for the wrong use': blocked(fetching(`${outsider.origin}/wrong-field`), 'connectDomains', {
      csp: { resourceDomains: [outsider.origin] },
    }),
    'a socket beside a declared API': blocked(
      `<script>new WebSocket('${outsider.origin.replace('http', 'ws')}/socket')</script>`,
      'ws://',
      { csp: { connectDomains: [outsider.origin] } },
    ),
    'two origins': blocked(fetching(`${outsider.origin}/first`, `${other.origin}/second`), other.origin),
  });
  const paths = ['/fetch', '/first', '/font', '/script.js', '/socket', '/style.css', '/wrong-field'];
  await expect.poll(() => [...new Set(outsider.paths())].sort()).toEqual(paths);
  expect(other.paths()).toEqual(['/second']);
});

test('a block that no declaration of that origin would lift says so', async ({ mount, serve, outsider }) => {
  const cdn = await serve({ '*': { status: 302, headers: { location: `${outsider.origin}/moved.js` } } });
  const having = (body, csp) => appWith(rawView({ body: `<p>Text</p>${body}` }), { ui: { csp } });
  await expectCases(mount, {
    'a redirect': {
      app: having(`<script src="${cdn.origin}/latest.js"></script>`, { resourceDomains: [cdn.origin] }),
      finds: { 'csp-blocked-redirect': `${cdn.origin} is declared` },
    },
    "the app's own meta policy": {
      app: appWith(
        `<meta http-equiv="Content-Security-Policy" content="img-src 'none'">${rawView({ body: `<p>Text</p><img src="${outsider.origin}/a.png">` })}`,
        { ui: { csp: { resourceDomains: [outsider.origin] } } },
      ),
      check: async ({ report }) => expect((await report()).findings[0].blame).toBe('app'),
      finds: { 'csp-blocked-by-app': 'meta' },
    },
    'an object': {
      app: having(`<object data="${outsider.origin}/a.pdf"></object>`),
      finds: { 'csp-blocked-by-host': 'No metadata field can allow it' },
    },
  });
  expect(outsider.paths()).toEqual([]);
});
