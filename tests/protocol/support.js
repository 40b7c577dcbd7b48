// What the protocol tests share: views on the official SDK, under the `spec` profile unless a test says otherwise.

import { appWith, test as base, drive, expect, sdkView } from '../support/index.js';

export * from '../support/index.js';

const recordWire = `window.wire = []; addEventListener('message', ({ data }) => wire.push(data));`;

/** An SDK view that also keeps, in `wire`, every message as it arrived, before the SDK has parsed it. */
export const wiredView = ({ script = () => {}, ...view } = {}) =>
  sdkView({ ...view, script: `${recordWire}(${script})()` });

/** Adds ways to act as the app. */
function asApp(inView) {
  const wire = () => inView(() => window.wire);
  return {
    inView,
    wire,
    /** Calls a method of the SDK's `App`. A rejection comes back as `{ error: { code, message } }`. */
    app: (method, ...args) =>
      inView(
        ([method, args]) =>
          Promise.resolve()
            .then(() => window.app[method](...args))
            .catch(({ code, message }) => ({ error: { code, message } })),
        [method, args],
      ),
    /** The params that the app's handler for one event has been given. */
    heard: (event) => inView((name) => window.received.filter((e) => e.event === name).map((e) => e.params), event),
    /** The app's events so far, less changes of context. */
    lifecycle: () => inView(() => window.received.map((e) => e.event).filter((name) => name.startsWith('tool'))),
  };
}

/** The view at a place in the conversation, where there are several. */
export function viewAt({ element }, index) {
  return asApp(drive(element.locator('[part~=view]').nth(index)).inView);
}

export const test = base.extend({
  sdkVersion: [2, { option: true }],

  /** Mounts `appWith(html, options)`. `view` holds the options of the SDK view that is used when there is no `html`. */
  open: ({ mount, sdkVersion }, use) =>
    use(async ({ html, view, tool, resource, ui, simulation, tools, attributes, ...options } = {}) => {
      const page = html ?? wiredView({ version: sdkVersion, ...view });
      const app = appWith(page, { tool, resource, ui, simulation, tools });
      const inspector = await mount({ app, attributes: { host: 'spec', ...attributes }, ...options });
      return { ...inspector, ...asApp(inspector.inView), given: app };
    }),

  /** The same, once the view has rendered. */
  render: ({ open }, use) =>
    use(async (options) => {
      const inspector = await open(options);
      const report = await inspector.settled();
      expect(report.status, JSON.stringify(report.findings)).toBe('rendered');
      return inspector;
    }),
});

/** Declares the tests in `body` once for each major version of the SDK. */
export function withEachSdk(body) {
  for (const sdkVersion of [2, 1]) {
    test.describe(`SDK ${sdkVersion}`, () => {
      test.use({ sdkVersion });
      body(sdkVersion);
    });
  }
}

export const text = (words) => [{ type: 'text', text: words }];

export const visibleTo = (...visibility) => ({ _meta: { ui: { visibility } } });

export const prompt = ({ element }) => element.getByRole('alertdialog');

export const press = ({ element }, name) => element.getByRole('button', { name, exact: true }).click();

export const viewBox = ({ element }) => element.locator('[part~=view]');

/** Gives the element an `oncalltool` that answers when the test says. Each call's context is in `window.pending`. */
export const holdCalls = ({ element }) =>
  element.evaluate((node) => {
    window.pending = [];
    node.oncalltool = (params, context) =>
      new Promise((resolve, reject) => window.pending.push({ params, ...context, resolve, reject }));
  });

/** Starts a live call and does not wait for it. */
export const startRun = ({ element }, options) => element.evaluate((node, given) => void node.run(given), options);

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  const bytes = Buffer.concat(await (await download.createReadStream()).toArray());
  return { name: download.suggestedFilename(), bytes };
}

export async function exportedTrace(page, inspector) {
  await inspector.element.getByRole('tab', { name: 'Trace' }).click();
  const { bytes } = await downloaded(page, () => inspector.element.getByRole('button', { name: /Export/ }).click());
  return String(bytes).trim().split('\n').slice(1).map(JSON.parse);
}
