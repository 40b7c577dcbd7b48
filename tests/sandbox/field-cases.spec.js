// Failures that people report from real hosts, about policy, origin and the sandbox's flags.

import {
  appWith,
  expect,
  expectRequests,
  finding,
  findings,
  inEachMode,
  rawView,
  roundTrip,
  sdkView,
  test,
  underHost,
  viewMimeType,
  viewUri,
} from './support.js';

/** A view that runs each action as it starts, and keeps its value or the name of what it threw. */
const attempt = (action) => `(async () => (${action})())().catch((error) => error.name)`;
const trying = (action, options) => appWith(rawView({ script: `window.outcome = ${attempt(action)}` }), options);
const tryingAll = (...actions) =>
  appWith(rawView({ script: `window.outcome = Promise.all([${actions.map(attempt).join(',\n')}])` }));
const outcome = (inspector) => inspector.inView(() => window.outcome);

const construct = () => typeof new Function('');
const evaluate = () => eval('6 * 7');
const compile = () =>
  WebAssembly.instantiate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(({ instance }) => !!instance);
const startWorker = () =>
  new Promise((resolve) => {
    const worker = new Worker(URL.createObjectURL(new Blob(['postMessage("ran")'])));
    worker.onmessage = worker.onerror = (event) => resolve(event.data ?? 'failed');
  });

inEachMode((isolation) => {
  const isOpaque = isolation !== 'own-origin';

  test('storage works, and a form goes nowhere @firefox', async ({ render, declared }) => {
    const body = `<form action="${declared.origin}"></form><p>Draft</p>`;
    const inspector = await render(appWith(rawView({ body }), { ui: { csp: { connectDomains: [declared.origin] } } }));

    await test.step('storage is in memory where the view is opaque', async () => {
      const seen = await inspector.inView(() => {
        const before = localStorage.getItem('count');
        localStorage.setItem('count', 1);
        localStorage.theme = 'dark';
        sessionStorage.setItem('tab', 'one');
        delete localStorage.count;
        return [
          before,
          { ...localStorage },
          localStorage.length,
          sessionStorage.key(0),
          localStorage instanceof Storage,
        ];
      });
      expect(seen).toEqual([null, { theme: 'dark' }, 1, 'tab', true]);
      await roundTrip(inspector);
      expect((await findings(inspector, 'storage-in-memory')).map((each) => each.severity)).toEqual(
        isOpaque ? ['info'] : [],
      );
    });

    await test.step('a form that the app lets submit is stopped, and the finding says what to do', async () => {
      await inspector.inView(() => void setTimeout(() => document.forms[0].requestSubmit()));
      expect((await finding(inspector, 'csp-blocked-by-host', 'form-action')).fix).toContain('preventDefault');
      expect(declared.paths()).toEqual([]);
      expect((await inspector.settled()).status).toBe('rendered');
    });
  });

  test('cookies, requests and forms work from the first script', async ({ render, declared }) => {
    const script = `const attributes = 'SameSite=None; Secure; Partitioned';
      for (const cookie of ['a=1', 'b=2', 'a=3', 'c=4', 'b=; Max-Age=0']) document.cookie = cookie + '; ' + attributes;
      localStorage.theme = 'dark';
      window.outcome = Promise.all([document.cookie, localStorage.theme, origin, fetch('${declared.origin}').then(() => {})])`;
    const body = '<form onsubmit="event.preventDefault(); this.textContent = `Sent`"><button>Send</button></form>';
    const inspector = await render(
      appWith(rawView({ body, script }), { ui: { csp: { connectDomains: [declared.origin] } } }),
    );
    const [cookies, stored, origin] = await outcome(inspector);

    await test.step('cookies can be set, read and expired', () =>
      expect([cookies, stored]).toEqual(['a=3; c=4', 'dark']));

    await test.step('requests carry a real Origin, or a finding says that they do not', async () => {
      expect(declared.requests[0].headers.origin).toBe(origin);
      expect(origin === 'null').toBe(isOpaque);
      expect(await findings(inspector, 'origin-opaque')).toHaveLength(isOpaque ? 1 : 0);
    });

    await test.step('a form submits to its handler', async () => {
      await inspector.view.getByRole('button').click();
      await expect(inspector.view.getByText('Sent')).toBeVisible();
      expect(await inspector.codes()).not.toContain('api-withheld');
    });
  });

  test('a strict host blocks new Function, eval, WebAssembly and a blob worker, and names each', async ({ render }) => {
    const strict = await render(tryingAll(construct, evaluate, compile, startWorker), underHost('spec'));
    const refused = expect.stringMatching(/^(Eval|Compile)Error$/);
    expect(await outcome(strict)).toEqual([refused, refused, refused, expect.not.stringMatching(/^ran$/)]);
    await finding(strict, 'csp-blocked-by-host', 'worker-src');
    const blocked = (what) => ({
      severity: 'warning',
      message: expect.stringMatching(`${what}.*No metadata field can allow`),
    });
    await expect
      .poll(() => findings(strict, 'csp-eval'))
      .toMatchObject([blocked('eval'), blocked('eval'), blocked('WebAssembly')]);
  });

  test('a loose host allows them, and names the hosts that would not', async ({ render }) => {
    // new Function and eval are one feature, which is noted once in each view.
    for (const [actions, values, features] of [
      [
        [construct, compile, startWorker],
        ['function', true, 'ran'],
        ['eval', 'WebAssembly'],
      ],
      [[evaluate], [42], ['eval']],
    ]) {
      const loose = await render(tryingAll(...actions), underHost('claude'));
      expect(await outcome(loose)).toEqual(values);
      for (const feature of features)
        expect((await finding(loose, 'not-portable', feature)).message).toContain('VS Code');
      expect(await loose.codes()).not.toContain('csp-eval');
    }
  });

  test('a declared frame loads under the spec, and is explained under Claude', async ({ render, declared }) => {
    const framing = (path) =>
      appWith(rawView({ body: `<iframe src="${declared.origin}${path}"></iframe>` }), {
        ui: { csp: { frameDomains: [declared.origin] } },
      });
    await finding(await render(framing('/claude'), underHost('claude')), 'csp-declaration-ignored', 'frameDomains');
    await render(framing('/spec'), underHost('spec'));
    await expect.poll(() => declared.paths()).toEqual(['/spec']);
  });

  for (const theme of ['dark', 'light']) {
    test(`a transparent view shows the ${theme} conversation through both frames`, async ({ render, page }) => {
      // An emulated preference, which is Playwright's default, would override the frames' own.
      await page.emulateMedia({ colorScheme: null });
      const body = '<style>:root { color-scheme: light dark }</style><p style="height: 80px">Text</p>';
      const inspector = await render(appWith(rawView({ body })), { attributes: { theme } });
      expect(await inspector.inView(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(theme === 'dark');

      const { shown, behind } = await coloursAtFrame(page, inspector);
      expect(shown).toEqual(behind);
      expect(Math.max(...shown) < 100).toBe(theme === 'dark');
    });
  }

  test("a view that applies the host's theme stays transparent, whatever is emulated", async ({ render, page }) => {
    await page.emulateMedia({ colorScheme: 'light' });
    const script = `const apply = ({ theme }) => theme && sdk.applyDocumentTheme(theme);
      app.addEventListener('hostcontextchanged', apply);
      setTimeout(() => ready.then(() => apply(app.getHostContext())))`;
    const app = appWith(sdkView({ body: '<p style="height: 80px">Text</p>', script }));
    const inspector = await render(app, { attributes: { theme: 'dark' } });
    for (const theme of ['dark', 'light', 'dark']) {
      await inspector.set({ theme });
      await expect(inspector.view.locator(':root')).toHaveAttribute('data-theme', theme);
      await expect(async () => {
        const { shown, behind } = await coloursAtFrame(page, inspector);
        expect(shown).toEqual(behind);
      }).toPass({ timeout: 15_000 });
    }
  });

  test('a view with no color-scheme stays readable in the dark, on white as in real hosts', async ({
    render,
    page,
  }) => {
    await page.emulateMedia({ colorScheme: null });
    const app = appWith(rawView({ body: '<p style="height: 80px">Text</p>' }));
    const inspector = await render(app, { attributes: { theme: 'dark' } });
    expect((await coloursAtFrame(page, inspector)).shown).toEqual([255, 255, 255]);
    const { findings } = await inspector.report();
    expect(findings.map(({ fix }) => fix)).toContainEqual(expect.stringContaining('color-scheme'));
  });
});

/** The colour in the middle of the view's frame, with the frame shown and with it hidden. */
async function coloursAtFrame(page, inspector) {
  const { x, y, width, height } = await inspector.element.locator('iframe').boundingBox();
  const clip = { x: x + width / 2, y: y + height / 2, width: 1, height: 1 };
  const colour = async (style) =>
    page.evaluate(
      async (bytes) => {
        const canvas = new OffscreenCanvas(1, 1).getContext('2d');
        canvas.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
        return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      },
      [...(await page.screenshot({ clip, style, animations: 'disabled' }))],
    );
  return { shown: await colour(), behind: await colour('iframe { visibility: hidden }') };
}

test('a csp on the tool is ignored, and the finding moves it', async ({ render, outsider }) => {
  const csp = { resourceDomains: [outsider.origin] };
  const view = (path) => rawView({ body: `<img alt="Logo" src="${outsider.origin}${path}">` });
  const misplaced = await render(appWith(view('/tool'), { tool: { _meta: { ui: { resourceUri: viewUri, csp } } } }));
  await finding(misplaced, 'metadata-misplaced', 'csp');
  const { fix } = await finding(misplaced, 'csp-blocked', outsider.origin);
  expect(JSON.parse(fix)._meta.ui.csp).toEqual(csp);

  await render(appWith(view('/resource'), { ui: JSON.parse(fix)._meta.ui }));
  await expect.poll(() => outsider.paths()).toEqual(['/resource']);
});

test("the read item's csp wins whole, and the list entry's is the fallback", async ({ render, outsider, declared }) => {
  const allowing = ({ origin }) => ({ ui: { csp: { resourceDomains: [origin] } } });
  const read = (path, _meta) => {
    const body = [outsider, declared].map(({ origin }) => `<img alt="" src="${origin}${path}">Logo`).join('');
    const contents = [{ uri: viewUri, mimeType: viewMimeType, text: rawView({ body }), _meta }];
    return render(appWith(undefined, allowing(outsider)), { onrequest: () => ({ contents }) });
  };
  await read('/item', allowing(declared));
  await read('/entry');
  await expectRequests(declared, ['/item']);
  await expectRequests(outsider, ['/entry']);
  expect([...declared.paths(), ...outsider.paths()]).toEqual(['/item', '/entry']);
});

test('a declared data: source works under ChatGPT, and is explained under Claude', async ({ render }) => {
  const app = trying(() => fetch('data:,loaded').then((response) => response.text()), {
    ui: { csp: { connectDomains: ['data:'] } },
  });
  expect(await outcome(await render(app, underHost('chatgpt')))).toBe('loaded');
  const claude = await render(app, underHost('claude'));
  expect(await outcome(claude)).toBe('TypeError');
  await finding(claude, 'csp-declaration-ignored', 'data:');
});

test('what the sandbox withholds is named, with what to use in its place', async ({ render }) => {
  const withheld = [
    ['confirm()', "confirm('Sure?')", 'inside the view'],
    ['window.open()', "window.open('about:blank')", 'ui/open-link'],
    ['a link that opens a new window', "document.querySelector('#tab').click()", 'ui/open-link'],
    ['navigation of the page', "document.querySelector('#page').click()", 'ui/open-link'],
    [
      'a download link',
      "Object.assign(document.createElement('a'), { href: 'data:,a', download: 'a.txt' }).click()",
      'ui/download-file',
    ],
    ['requestFullscreen()', 'document.body.requestFullscreen().catch(() => {})', 'display-mode'],
  ];
  const body = `${withheld.map(([name, handler]) => `<button onclick="${handler}">${name}</button>`).join('')}
    <a id="tab" href="about:blank" target="_blank">New tab</a><a id="page" href="about:blank" target="_top">Top</a>
    <a href="about:blank" target="_blank" onclick="event.preventDefault()">Docs</a>`;
  const inspector = await render(appWith(rawView({ body })));

  await test.step('a link that the app handles itself is no finding', async () => {
    await inspector.view.getByRole('link', { name: 'Docs' }).click();
    await inspector.inView(() => new Promise((resolve) => setTimeout(resolve)));
    await roundTrip(inspector);
    expect(await inspector.codes()).not.toContain('api-withheld');
  });

  for (const [name, , advice] of withheld) {
    await test.step(name, async () => {
      await inspector.view.getByRole('button', { name }).click();
      expect((await finding(inspector, 'api-withheld', name)).fix).toContain(advice);
    });
  }
});
