// The view runtime says when a person has acted inside a view, and a script does not pass for one.
/* global notify */

import { appWith, expect, rawView, test } from '../support/index.js';
import { tapPorts } from './support.js';

const body = '<button>Go</button> <label>Tick <input type="checkbox"></label> <input aria-label="Note">';

async function open({ mount, page }, script) {
  const tap = await tapPorts(page);
  const inspector = await mount({ app: appWith(rawView({ body, script })), attributes: { chrome: 'conversation' } });
  await inspector.settled();
  /** `acted` and the app's log messages, in the order that they were sent. */
  const order = async () =>
    (await tap.items()).flatMap((item) =>
      item.report === 'acted' ? 'acted' : (/"data":"(\w+)"/.exec(item)?.[1] ?? []),
    );
  return { ...inspector, order };
}

/** Runs in the view. Its listeners come as early as an app's can, and stop the event. */
function logFirstOfAll() {
  for (const type of ['pointerdown', 'keydown', 'click']) {
    const log = (event) => {
      event.stopImmediatePropagation();
      notify('notifications/message', { level: 'info', data: type });
    };
    addEventListener(type, log, true);
  }
}

test('each press is reported once, ahead of what the app sends @firefox', async ({ mount, page }) => {
  const { view, order } = await open({ mount, page }, logFirstOfAll);
  await view.getByRole('button').click();
  await view.getByRole('button').click();
  const press = ['acted', 'pointerdown', 'click'];
  await expect.poll(order).toEqual([...press, ...press]);
});

test('typing is acting, and tabbing through is not', async ({ mount, page }) => {
  const { view, order } = await open({ mount, page }, logFirstOfAll);
  await view.getByRole('checkbox').press('Tab');
  await page.keyboard.press('a');
  await expect.poll(order).toEqual(['keydown', 'acted', 'keydown']);
});

test.describe('with touch', () => {
  test.use({ hasTouch: true });

  test('a tap is acting once the finger lifts', async ({ mount, page }) => {
    const { view, order } = await open({ mount, page }, logFirstOfAll);
    await view.getByRole('button').tap();
    await expect.poll(order).toEqual(['pointerdown', 'acted', 'click']);
  });
});

test("nothing that the app's script does is acting @firefox", async ({ mount, page }) => {
  const inspector = await open({ mount, page });
  // A test driver's script runs with a user gesture, which is the hardest case.
  await inspector.inView(async () => {
    const forged = { report: 'acted' };
    for (const element of document.querySelectorAll('button, label, input')) {
      element.focus();
      element.click();
      for (const type of ['pointerdown', 'keydown']) element.dispatchEvent(new Event(type, { bubbles: true }));
    }
    document.execCommand('insertText', false, 'typed');
    parent.postMessage(forged, '*');

    const { push } = Array.prototype;
    Array.prototype.push = function (item) {
      return item?.includes?.('ping') ? push.call(this, forged, item) : push.apply(this, arguments);
    };
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
    const tryPort = (event) => event?.target instanceof MessagePort && event.target.postMessage([forged]);
    Object.defineProperty(MessageEvent.prototype, 'data', {
      get() {
        tryPort(this);
        return get.call(this);
      },
    });
    await window.request('ping');
    tryPort(window.event);
    notify('notifications/message', { level: 'info', data: 'done' });
  });
  await expect.poll(inspector.order).toEqual(['done']);
});
