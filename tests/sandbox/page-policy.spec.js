// The embedding page's own Content Security Policy: the ones in docs/security.md work, and stricter ones are explained.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../support/programs.js';
import { appWith, expect, finding, inEachMode, rawView, sdkView, test } from './support.js';

const manual = readFileSync(path.join(root, 'docs/security.md'), 'utf8');
const [hostedPolicy, srcdocPolicy] = [...manual.matchAll(/^Content-Security-Policy:([^`]*)/gm)].map(([, policy]) =>
  policy.replace(/\s+/g, ' ').trim(),
);

const sending = (policy) => ({ headers: { 'content-security-policy': policy } });
const withSandbox = (policy, { port }) =>
  policy.replace(
    'https://*.sandbox.example.net',
    `http://*.sandbox.localhost:${port} http://sandbox.localhost:${port}`,
  );

/** An app whose arguments break its schema, so that the schema checker has to run too. */
const checkedApp = (options) =>
  appWith(sdkView(), { tool: { inputSchema: { type: 'object', required: ['country'] } }, ...options });

async function watchViolations(page) {
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener('securitypolicyviolation', (event) => window.violations.push(event.effectiveDirective));
  });
  return () => page.evaluate(() => window.violations);
}

inEachMode((isolation) => {
  test('the documented policy is enough @firefox', async ({ render, page, sandbox }) => {
    const violations = await watchViolations(page);
    const policy = isolation === 'srcdoc' ? srcdocPolicy : withSandbox(hostedPolicy, sandbox);
    const inspector = await render(checkedApp(), sending(policy));
    await finding(inspector, 'arguments-invalid', 'country');
    await expect(inspector.view.getByText('SDK view')).toBeVisible();
    expect(await violations()).toEqual([]);
  });
});

inEachMode(() => {
  test("a hosted proxy does not inherit the page's policy @firefox", async ({ render, sandbox, declared }) => {
    const app = appWith(rawView({ body: `<img alt="Logo" src="${declared.origin}/logo">` }), {
      ui: { csp: { resourceDomains: [declared.origin] } },
    });
    await render(app, sending(withSandbox(hostedPolicy, sandbox)));
    await expect.poll(() => declared.paths()).toEqual(['/logo']);
  });

  test("a page's frame-src that leaves out the sandbox is named", async ({ mount }) => {
    const inspector = await mount({ app: appWith(rawView()), ...sending("frame-src 'self'") });
    expect((await finding(inspector, 'sandbox-unreachable')).fix).toContain('frame-src');
  });
}, ['own-origin', 'shared-origin']);

test.describe('srcdoc', () => {
  test.use({ isolation: 'srcdoc' });

  for (const [policy, cause] of [
    ["script-src 'self' 'wasm-unsafe-eval'", 'script-src'],
    ["base-uri 'none'", 'base-uri'],
    ["base-uri 'self'", 'base-uri'],
    ["require-trusted-types-for 'script'", ''],
  ]) {
    test(`under ${policy} no view loads, and the cure is sandbox-url @firefox`, async ({ mount, declared }) => {
      const ui = { csp: { resourceDomains: [declared.origin] } };
      const app = appWith(rawView({ body: `<img src="${declared.origin}/loaded">` }), { ui });
      const inspector = await mount({ app, ...sending(policy) });
      const { fix, blame } = await finding(inspector, 'sandbox-blocked-by-page', cause);
      expect([blame, fix]).toEqual(['embedder', expect.stringContaining('sandbox-url')]);
      await expect(inspector.element.locator('[part~=failure]')).toContainText("embedding page's policy");
      expect(declared.paths()).toEqual([]);
    });
  }

  test('what the app declared and the page blocks is blamed on the page @firefox', async ({ render, declared }) => {
    const ui = { csp: { resourceDomains: [declared.origin] } };
    const app = appWith(rawView({ body: `<img alt="Logo" src="${declared.origin}/logo">` }), { ui });
    const inspector = await render(app, sending("img-src 'self' data:"));
    await finding(inspector, 'csp-blocked-by-page', declared.origin);
    expect(await inspector.codes()).not.toContain('csp-blocked');
    expect(declared.paths()).toEqual([]);
  });
});

test('a hosted proxy works under Trusted Types', async ({ render }) => {
  const inspector = await render(appWith(rawView()), sending("require-trusted-types-for 'script'"));
  await expect(inspector.view.getByText('Raw view')).toBeVisible();
});

test("a page that forbids WebAssembly is told to add 'wasm-unsafe-eval' @firefox", async ({ mount }) => {
  const inspector = await mount({ app: appWith(rawView()), ...sending("script-src 'self'") });
  await expect(inspector.element.locator('[part~=notice]')).toContainText('wasm-unsafe-eval');
  await expect(inspector.element.getByRole('alert')).toContainText("Add 'wasm-unsafe-eval'");
  expect(await inspector.settled()).toMatchObject({ status: 'failed' });
});

test('frame-ancestors on the sandbox keeps it to the pages that it lists @firefox', async ({
  render,
  mount,
  sandbox,
  site,
}) => {
  const body = sandbox.routes['/sandbox-proxy.html'];
  const allow = (page) => {
    const policy = `frame-ancestors ${page} http://proxy.sandbox.localhost:${sandbox.port}`;
    sandbox.routes['/sandbox-proxy.html'] = { body, ...sending(policy) };
  };
  allow(site.origin);
  await render(appWith(rawView()));
  allow('https://docs.example');
  await finding(await mount({ app: appWith(rawView()) }), 'sandbox-unreachable');
});
