// A verdict does not depend on how busy the machine is.

import { appWith, expect, rawView, test } from '../support/index.js';

test("a view's origin that answers is not given up on, however slowly its page comes", async ({ page, sandbox }) => {
  const proxyPage = sandbox.routes['/sandbox-proxy.html'];
  sandbox.routes['/sandbox-proxy.html'] = ({ method, headers }, response) => {
    const isSlow = method === 'GET' && headers.host.startsWith('mcpview-');
    response.writeHead(200, { 'content-type': 'text/html' });
    setTimeout(() => response.end(proxyPage), isSlow ? 5500 : 0);
  };
  sandbox.routes['/index.html'] = '<!doctype html>';
  await page.goto(`http://localhost:${sandbox.port}/`);

  // The proxy alone, so that the host's own deadlines play no part.
  const outcome = await page.evaluate((template) => {
    const frame = Object.assign(document.createElement('iframe'), { src: template.replace('{id}', 'proxy') });
    const html = '<script>parent.postMessage({ method: "running" }, "*")</script>';
    const params = { html, policy: '', allow: '', title: 'View', ownOrigin: { template, identity: 'slow' } };
    document.body.append(frame);
    return new Promise((resolve) => {
      onmessage = ({ data, source }) => {
        if (!data.method.endsWith('proxy-ready')) return resolve(data.method);
        source.postMessage({ method: 'ui/notifications/sandbox-resource-ready', params }, '*');
      };
    });
  }, sandbox.urls['own-origin']);
  expect(outcome).toBe('running');
});

test('25 views that start at once, each at its own origin, all render', async ({ page, site, sandbox }) => {
  await page.goto(site.origin);
  const reports = await page.evaluate(
    ({ app, sandboxUrl }) => {
      const nodes = Array.from({ length: 25 }, (_, index) =>
        Object.assign(document.createElement('mcp-inspector'), {
          app: { ...app, name: `App ${index}` },
          chrome: 'none',
          sandboxUrl,
        }),
      );
      document.body.append(...nodes);
      return Promise.all(nodes.map((node) => node.settled()));
    },
    { app: appWith(rawView()), sandboxUrl: sandbox.urls['own-origin'] },
  );
  expect(reports).toMatchObject(Array(25).fill({ status: 'rendered', isolation: 'own-origin', findings: [] }));
});

test.describe(() => {
  test.use({ ownProcesses: true });

  test('with the processor throttled 6×, a start that takes 7 s passes', async ({ mount, page, site }) => {
    await page.goto(site.origin);
    const session = await page.context().newCDPSession(page);
    await session.send('Emulation.setCPUThrottlingRate', { rate: 6 });
    const inspector = await mount({ app: appWith(rawView({ handshake: false, script: 'setTimeout(connect, 7000)' })) });
    expect(await inspector.settled()).toMatchObject({ status: 'rendered', findings: [] });
    expect(await inspector.events('finding')).toEqual([]);
  });
});
