// A browser context that tests take turns in. Starting its processes costs more than most tests do, so one idle page
// keeps them alive.

import { setTimeout as sleep } from 'node:timers/promises';
import { startServer } from './servers.js';

const ANSWER_MS = 5000;

/** A frame on each site that tests use: the page's, the sandbox's, and that of a srcdoc sandbox. */
const keeperPage = (port) => `<!doctype html>
<iframe src="http://keeper.sandbox.localhost:${port}/blank.html"></iframe>
<iframe sandbox="allow-scripts" srcdoc="<p>"></iframe>`;

export class WarmContext {
  #browser;
  #options;
  #context;
  #keeper;

  /**
   * @param {import('@playwright/test').Browser} browser
   * @param {import('@playwright/test').BrowserContextOptions} options
   */
  constructor(browser, options) {
    this.#browser = browser;
    this.#options = options;
  }

  /** @returns {Promise<import('@playwright/test').BrowserContext>} */
  async borrow() {
    if (this.#context) return this.#context;
    this.#context = await this.#browser.newContext(this.#options);
    // Firefox keeps its processes by a preference.
    if (this.#browser.browserType().name() === 'chromium') {
      const server = await startServer({ '/blank.html': '<!doctype html>' }, 'localhost');
      server.routes['/index.html'] = keeperPage(server.port);
      this.#keeper = await this.#context.newPage();
      await this.#keeper.goto(server.origin);
      await server.close();
    }
    return this.#context;
  }

  /** Storage needs no clearing, since each test has its own ports. A process that has hung is not handed on. */
  async giveBack() {
    const context = this.#context;
    await Promise.all(context.pages().flatMap((page) => (page === this.#keeper ? [] : page.close())));
    await Promise.all([context.clearCookies(), context.clearPermissions()]);
    const answers = Promise.all((this.#keeper?.frames() ?? []).map((frame) => frame.evaluate('0')));
    if (!(await Promise.race([answers.catch(() => false), sleep(ANSWER_MS, false, { ref: false })])))
      await this.close();
  }

  async close() {
    await this.#context?.close();
    this.#context = this.#keeper = undefined;
  }
}
