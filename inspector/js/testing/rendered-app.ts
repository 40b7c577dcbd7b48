// A test's handle on what `render()` showed.

import { readFile } from 'node:fs/promises';
import type { FrameLocator, Locator, Page } from '@playwright/test';
import type { Finding, HostProfile, JsonObject, Report, SettingOptions } from '../types.js';
import { SETTING_OPTIONS, checkChoice, checkOptions, checkReport } from './options.js';

/** How many pictures to take in the hope that two in a row agree. */
const SCREENSHOT_TRIES = 20;

export interface Settings extends SettingOptions {
  hostContext?: object;
  hosts?: HostProfile[];
}

export interface ScreenshotOptions {
  /** A font file to set all text in, so that the layout does not depend on the machine's fonts. */
  font?: string | URL;
  /** Leaves the glyphs out, since each system draws them a little differently. They still take up their room. */
  hideText?: boolean;
}

interface InspectorElement extends HTMLElement {
  report(): Report;
  settled(): Promise<Report>;
  run(call: { arguments?: JsonObject | undefined }): Promise<Report>;
}

/** Sets the element's properties, and waits for it to settle. */
export function assign(element: Locator, properties: object): Promise<Report> {
  const inPage = (element: InspectorElement, text: string): Promise<Report> =>
    Object.assign(element, JSON.parse(text) as object).settled();
  return element.evaluate(inPage, JSON.stringify(properties));
}

export class RenderedApp {
  /** The `<mcp-inspector>`, whose conversation holds the text fallback. */
  readonly element: Locator;
  /** The newest view's document. */
  readonly view: FrameLocator;

  constructor(page: Page) {
    this.element = page.locator('mcp-inspector');
    this.view = this.element.locator('iframe').last().contentFrame().frameLocator('iframe');
  }

  report(): Promise<Report> {
    return this.element.evaluate((element: InspectorElement) => element.report());
  }

  /** The report, once the view has gone quiet. */
  settled(): Promise<Report> {
    return this.element.evaluate((element: InspectorElement) => element.settled());
  }

  /** The tool calls that the view has made, oldest first. */
  async calls(): Promise<Report['calls']> {
    return (await this.settled()).calls;
  }

  /** What the view last told the model. */
  async modelContext(): Promise<Report['modelContext']> {
    return (await this.settled()).modelContext;
  }

  /** The findings, or those at least as grave as `atLeast`. */
  async findings(atLeast: Finding['severity'] = 'info'): Promise<Finding[]> {
    const order = ['info', 'warning', 'error'];
    checkChoice('a severity', atLeast, order);
    return (await this.settled()).findings.filter(({ severity }) => order.indexOf(severity) >= order.indexOf(atLeast));
  }

  /** Changes the host, the theme or another setting under the running view. */
  async set(settings: Settings): Promise<Report> {
    checkOptions('set()', settings, SETTING_OPTIONS);
    const report = await assign(this.element, settings);
    // A view's own faults since render() are for the test to judge.
    checkReport({ ...report, findings: report.findings.filter(({ code }) => code !== 'callback-missing') });
    return report;
  }

  /** Calls the live tool. */
  run(input?: JsonObject): Promise<Report> {
    return this.element.evaluate((element: InspectorElement, input) => element.run({ arguments: input }), input);
  }

  /** A PNG of the view with its animations finished, taken once it has stopped changing. */
  async screenshot(options: ScreenshotOptions = {}): Promise<Buffer> {
    checkOptions('screenshot()', options, ['font', 'hideText']);
    const { font, hideText = false } = options;
    const fontData = font && (await readFile(font)).toString('base64');
    const restore = await this.view.locator(':root').evaluateHandle(pinText, { fontData, hideText });
    const page = this.element.page();
    const viewport = page.viewportSize();
    try {
      // A view that is taller than the conversation's box would be cut off.
      const hidden = await this.element
        .locator('[role=log]')
        .first()
        .evaluate((log) => log.scrollHeight - log.clientHeight);
      if (viewport) await page.setViewportSize({ ...viewport, height: viewport.height + hidden });
      const frame = this.element.locator('iframe').last();
      let previous: Buffer | undefined;
      for (let tries = 0; tries < SCREENSHOT_TRIES; tries++) {
        await this.settled();
        const picture = await frame.screenshot({ animations: 'disabled', scale: 'css' });
        if (previous?.equals(picture)) return picture;
        previous = picture;
      }
      throw new Error(`The view was still changing after ${SCREENSHOT_TRIES} screenshots.`);
    } finally {
      await restore.evaluate((undo) => undo());
      if (viewport) await page.setViewportSize(viewport);
    }
  }
}

/** Runs in the view. A font made from bytes and a constructed sheet need nothing from its CSP. */
async function pinText(_: Element, { fontData, hideText }: { fontData: string | undefined; hideText: boolean }) {
  const rules = hideText ? ['-webkit-text-fill-color: transparent', 'text-shadow: none'] : [];
  if (fontData) {
    const bytes = Uint8Array.from(atob(fontData), (character) => character.charCodeAt(0));
    document.fonts.add(await new FontFace('pinned', bytes, { weight: '1 1000' }).load());
    rules.push('font-family: pinned', 'text-rendering: geometricPrecision');
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`*, ::before, ::after { ${rules.map((rule) => `${rule} !important;`).join(' ')} }`);
  document.adoptedStyleSheets.push(sheet);
  await document.fonts.ready;
  return () => sheet.replaceSync('');
}
