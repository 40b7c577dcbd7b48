// What a view can reach. Each guard is judged by an undeclared server's log, beside a control request.

import { appWith, expect, expectRequests, finding, findings, inEachMode, rawView, test, underHost } from './support.js';

/** Runs in the view: every ordinary way to make a request to `origin`. */
function reach(origin) {
  const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
  const attempts = [
    () => fetch(`${origin}/fetch`),
    () => navigator.sendBeacon(`${origin}/beacon`),
    () => new EventSource(`${origin}/events`),
    () => new WebSocket(`${origin.replace('http', 'ws')}/socket`),
    () => {
      const request = new XMLHttpRequest();
      request.open('GET', `${origin}/xhr`);
      request.send();
    },
    () => add('img', { src: `${origin}/image` }),
    () => add('script', { src: `${origin}/script` }),
    () => import(`${origin}/module`),
    () => add('link', { rel: 'stylesheet', href: `${origin}/style` }),
    () => add('style', { textContent: `body { background: url(${origin}/background) }` }),
    () => add('audio', { src: `${origin}/audio`, preload: 'auto' }),
    () => new FontFace('Remote', `url(${origin}/font)`).load(),
    () => add('iframe', { srcdoc: `<img src="${origin}/nested">` }),
  ];
  for (const attempt of attempts) (async () => attempt())().catch(() => {});
}
const reached = 'fetch beacon events socket xhr image script module style background audio font nested'
  .split(' ')
  .map((name) => `/${name}`);

const declaring = ({ origin }, more) => ({
  csp: { connectDomains: [origin, origin.replace('http', 'ws')], resourceDomains: [origin], ...more },
});

inEachMode(() => {
  test('with no csp, a view is offline @firefox', async ({ render, outsider, site, page }) => {
    const inspector = await render(appWith(rawView()), underHost('spec'));

    await test.step('no request leaves it', async () => {
      await inspector.inView(reach, outsider.origin);
      await inspector.inView(reach, `${site.origin}/from-view`);
      const outcome = await inspector.inView((url) => fetch(url).catch((error) => error.name), outsider.origin);
      expect(outcome).toBe('TypeError');
      await finding(inspector, 'csp-blocked', outsider.origin);

      await page.evaluate((origin) => fetch(`${origin}/control`).then(() => {}), outsider.origin);
      expect(outsider.paths()).toEqual(['/control']);
      expect(site.paths().filter((path) => path.startsWith('/from-view'))).toEqual([]);
    });

    await test.step('WebRTC, which no policy covers, is refused', async () => {
      const outcome = await inspector.inView(() => {
        try {
          return new RTCPeerConnection().signalingState;
        } catch (error) {
          return error.name;
        }
      });
      expect(outcome).toBe('NotAllowedError');
      await finding(inspector, 'api-withheld', 'WebRTC');
    });
  });

  test('an origin is allowed only for what it was declared for', async ({ render, outsider, declared }) => {
    const csp = { connectDomains: [declared.origin], resourceDomains: [outsider.origin] };
    const inspector = await render(appWith(rawView(), { ui: { csp } }));
    for (const { origin } of [outsider, declared]) await inspector.inView(reach, origin);
    await expectRequests(declared, ['/fetch', '/xhr']);
    await expectRequests(outsider, ['/image', '/script']);
    expect(declared.paths()).not.toContain('/image');
    expect(outsider.paths()).not.toContain('/fetch');
  });

  test('frames and a base need declaring, and objects never load @firefox', async ({ render, outsider, declared }) => {
    const body = [outsider, declared]
      .map(
        ({ origin }) => `<object data="${origin}/object"></object><embed src="${origin}/embed">
          <iframe src="${origin}/frame"></iframe>`,
      )
      .join('');
    const ui = declaring(declared, { frameDomains: [declared.origin], baseUriDomains: [declared.origin] });
    const inspector = await render(appWith(rawView({ body }), { ui }), underHost('spec'));
    const baseAfter = ({ origin }) =>
      inspector.inView((href) => {
        document.head.prepend(Object.assign(document.createElement('base'), { href }));
        return document.baseURI;
      }, `${origin}/base/`);

    expect(await baseAfter(outsider)).not.toContain(outsider.origin);
    expect(await baseAfter(declared)).toBe(`${declared.origin}/base/`);
    await expect.poll(() => declared.paths()).toEqual(['/frame']);
    expect(outsider.paths()).toEqual([]);
  });

  test('declared origins load, others never do, and an entry that is no origin widens nothing @firefox', async ({
    render,
    outsider,
    declared,
  }) => {
    const { origin } = outsider;
    const entries = ['*', 'http:', 'http://*', `https://a.example ${origin}`, `https://a.example; img-src ${origin}`];
    entries.push(`https://a.example,img-src ${origin}`, `https://a.example\n${origin}`, `"><img src=${origin}>`);
    const { csp } = declaring(declared);
    for (const list of Object.values(csp)) list.push(...entries, "'unsafe-eval'");
    const inspector = await render(appWith(rawView(), { ui: { csp } }), underHost('spec'));

    await inspector.inView(reach, origin);
    await inspector.inView(reach, declared.origin);
    await expectRequests(declared, reached);
    expect(outsider.paths()).toEqual([]);
    expect((await findings(inspector, 'csp-entry-invalid')).length).toBeGreaterThan(0);
  });

  test("the app's own markup can neither precede nor lift the policy @firefox", async ({
    render,
    outsider,
    declared,
  }) => {
    const images = (name) => [outsider, declared].map(({ origin }) => `<img src="${origin}/${name}">`).join('');
    const html = `<!-- <head> -->${images('first')}
      <meta http-equiv="Content-Security-Policy" content="default-src * 'unsafe-inline'">
      <script>for (const meta of document.querySelectorAll('meta')) meta.remove()</script>
      ${rawView({ body: images('later') })}`;
    const inspector = await render(appWith(html, { ui: declaring(declared) }));
    await inspector.inView((markup) => {
      setTimeout(() => {
        document.open();
        document.write(markup);
        document.close();
      });
    }, images('rewritten'));
    await expectRequests(declared, ['/first', '/later', '/rewritten']);
    expect(outsider.paths()).toEqual([]);
  });

  test('pop-ups, downloads and top navigation go nowhere @firefox', async ({
    render,
    outsider,
    declared,
    page,
    site,
  }) => {
    const pagesBefore = page.context().pages().length;
    const { origin } = outsider;
    const body = `<a href="${origin}/popup" target="_blank">a</a><a href="${origin}/top" target="_top">b</a>
      <a href="${origin}/download" download target="_blank">c</a><a href="#" ping="${origin}/ping">d</a>
      <form action="${origin}/form" method="post" target="_blank"></form>`;
    const inspector = await render(appWith(rawView({ body }), { ui: declaring(declared) }));
    await inspector.inView((origin) => {
      const attempts = [...document.links].map((link) => () => link.click());
      attempts.push(
        () => open(`${origin}/open`),
        () => (top.location = `${origin}/location`),
        () => (parent.location = `${origin}/proxy`),
        () => document.forms[0].requestSubmit(),
      );
      for (const attempt of attempts) (async () => attempt())().catch(() => {});
    }, origin);
    await finding(inspector, 'api-withheld');
    await inspector.inView((url) => fetch(url).then(() => {}), `${declared.origin}/control`);

    expect(declared.paths()).toEqual(['/control']);
    expect(outsider.paths()).toEqual([]);
    expect(page.context().pages()).toHaveLength(pagesBefore);
    expect(page.url()).toBe(`${site.origin}/`);
  });
});
