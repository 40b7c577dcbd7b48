// Playwright fixtures that render an MCP App under a host. This runs in Node; docs/testing.md is the manual.

import { test as base } from '@playwright/test';
import { adaptClient } from './client.js';
import { appFrom, withSimulation } from './testing/app.js';
import { CallbackRelay } from './testing/callbacks.js';
import { SETTING_OPTIONS, checkChoice, checkOptions, checkReport } from './testing/options.js';
import { RenderedApp, assign, type Settings } from './testing/rendered-app.js';
import { startSite, type Site } from './testing/site.js';
import type { App, CallToolCallback, JsonObject, McpClient, RequestCallback, Simulation } from './types.js';

export { expect } from '@playwright/test';
export type { RenderedApp, ScreenshotOptions, Settings } from './testing/rendered-app.js';

const RENDER_OPTIONS = [...SETTING_OPTIONS, 'app', 'client', 'oncalltool', 'onrequest', 'arguments', 'isolation'];

export interface RenderOptions extends Omit<Settings, 'simulation'> {
  /** An `app`, or the path of one that `mcp-apps snapshot` wrote. */
  app?: App | string | URL;
  /** A connected SDK client. It lists the tools and answers live calls; `app` can add simulations and resources. */
  client?: McpClient;
  /** Answers live calls in place of `client`. */
  oncalltool?: CallToolCallback;
  onrequest?: RequestCallback;
  /** The name of one of the app's simulations, or a simulation, such as a simulation file's contents. */
  simulation?: string | (Partial<Simulation> & { tool?: string });
  /** Calls the live tool with these. A `tool` that has no recorded result is called with none. */
  arguments?: JsonObject;
  isolation?: keyof Site['sandboxUrls'];
}

export interface InspectorOptions {
  /** Defaults for every `render()`, for `test.use()` or a project's `use`. */
  inspectorDefaults: RenderOptions;
}

export interface InspectorFixtures {
  /** Shows an app in `page`, in place of the last one, and resolves once it has settled or failed. */
  render: (options?: RenderOptions) => Promise<RenderedApp>;
}

type Own = InspectorOptions & InspectorFixtures;
type OwnOfWorker = { inspectorSite: Site };

// An inferred type would name `playwright`, which a project that installs only `@playwright/test` may not resolve.
export const test: ReturnType<typeof base.extend<Own, OwnOfWorker>> = base.extend<Own, OwnOfWorker>({
  inspectorDefaults: [{}, { option: true }],

  inspectorSite: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this pattern.
    async ({}, use) => {
      const site = await startSite(new URL('.', import.meta.url));
      await use(site);
      await site.close();
    },
    { scope: 'worker' },
  ],

  render: async ({ page, inspectorSite, inspectorDefaults }, use) => {
    const relay = await CallbackRelay.expose(page);
    await use(async (given) => {
      const options = { ...inspectorDefaults, ...given };
      checkOptions('render()', options, RENDER_OPTIONS);
      const {
        app,
        client,
        oncalltool,
        onrequest,
        tool,
        simulation,
        arguments: input,
        isolation = 'own-origin',
        ...settings
      } = options;
      checkChoice('an isolation mode', isolation, Object.keys(inspectorSite.sandboxUrls));
      const server = client && adaptClient(client, () => {});
      server?.release();
      const selection = withSimulation(await appFrom(app, server), tool, simulation);

      await page.goto(inspectorSite.origin);
      const rendered = new RenderedApp(page);
      await relay.attach({ oncalltool: oncalltool ?? server?.callTool, onrequest: onrequest ?? server?.request });
      const sandboxUrl = inspectorSite.sandboxUrls[isolation];
      // Fixed, so that a test does not depend on the machine that runs it.
      const start = { theme: 'light', locale: 'en-US', timeZone: 'UTC', sandboxUrl, ...settings, ...selection };
      let report = await assign(rendered.element, start);
      if (input || (report.status === 'idle' && selection.tool)) report = await rendered.run(input);
      checkReport(report);
      return rendered;
    });
    relay.cancelAll();
  },
});
