// Conformance: size and display modes.

import { expect, test, viewBox, withEachSdk } from './support.js';

const request = async (inspector, mode) => (await inspector.app('requestDisplayMode', { mode })).mode;
const modeOf = async (inspector) => (await inspector.app('getHostContext')).displayMode;
const declaring = (...availableDisplayModes) => ({ capabilities: { availableDisplayModes } });

withEachSdk(() => {
  test('the frame follows the view', async ({ render }) => {
    const inspector = await render({ view: { body: '<style>body { margin: 0 }</style><main>Chart</main>' } });

    await test.step('the height follows the content, up and down, and the width stays', async () => {
      const width = await inspector.inView(() => innerWidth);

      for (const height of [420, 90]) {
        await inspector.inView((px) => (document.querySelector('main').style.height = `${px}px`), height);
        await expect.poll(() => inspector.inView(() => [innerWidth, innerHeight])).toEqual([width, height]);
      }
    });

    await test.step('a mode request returns the mode and sends it as context, with no reload', async () => {
      for (const mode of ['fullscreen', 'pip', 'inline']) {
        expect(await request(inspector, mode)).toBe(mode);
        await expect(viewBox(inspector)).toHaveAttribute('data-mode', mode);
        await expect(inspector.element).toHaveAttribute('display-mode', mode);
        const isToldItsWidth = () => window.app.getHostContext().containerDimensions.width === innerWidth;
        await expect.poll(() => inspector.inView(isToldItsWidth)).toBe(true);
      }

      const modes = (await inspector.heard('hostcontextchanged')).flatMap(({ displayMode }) => displayMode ?? []);
      expect(modes).toEqual(['fullscreen', 'pip', 'inline']);
    });
  });
});

test('a fixed height does not follow, and is the one that the view is told', async ({ render }) => {
  const inspector = await render({ attributes: { 'display-mode': 'fullscreen' } });
  const told = async () => (await inspector.app('getHostContext')).containerDimensions.height;
  const height = await inspector.inView(() => innerHeight);

  await inspector.app('sendSizeChanged', { height: 50 });
  await inspector.settled();

  expect(height).toBeGreaterThan(400);
  expect([await inspector.inView(() => innerHeight), await told()]).toEqual([height, height]);
});

test('nobody can put a view in a mode that it does not declare', async ({ render }) => {
  const inspector = await render({ view: declaring('inline', 'fullscreen'), attributes: { 'display-mode': 'pip' } });
  expect(await modeOf(inspector)).toBe('inline');

  expect(await request(inspector, 'pip')).toBe('inline');
  await expect(inspector.element.getByRole('button', { name: 'Full screen' })).toBeVisible();
  await expect(inspector.element.getByRole('button', { name: 'Picture in picture' })).toHaveCount(0);
  await inspector.set({ displayMode: 'fullscreen' });
  await inspector.set({ displayMode: 'pip' });

  expect(await request(inspector, 'pip')).toBe('fullscreen');
  await expect(viewBox(inspector)).toHaveAttribute('data-mode', 'fullscreen');
});

test('a view that prefers pip starts there', async ({ render }) => {
  const inspector = await render({ ui: { preferredDisplayMode: 'pip' } });

  expect((await inspector.wire())[0].result.hostContext.displayMode).toBe('pip');
  await expect(viewBox(inspector)).toHaveAttribute('data-mode', 'pip');
  expect(await request(inspector, 'inline')).toBe('inline');
});
