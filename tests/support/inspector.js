// Puts the element on a page, and drives one from a test.

const eventNames = ['statechange', 'finding', 'appmessage', 'modelcontext', 'openlink', 'download'];
let exposedCount = 0;

/** The frame of the element's only view, if it has rendered and no frame could be mistaken for it. */
async function renderedFrame(handle) {
  const proxy = await handle.evaluateHandle((node) => {
    const frames = node.shadowRoot.querySelectorAll('iframe');
    return frames.length === 1 && node.report().status === 'rendered' ? frames[0] : null;
  });
  const frames = (await proxy.asElement()?.contentFrame())?.childFrames();
  return frames?.length === 1 ? frames[0] : undefined;
}

/**
 * Drives the `<mcp-inspector>` that the locator `element` finds. A `handle` on it saves using locators, each of which
 * loads Playwright's large script into every frame on its way.
 */
export function drive(element, handle) {
  const view = element.frameLocator('iframe').frameLocator('iframe');
  const target = handle ?? element;
  const call = (method, ...args) => target.evaluate((node, [method, args]) => node[method](...args), [method, args]);
  const report = () => call('report');
  return {
    element,
    view,
    call,
    report,
    settled: () => call('settled'),
    run: (options) => call('run', options),
    codes: async () => (await report()).findings.map((finding) => finding.code),
    set: (properties) => target.evaluate((node, properties) => void Object.assign(node, properties), properties),
    /** Runs `action(argument)` inside the view. */
    inView: async (action, argument) => {
      const frame = handle && (await renderedFrame(handle));
      if (frame) return frame.evaluate(new Function('argument', `return (${action})(argument)`), argument);
      return view.locator(':root').evaluate(new Function('_', 'argument', `return (${action})(argument)`), argument);
    },
  };
}

/** Adds an element to a page that has loaded the package. Callbacks run in Node, so they can close over the test. */
export async function addInspector(page, { app, attributes, properties, style = 'height: 100vh', ...callbacks }) {
  const calls = [];
  const requests = [];
  const chats = [];
  const recorders = {
    oncalltool: (params, { source }) => calls.push({ ...params, source }),
    onrequest: (request) => requests.push(request),
    onchat: (request) => chats.push(request),
  };
  const exposed = {};
  for (const [name, callback] of Object.entries(callbacks)) {
    if (!recorders[name]) throw new Error(`mount() has no option ${name}`);
    if (!callback) continue;
    exposed[name] = `testCallback${++exposedCount}`;
    await page.exposeFunction(exposed[name], (params, context) => {
      recorders[name](params, context);
      return callback(params, context);
    });
  }

  // JSON text crosses to the page far faster than Playwright's own serialisation of a large app.
  const settings = JSON.stringify({ attributes, properties: { app, ...properties }, style, exposed, eventNames });
  const handle = await page.evaluateHandle((settings) => {
    const { attributes = {}, properties, style, exposed, eventNames } = JSON.parse(settings);
    const node = document.createElement('mcp-inspector');
    node.style.cssText = style;
    node.recordedEvents = [];
    for (const type of eventNames)
      node.addEventListener(type, ({ detail }) => node.recordedEvents.push({ type, detail }));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    for (const [name, global] of Object.entries(exposed)) {
      node[name] = (params, { source }) => window[global](params, { source });
    }
    document.body.append(Object.assign(node, properties));
    return node;
  }, settings);

  const index = await page.evaluate(() => document.querySelectorAll('mcp-inspector').length - 1);
  const element = page.locator('mcp-inspector').nth(index);
  const events = async (type) =>
    (await handle.evaluate((node) => node.recordedEvents))
      .filter((event) => event.type === type)
      .map((event) => event.detail);
  return { ...drive(element, handle), calls, requests, chats, events };
}
