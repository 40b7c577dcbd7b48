// Apps and sandboxes that misbehave: each is named in a finding, and the element stays usable.

import { appWith, expect, finding, inEachMode, rawView, roundTrip, test, underHost } from './support.js';

test.use({ ownProcesses: true });

async function expectRecovery(inspector) {
  await inspector.set({ app: appWith(rawView({ body: '<p>Recovered</p>' })) });
  await expect.poll(async () => (await inspector.settled()).status).toBe('rendered');
  await expect(inspector.view.getByText('Recovered')).toBeVisible();
}

async function expectRemoved(inspector) {
  await finding(inspector, 'view-navigated');
  expect(await inspector.report()).toMatchObject({ status: 'failed' });
}

inEachMode(() => {
  test('a view that navigates is removed, and arrives nowhere @firefox', async ({ mount, outsider, page }) => {
    const csp = { connectDomains: [outsider.origin], resourceDomains: [outsider.origin] };
    const url = `${outsider.origin}/away`;
    const inspector = await mount();
    for (const [way, html] of Object.entries({
      'by script': `<script>location.href = '${url}'</script>`,
      'by meta refresh': `<meta http-equiv="refresh" content="0; url=${url}">`,
      'by a link': `<a href="${url}">Leave</a><script>onload = () => document.links[0].click()</script>`,
    })) {
      await test.step(way, async () => {
        await inspector.set({ app: appWith(html, { ui: { csp } }) });
        await inspector.settled();
        await expectRemoved(inspector);
      });
    }
    expect((await inspector.events('finding')).filter(({ code }) => code === 'view-navigated')).toHaveLength(3);
    await page.evaluate((url) => fetch(url).then(() => {}), `${outsider.origin}/control`);
    expect(outsider.paths()).toEqual(['/control']);
    await expectRecovery(inspector);
  });

  test('a running view cannot go even to a frame domain that it declared @firefox', async ({ render, declared }) => {
    const body = `<iframe src="${declared.origin}/control"></iframe>`;
    const ui = { csp: { frameDomains: [declared.origin] } };
    const inspector = await render(appWith(rawView({ body }), { ui }), underHost('spec'));
    await inspector.inView((url) => void setTimeout(() => (location.href = url)), `${declared.origin}/away`);
    await expectRemoved(inspector);
    await expect.poll(() => declared.paths()).toEqual(['/control']);
  });

  test('a view that writes its document anew carries on @firefox', async ({ render }) => {
    const html = JSON.stringify(rawView({ body: '<p>Written</p>' })).replaceAll('<', '\\x3c');
    const loader = `<script>onload = () => setTimeout(() => { document.write(${html}); document.close() })</script>`;
    const inspector = await render(appWith(loader));
    await inspector.inView(() => void setTimeout(() => reportError(new Error('Still watched')), 1200));
    await finding(inspector, 'uncaught-error', 'Still watched');
    await expect(inspector.view.getByText('Written')).toBeVisible();
    expect(await inspector.codes()).not.toContain('view-navigated');
  });

  test('a view gains nothing by going round its runtime @firefox', async ({ render }) => {
    const inspector = await render(appWith(rawView()), { oncalltool: () => ({ content: [] }) });

    await test.step('forged proxy messages change nothing, whichever way they are sent', async () => {
      await inspector.inView(() => {
        window.survived = true;
        const params = { reason: 'navigated', html: '<p>Forged</p>', policy: '', origin: 'https://forged.example' };
        // `parent.window` is the proxy itself, past the runtime.
        for (const target of [parent, parent.window, top]) {
          for (const name of ['proxy-ready', 'resource-ready', 'view-started', 'failed']) {
            const { port1, port2 } = new MessageChannel();
            target.postMessage({ jsonrpc: '2.0', method: `ui/notifications/sandbox-${name}`, params }, '*', [
              port1,
              port2,
            ]);
          }
        }
      });
      await finding(inspector, 'message-forged');
      expect(await roundTrip(inspector)).toMatchObject({ result: {} });
      expect(await inspector.inView(() => window.survived)).toBe(true);
      expect(await inspector.report()).toMatchObject({ status: 'rendered' });
    });

    await test.step('a view cannot call a tool by posting straight to the page', async () => {
      await inspector.inView(async () => {
        const params = (via) => ({ name: 'show', arguments: { via } });
        top.postMessage({ jsonrpc: '2.0', id: 99, method: 'tools/call', params: params('top') }, '*');
        await window.request('tools/call', params('parent'));
      });
      await roundTrip(inspector);
      expect(inspector.calls.map((call) => call.arguments.via)).toEqual(['parent']);
    });

    await test.step('a view that reloads is removed', async () => {
      await inspector.inView(() => void setTimeout(() => location.reload()));
      await expectRemoved(inspector);
    });
  });

  // Chromium only: Firefox may run a frame on the page's own thread.
  test('a view that spins as it starts leaves the page responsive, and its mended twin renders', async ({ mount }) => {
    const inspector = await mount({ app: appWith('<script>for (;;);</script>') });
    const report = await inspector.settled();
    expect(report.status).toBe('failed');
    expect(report.findings).toContainEqual(expect.objectContaining({ severity: 'error', blame: 'app' }));
    await expectRecovery(inspector);
  });

  test('a view that spins as it closes is removed, and the next one renders', async ({ render }) => {
    const script = `handlers['ui/resource-teardown'] = () => { for (;;); }`;
    const inspector = await render(appWith(rawView({ script })), { oncalltool: () => ({ content: [] }) });
    await inspector.call('teardown');
    await expect(inspector.element.locator('iframe')).toHaveCount(0);
    await inspector.run();
    await expect.poll(async () => (await inspector.report()).status).toBe('rendered');
  });
});

inEachMode(() => {
  test('a sandbox that goes away spares the running view, is named, and can come back', async ({
    render,
    mount,
    sandbox,
  }) => {
    const running = await render(appWith(rawView()));
    const page = sandbox.routes['/sandbox-proxy.html'];
    sandbox.routes['/sandbox-proxy.html'] = (request) => request.socket.destroy();
    expect(await roundTrip(running)).toMatchObject({ result: {} });

    const late = await mount({ app: appWith(rawView()) });
    expect(await late.settled()).toMatchObject({ status: 'failed' });
    await expect(late.element.getByText(/sandbox\.localhost.* never answered|own origin under/).first()).toBeVisible();

    sandbox.routes['/sandbox-proxy.html'] = page;
    await expectRecovery(late);
  });
}, ['own-origin', 'shared-origin']);

for (const [fault, answer] of Object.entries({
  'has no such page': (_, response) => response.writeHead(404).end('Not found'),
  'never answers': () => {},
})) {
  test(`a view origin that ${fault} is named @firefox`, async ({ mount, sandbox }) => {
    const page = sandbox.routes['/sandbox-proxy.html'];
    sandbox.routes['/sandbox-proxy.html'] = (request, response) =>
      request.headers.host.startsWith('proxy.')
        ? response.writeHead(200, { 'content-type': 'text/html' }).end(page)
        : answer(request, response);
    const inspector = await mount({ app: appWith(rawView()) });
    expect(await inspector.settled()).toMatchObject({ status: 'failed' });
    await finding(inspector, 'sandbox-view-origin-unreachable');
  });
}
