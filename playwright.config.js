import { defineConfig } from '@playwright/test';
import { findBrowser, findHeadlessShell } from './tests/support/programs.js';

// Workers inherit these. A folder for each run lets several run at once; `mcp-apps check` reads CHROME.
process.env.TEST_OUTPUT ??= `test-results/${process.pid}`;
process.env.HEADLESS_SHELL ??= findHeadlessShell() ?? '';
process.env.CHROME = findBrowser('chromium')?.executablePath ?? '';

const firefox = findBrowser('firefox');

export default defineConfig({
  testDir: '.',
  // target/ can hold a copy of the repository, from `cargo install`.
  respectGitIgnore: true,
  testMatch: ['tests/**/*.spec.js', 'examples/**/*.spec.js'],
  testIgnore: process.env.RELEASE_CHECK ? [] : ['tests/release/**'],
  outputDir: process.env.TEST_OUTPUT,
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1280, height: 800 } },
  projects: [
    {
      name: 'chromium',
      use: {
        browserName: 'chromium',
        launchOptions: {
          executablePath: process.env.HEADLESS_SHELL || process.env.CHROME || undefined,
          args: [
            '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
            // Frames get processes of their own, as on a desktop. The headless shell has to be told.
            '--site-per-process',
            // A test's page takes over the processes that tests/support/warm-context.js keeps.
            '--process-per-site',
            // This replaces Playwright's own list, which turns off the storage partitioning that people have.
            '--disable-features=HttpsUpgrades,PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess',
          ],
        },
      },
    },
    {
      name: 'firefox',
      grep: /@firefox/,
      use: {
        browserName: 'firefox',
        // An installed Firefox is driven over WebDriver BiDi, which this channel selects.
        // Playwright 1.65 and later open every context with a command that Firefox ESR 153 lacks.
        channel: firefox?.isPlaywrights ? undefined : 'moz-firefox',
        launchOptions: {
          executablePath: firefox?.executablePath,
          firefoxUserPrefs: {
            'network.dns.disabled': true,
            // The next test takes over the last one's processes.
            'dom.ipc.processPrelaunch.enabled': false,
            'dom.ipc.processReuse.unusedGraceMs': 60_000,
            // Without it, a click never enters a frame that has its own process.
            'remote.events.async.mouse.enabled': true,
          },
        },
      },
    },
  ],
});
