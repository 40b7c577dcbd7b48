// What a view can see of the page, of the proxy and of other views.

import { appWith, expect, finding, inEachMode, rawView, roundTrip, test, underHost } from './support.js';

const originOf = (inspector) => inspector.inView(() => origin);

inEachMode((isolation) => {
  test('a view is kept from the page and from other apps @firefox', async ({
    render,
    page,
    site,
    sandbox,
    declared,
    browserName,
  }) => {
    await page.goto(`${site.origin}/?token=secret`);
    await page.evaluate(() => (localStorage.token = document.cookie = 'token=secret'));
    await page.evaluate(() => history.pushState(null, '', '#second'));
    const inspector = await render(appWith(rawView(), { ui: { csp: { connectDomains: [declared.origin] } } }));

    await test.step('a view sits two frames down and reads neither the page nor the proxy', async () => {
      const seen = await inspector.inView(() => {
        const attempt = (read) => {
          try {
            return String(read());
          } catch (error) {
            return error.name;
          }
        };
        return {
          twoDown: parent.parent === top && parent !== top,
          page: attempt(() => top.document.title),
          url: attempt(() => top.location.href),
          storage: attempt(() => top.localStorage.length),
          proxy: attempt(() => parent.document.title),
          realProxy: attempt(() => parent.window.document.title),
          frame: attempt(() => frameElement),
        };
      });
      const refused = 'SecurityError';
      expect(seen).toEqual({
        twoDown: true,
        page: refused,
        url: refused,
        storage: refused,
        proxy: refused,
        realProxy: refused,
        frame: 'null',
      });
    });

    await test.step('the frames have the flags of their mode and no more', async () => {
      const flags = async (frame) => (await frame.getAttribute('sandbox')).split(' ').sort();
      const expected = (ownOrigin) => ['allow-forms', ...(ownOrigin ? ['allow-same-origin'] : []), 'allow-scripts'];
      const proxy = inspector.element.locator('iframe');
      expect(await flags(proxy)).toEqual(expected(isolation !== 'srcdoc'));
      expect(await flags(proxy.contentFrame().locator('iframe'))).toEqual(expected(isolation === 'own-origin'));
      expect(await proxy.evaluate((frame) => frame.contentDocument)).toBeNull();
      expect((await originOf(inspector)) === 'null').toBe(isolation !== 'own-origin');
    });

    await test.step("the page's URL, cookies and storage stay secret", async () => {
      const seen = await inspector.inView(async (url) => {
        await fetch(url, { referrerPolicy: 'unsafe-url' });
        const link = Object.assign(document.createElement('a'), { href: '' });
        return [location.href, document.baseURI, document.referrer, link.href, document.cookie, { ...localStorage }];
      }, declared.origin);

      expect(declared.requests).toHaveLength(1);
      expect(JSON.stringify([seen, declared.requests, sandbox.requests])).not.toContain('secret');
    });

    await test.step("a view neither moves nor lengthens the page's history", async () => {
      const length = await page.evaluate(() => history.length);
      const hash = await inspector.inView(async () => {
        history.pushState(null, '', '#one');
        history.pushState(null, '', '#two');
        history.go(-5);
        history.back();
        await new Promise((resolve) => addEventListener('popstate', resolve));
        history.back();
        history.back();
        return location.hash;
      });
      await roundTrip(inspector);
      expect(hash).toBe('#one');
      expect(await page.evaluate(() => location.hash)).toBe('#second');
      // Firefox gives an own-origin view an entry when its URL first changes.
      const added = browserName === 'firefox' && isolation === 'own-origin' ? 1 : 0;
      expect(await page.evaluate(() => history.length)).toBeLessThanOrEqual(length + added);
    });

    await test.step('two apps share no storage, and cannot read each other', async () => {
      await inspector.inView(() => localStorage.setItem('owner', 'first'));
      const second = await render({ ...appWith(rawView()), name: 'Another app' });
      expect(await second.inView(() => localStorage.getItem('owner'))).toBeNull();
      expect(await inspector.inView(() => localStorage.getItem('owner'))).toBe('first');
      // Firefox lists the frames in a shadow root to cross-origin windows, where Chromium does not.
      const readable = await second.inView(
        () =>
          Array.from({ length: top.length }, (_, index) => top[index][0]).filter((view) => {
            try {
              return view !== window && view.document;
            } catch {
              return false;
            }
          }).length,
      );
      expect(readable).toBe(0);
    });
  });

  test('a view gets the permissions that it declared and no others', async ({ render }) => {
    const allowed = (inspector) =>
      inspector.inView(() =>
        ['camera', 'microphone', 'geolocation', 'clipboard-write'].filter((feature) =>
          document.featurePolicy.allowsFeature(feature),
        ),
      );
    const ui = { permissions: { geolocation: {}, clipboardWrite: {} } };
    const asking = await render(appWith(rawView(), { ui }), underHost('spec'));
    expect(await allowed(asking)).toEqual(['geolocation', 'clipboard-write']);

    const silent = await render(appWith(rawView()), underHost('spec'));
    expect(await allowed(silent)).toEqual([]);
    await silent.inView(() => navigator.geolocation.getCurrentPosition(() => {}));
    await finding(silent, 'api-withheld');
  });
});

test.describe('own-origin', () => {
  test('an app keeps its origin and storage when the page reloads @firefox', async ({ render, page }) => {
    const before = await render(appWith(rawView()));
    const origin = await originOf(before);
    expect(origin).toMatch(/^http:\/\/mcpview-[\da-f]{32}\.sandbox\.localhost:/);
    await before.inView(() => localStorage.setItem('draft', 'kept'));

    await page.reload();
    const after = await render(appWith(rawView()));
    expect(await originOf(after)).toBe(origin);
    expect(await after.inView(() => localStorage.getItem('draft'))).toBe('kept');
  });

  test('a view cannot frame its own origin, where there is no policy', async ({ render, sandbox, declared }) => {
    const frameDomains = [`http://*.sandbox.localhost:${sandbox.port}`, declared.origin];
    const inspector = await render(appWith(rawView(), { ui: { csp: { frameDomains } } }), underHost('spec'));
    await inspector.inView((control) => {
      for (const src of [`${origin}/unguarded`, control]) {
        document.body.append(Object.assign(document.createElement('iframe'), { src }));
      }
    }, `${declared.origin}/control`);
    await expect.poll(() => declared.paths()).toContain('/control');
    await roundTrip(inspector);
    expect(sandbox.paths()).not.toContain('/unguarded');
  });

  test("a sandbox on the page's own site gives an opaque view, and says why @firefox", async ({
    mount,
    page,
    site,
    sandbox,
  }) => {
    site.origin = `http://page.sandbox.localhost:${site.port}`;
    await page.goto(site.origin);
    const inspector = await mount({
      app: appWith(rawView()),
      attributes: { 'sandbox-url': sandbox.urls['own-origin'] },
    });
    expect(await inspector.settled()).toMatchObject({ status: 'rendered', isolation: 'shared-origin' });
    expect(await originOf(inspector)).toBe('null');
    await finding(inspector, 'sandbox-downgraded', 'cookies');
  });
});

test("a proxy on the page's own origin still gives the view nothing @firefox", async ({ mount, page }) => {
  const inspector = await mount({ app: appWith(rawView()), attributes: { 'sandbox-url': '/dist/sandbox-proxy.html' } });
  expect(await inspector.settled()).toMatchObject({ status: 'rendered', isolation: 'shared-origin' });
  await page.evaluate(() => (localStorage.token = 'secret'));
  expect(await inspector.inView(() => [origin, localStorage.getItem('token')])).toEqual(['null', null]);
});
