// The view runtime, as an app meets it: messages look ordinary, and nothing else about its document changes.

import {
  appWith,
  expect,
  finding,
  inEachMode,
  plainTool,
  rawView,
  roundTrip,
  sdkView,
  test,
  textResult,
  underHost,
} from './support.js';

const problems = async (inspector) => (await inspector.report()).findings.filter(({ severity }) => severity !== 'info');

inEachMode((isolation) => {
  for (const version of [1, 2]) {
    test(`an SDK ${version} app gets its data, and Zod's eval probe is no finding @firefox`, async ({ render }) => {
      const answer = textResult('Answer', { text: 'é😀\u2028</script>', nested: [{ empty: null }], float: 0.1 + 0.2 });
      const app = appWith(sdkView({ version, options: { allowUnsafeEval: true, autoResize: true } }));
      const inspector = await render(app, { ...underHost('spec'), oncalltool: () => answer });
      expect(await inspector.inView(() => window.app.callServerTool({ name: 'show', arguments: {} }))).toEqual(answer);
      expect(await problems(inspector)).toEqual([]);
    });
  }

  test('messages and routing look ordinary to an app @firefox', async ({ render }) => {
    const inspector = await render(appWith(rawView({ body: '<a href="#details">Details</a>' })));

    await test.step('messages come from window.parent, in order, with microtasks between them', async () => {
      const { steps, sources } = await inspector.inView(async () => {
        const steps = [];
        const sources = new Set();
        addEventListener('message', ({ data, source, origin }) => {
          sources.add(source === window.parent && origin !== '');
          steps.push(data.id);
          Promise.resolve().then(() => steps.push('microtask'));
        });
        await Promise.all(Array.from({ length: 1200 }, () => window.request('ping')));
        await new Promise((resolve) => setTimeout(resolve));
        return { steps, sources: [...sources] };
      });
      expect(sources).toEqual([true]);
      expect(steps).toEqual(Array.from({ length: 1200 }, (_, index) => [index + 2, 'microtask']).flat());
    });

    await test.step('fragment links, hash routers and relative URLs work', async () => {
      const steps = await inspector.inView(async () => {
        const next = (type) => new Promise((resolve) => addEventListener(type, resolve, { once: true }));
        document.links[0].click();
        await next('hashchange');
        const steps = [location.hash];
        history.pushState({ page: 2 }, '', `${location.pathname}#/two`);
        steps.push(location.hash);
        history.back();
        await next('popstate');
        steps.push(location.hash);
        history.forward();
        steps.push((await next('popstate')).state, new URL('/items?page=2', location.href).pathname);
        return steps;
      });
      expect(steps).toEqual(['#details', '#/two', '#details', { page: 2 }, '/items']);
      await roundTrip(inspector);
      expect(await problems(inspector)).toEqual([]);
    });

    await test.step('a path router starts at the root, or where the view is opaque is named and does not crash', async () => {
      const [before, after, state] = await inspector.inView(() => [
        location.pathname,
        (history.pushState({ id: 7 }, '', '/items/7'), location.pathname),
        history.state,
      ]);
      expect(state).toEqual({ id: 7 });
      if (isolation === 'own-origin') expect([before, after]).toEqual(['/', '/items/7']);
      else await finding(inspector, 'api-withheld', 'path routing');
    });
  });

  test('a BOM, the doctype, root attributes and line numbers are unaffected @firefox', async ({ mount }) => {
    const lines = ['\uFEFF<!doctype html>', '<html lang="nb" class="app"><script>', '', "throw new Error('Here')"];
    const inspector = await mount({ app: appWith(`${lines.join('\r\n')}</script>${rawView({ body: 'blå 😀' })}`) });
    await finding(inspector, 'uncaught-error', 'line 4');
    const seen = await inspector.inView(() => {
      const { lang, className } = document.documentElement;
      return [document.compatMode, lang, className, document.body.innerText, document.scripts.length, window.name];
    });
    expect(seen).toEqual(['CSS1Compat', 'nb', 'app', 'blå 😀', 2, '']);
  });
});

test('window.parent and the console behave as the real ones do', async ({ render }) => {
  const inspector = await render(appWith(rawView(), { tools: [plainTool('save')] }), {
    oncalltool: () => textResult(''),
  });

  await test.step('a reactive library can inspect window.parent, and sees a window', async () => {
    const seen = await inspector.inView(() => [parent.__v_isRef, String(parent), parent instanceof Window]);
    expect(seen).toEqual([undefined, '[object Window]', true]);
  });

  await test.step('logging huge, cyclic or unreadable values harms nothing', async () => {
    const left = await inspector.inView(() => {
      const cyclic = { rows: Array(1e6).fill('row') };
      cyclic.self = cyclic;
      const generator = [1, 2].values();
      const unreadable = Object.defineProperty({}, 'value', { enumerable: true, get: () => top.document });
      console.log(cyclic, generator, unreadable, top, Symbol('s'), 1n, Object.create(null), document.body);
      console.warn('%c[MCP Apps] %s', 'color: red', 'x'.repeat(1e6));
      return [...generator];
    });
    expect(left).toEqual([1, 2]);
    await roundTrip(inspector);
    expect(await inspector.codes()).not.toContain('uncaught-error');
  });

  await test.step('a request that real hosts could not clone throws here too, and is named', async () => {
    const outcome = await inspector.inView(() =>
      window.request('tools/call', { name: 'save', arguments: new Proxy({}, {}) }).catch((error) => error.name),
    );
    expect(outcome).toBe('DataCloneError');
    await finding(inspector, 'message-malformed', 'could not be cloned');
    expect(inspector.calls).toEqual([]);
  });

  await test.step("a target origin must be the parent's", async () => {
    const answered = await inspector.inView(async () => {
      const next = () => new Promise((resolve) => addEventListener('message', resolve, { once: true }));
      const ping = (id, target) => parent.postMessage({ jsonrpc: '2.0', id, method: 'ping' }, target);
      ping('any', { targetOrigin: '*' });
      const { origin } = await next();
      ping('wrong', 'https://host.example');
      ping('right', origin);
      return (await next()).data.id;
    });
    expect(answered).toBe('right');
    await finding(inspector, 'message-misdirected', 'https://host.example');
  });
});

test('watched built-ins behave as before', async ({ render }) => {
  const script = () => {
    const local = 'in scope';
    class Address extends URL {}
    window.facts = [
      (() => {}).constructor === Function && Object instanceof Function,
      new Address('https://a.example/') instanceof Address,
      new Function('a', 'return a + 1')(1),
      eval('local') === local,
      navigator.userAgent.includes('Mozilla'),
      String(String.prototype.includes).includes('[native code]'),
    ];
  };
  const inspector = await render(appWith(rawView({ script })), { isolation: 'own-origin', ...underHost('claude') });
  expect(await inspector.inView(() => window.facts)).toEqual([true, true, 2, true, true, true]);
});

test('listing the built-ins, or being driven by a test, is not a use of eval @firefox', async ({ render }) => {
  const script = 'window.intrinsics = { decodeURI, encodeURI, eval, Function }';
  const inspector = await render(appWith(rawView({ script })), underHost('claude'));
  await roundTrip(inspector);
  await roundTrip(inspector);
  expect(await inspector.codes()).not.toContain('not-portable');
});
