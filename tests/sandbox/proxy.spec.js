// The built sandbox page on its own, framed by a page that is not the element and need not behave.

import { expect, inEachMode, test as base } from './support.js';

const SANDBOX = 'ui/notifications/sandbox-';
const message = (method, params = {}) => ({ jsonrpc: '2.0', method, params });
const resource = (html, more) =>
  message(`${SANDBOX}resource-ready`, {
    html,
    policy: "script-src 'unsafe-inline'",
    allow: '',
    title: 'View',
    ...more,
  });

/** A view that says where it runs, then echoes what it is sent. */
const echo = `<script>
  onmessage = ({ data }) => parent.postMessage({ echo: data }, '*');
  parent.postMessage({ runsAt: origin }, '*');
</script>`;

const test = base.extend({
  /** Frames `url`, or the page as srcdoc, from a page at `from`, and keeps what the frame posts. */
  embed: ({ page, site, dist }, use) =>
    use(async (url, from = site.origin) => {
      await page.goto(from);
      const source = url ? { src: url } : { srcdoc: String(dist['/dist/sandbox-proxy.html']) };
      await page.evaluate((source) => {
        window.heard = [];
        window.frame = Object.assign(document.createElement('iframe'), source);
        if (source.srcdoc) window.frame.sandbox = 'allow-scripts allow-forms';
        onmessage = ({ data }) => window.heard.push(data);
        return new Promise((resolve) => (document.body.appendChild(window.frame).onload = () => resolve()));
      }, source);
      const heard = () => page.evaluate(() => window.heard);
      const hear = async (pattern) => {
        await expect.poll(heard).toContainEqual(expect.objectContaining(pattern));
        return (await heard()).at(-1);
      };
      const post = (data) => page.evaluate((data) => window.frame.contentWindow.postMessage(data, '*'), data);
      return { heard, hear, post };
    }),

  /** A proxy in the mode under test, with `html` as its view. */
  start: ({ embed, sandbox, isolation }, use) =>
    use(async (html, { from, identity = 'app', template = sandbox.urls[isolation] } = {}) => {
      const proxy = await embed(sandbox.urls[isolation]?.replace('{id}', 'proxy'), from);
      await proxy.hear({ method: `${SANDBOX}proxy-ready` });
      await proxy.post(resource(html, isolation === 'own-origin' && { ownOrigin: { template, identity } }));
      return proxy;
    }),
});

const viewOrigin = async (proxy) => (await proxy.hear({ runsAt: expect.any(String) })).runsAt;

inEachMode(() => {
  test('the proxy is a plain relay between its parent and the view @firefox', async ({ start, page }) => {
    const forged = ['proxy-ready', 'failed', 'view-started', 'resource-ready', ''].map((name) =>
      message(SANDBOX + name),
    );
    const proxy = await start(
      `<script>for (const m of ${JSON.stringify(forged)}) parent.postMessage(m, '*')</script>${echo}`,
    );
    await viewOrigin(proxy);

    await test.step('it says that it is ready, takes the HTML, and originates nothing', async () => {
      expect(await proxy.heard()).toEqual([message(`${SANDBOX}proxy-ready`), { runsAt: expect.any(String) }]);
    });

    await test.step('it relays everything both ways, except sandbox messages', async () => {
      const ordinary = [{ ...message('ping'), id: 0 }, 'text', null, { method: 7 }, message('last')];
      for (const each of [...forged, resource('<p>Second</p>'), ...ordinary]) await proxy.post(each);
      await proxy.hear({ echo: message('last') });
      expect((await proxy.heard()).slice(2)).toEqual(ordinary.map((each) => ({ echo: each })));
    });

    await test.step('it hears only its parent', async () => {
      await page.evaluate(() => {
        const sibling = document.body.appendChild(document.createElement('iframe')).contentWindow;
        sibling.eval("parent.frame.contentWindow.postMessage('from a sibling', '*')");
      });
      await proxy.post('from the parent');
      await proxy.hear({ echo: 'from the parent' });
      expect(await proxy.heard()).not.toContainEqual({ echo: 'from a sibling' });
    });
  });
});

test('opened as a page of its own, it does nothing @firefox', async ({ page, sandbox }) => {
  await page.goto(sandbox.urls['shared-origin']);
  const frames = await page.evaluate(async (data) => {
    postMessage(data, '*');
    await new Promise((resolve) => addEventListener('message', () => setTimeout(resolve)));
    return document.querySelectorAll('iframe').length;
  }, resource(echo));
  expect(frames).toBe(0);
});

test('framed with no sandbox flags, it never lends HTML its own origin @firefox', async ({ embed, site }) => {
  const url = `${site.origin}/dist/sandbox-proxy.html`;
  const opaque = await embed(url);
  await opaque.post(resource(echo, { sandbox: 'allow-scripts allow-same-origin' }));
  expect(await viewOrigin(opaque)).toBe('null');

  for (const template of [url, `${url}?{id}`, 'javascript:"{id}"', 'about:blank#{id}']) {
    const proxy = await embed(url);
    await proxy.post(resource(echo, { ownOrigin: { template, identity: 'app' } }));
    await proxy.hear({ params: { reason: 'view-origin', detail: template } });
    expect(await proxy.heard()).toHaveLength(2);
  }
});

test.describe('own-origin', () => {
  test('the origin depends on both the page and the app @firefox', async ({ start, site }) => {
    const origins = [];
    for (const options of [{}, {}, { identity: 'other' }, { from: `http://127.0.0.1:${site.port}` }]) {
      origins.push(await viewOrigin(await start(echo, options)));
    }
    expect(origins[1]).toBe(origins[0]);
    expect(new Set(origins).size).toBe(3);
  });

  test("another page cannot name an app's origin in its template @firefox", async ({ start, site }) => {
    const template = `${await viewOrigin(await start(echo))}/sandbox-proxy.html?{id}`;
    const stranger = await start(echo, { from: `http://127.0.0.1:${site.port}`, template });
    await stranger.hear({ params: { reason: 'view-origin', detail: template } });
  });

  test("the copy at an app's origin takes HTML from the proxy alone @firefox", async ({ start, embed, page }) => {
    const origin = await viewOrigin(await start(echo));
    const stranger = await embed(`${origin}/sandbox-proxy.html`);
    const root = page.frameLocator('iframe').locator(':root');
    await root.evaluate(() => addEventListener('message', () => setTimeout(() => (window.wasOffered = true))));
    await stranger.post(resource(echo));
    await expect.poll(() => root.evaluate(() => window.wasOffered)).toBe(true);
    expect(await root.evaluate(() => [window.html, document.querySelector('meta[http-equiv]')])).toEqual([
      undefined,
      null,
    ]);
    expect(await stranger.heard()).toEqual([]);
  });
});
