// The work that is compared with the peers. Each row takes one sample in a fresh tab, and lists its figures.
// A target is `{ ratio, of }`, `{ most }` or `{ withinNoise }`; `of` is a peer or 'best'.

import { setTimeout as sleep } from 'node:timers/promises';
import { median } from './statistics.js';

const MB = 1_000_000;
/** Long enough for a host to let go of what it keeps while in use, such as the element's schema worker. */
const IDLE_MS = 11_000;

/** Loads the library and the data, and waits for the browser to rest. */
export async function open(tab, { url }, shape = {}) {
  await tab.goto(url);
  await tab.evaluate(`bench.prepare(${JSON.stringify(shape)})`);
  await tab.quiet();
}

/** Runs a step that shows a view, lets the page finish its work, and checks what the view received. */
export async function shown(tab, step) {
  const ms = await tab.evaluate(`bench.${step}`);
  await tab.quiet();
  return { ms, longestTask: await tab.evaluate('bench.verify()') };
}

/** A view that waits for a job. The element shows the panel that `--panel` names. */
async function openIdleView(tab, contender) {
  await open(tab, contender);
  await tab.evaluate('bench.mount({ holds: true }).then(bench.showPanel)');
  await tab.quiet();
}

const callRow = (size, bytes, count, target) => ({
  figures: { ms: { label: `The view's tool call, ${size}`, target } },
  async sample(tab, contender) {
    await openIdleView(tab, contender);
    await tab.evaluate(`bench.useRows(${bytes}), bench.calls(${Math.ceil(count / 5)})`);
    await tab.quiet();
    const ms = await tab.evaluate(`bench.calls(${count})`);
    await tab.evaluate('bench.verify()');
    return { ms };
  },
});

const largeSimulation = (label) => ({
  ms: { label, target: { ratio: 0.5, of: 'best' } },
  longestTask: { label: '… its longest page task', unit: 'task', target: { most: 100 } },
});

async function wasmBytes(tab) {
  const objectGroup = 'memories';
  const { result } = await tab.send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype', objectGroup });
  const { objects } = await tab.send('Runtime.queryObjects', { prototypeObjectId: result.objectId, objectGroup });
  const functionDeclaration = 'function () { return this.reduce((sum, { buffer }) => sum + buffer.byteLength, 0) }';
  const total = await tab.send('Runtime.callFunctionOn', { objectId: objects.objectId, functionDeclaration });
  await tab.send('Runtime.releaseObjectGroup', { objectGroup });
  return total.result.value;
}

/** Finalizers run in a task after a collection, and what they let go of needs another. */
async function collectGarbage(tab) {
  for (let pass = 0; pass < 3; pass++) {
    await tab.send('HeapProfiler.collectGarbage');
    await tab.evaluate('new Promise((resolve) => setTimeout(resolve, 50))');
  }
}

/** What the page holds once its garbage is collected. */
async function held(tab) {
  await tab.quiet();
  // Chromium keeps what was logged, for a console that may open later. That is no leak of the host's.
  await tab.send('Runtime.discardConsoleEntries');
  await collectGarbage(tab);
  const { usedSize } = await tab.send('Runtime.getHeapUsage');
  const { jsEventListeners, nodes } = await tab.send('Memory.getDOMCounters');
  const { root } = await tab.send('DOM.getDocument', { depth: -1, pierce: true });
  await tab.send('DOM.disable');
  const framesIn = (node) =>
    [...(node.children ?? []), ...(node.shadowRoots ?? [])].reduce(
      (sum, child) => sum + framesIn(child),
      Number(node.nodeName === 'IFRAME'),
    );
  const [styles, wasm] = [await tab.evaluate('bench.styles()'), await wasmBytes(tab)];
  return { listeners: jsEventListeners, frames: framesIn(root), styles, nodes, heap: usedSize, wasm };
}

export const rows = {
  cold: {
    figures: { ms: { label: 'Cold page load → a tiny app has its result', target: { ratio: 0.5, of: 'sunpeak' } } },
    async sample(tab, { url }) {
      await tab.goto(`${url}?cold`);
      return shown(tab, 'coldLoad()');
    },
  },

  switch: {
    figures: {
      ms: { label: 'Switch tool → the new view has its result', target: { ratio: 0.5, of: 'best' } },
      hurried: { label: '… switching again the moment it has' },
    },
    async sample(tab, contender) {
      await open(tab, contender, { tools: 11 });
      await shown(tab, 'mount()');
      const [rested, hurried] = [[], []];
      for (let tool = 1; tool <= 5; tool++) rested.push((await shown(tab, `select(${tool})`)).ms);
      for (let tool = 6; tool <= 10; tool++) {
        hurried.push(await tab.evaluate(`bench.select(${tool}).finally(bench.verify)`));
      }
      return { ms: median(rested), hurried: median(hurried.slice(1)) };
    },
  },

  // The element loads the origins of a few likely views ahead. These jumps are to none of them.
  'switch-far': {
    figures: { ms: { label: '… to a view far down a list of 30', target: { ratio: 0.5, of: 'best' } } },
    async sample(tab, contender) {
      await open(tab, contender, { tools: 30, views: 30 });
      await shown(tab, 'mount()');
      const times = [];
      for (let tool = 5; tool < 30; tool += 5) times.push((await shown(tab, `select(${tool})`)).ms);
      return { ms: median(times) };
    },
  },

  'call-100kb': callRow('100 KB of rows', 100_000, 40, { ratio: 0.33, of: 'best' }),
  'call-5mb': callRow('5 MB of rows', 5 * MB, 4, { ratio: 0.33, of: 'best' }),
  'call-100b': callRow('100 B', 100, 500, { withinNoise: true, of: 'best' }),

  burst: {
    figures: {
      ms: { label: '4,000 log and resize messages, until a ping is answered', target: { ratio: 0.5, of: 'best' } },
    },
    async sample(tab, contender) {
      await openIdleView(tab, contender);
      const ms = await tab.evaluate('bench.burst(4000, 333)');
      await tab.evaluate('bench.verifyLogs(2000).then(bench.verify)');
      return { ms };
    },
  },

  simulation: {
    figures: largeSimulation('Open a 5 MB simulation'),
    async sample(tab, contender) {
      await open(tab, contender, { bytes: [100, 5 * MB] });
      await shown(tab, 'mount()');
      return shown(tab, 'select(1)');
    },
  },

  // A host could make the row above cheap by doing the work when it is given the app.
  'simulation-mount': {
    figures: largeSimulation('Mount with a 5 MB simulation open'),
    async sample(tab, contender) {
      await open(tab, contender, { bytes: [5 * MB] });
      return shown(tab, 'mount()');
    },
  },

  tools: {
    figures: { ms: { label: 'Mount with 500 tools', target: { ratio: 0.5, of: 'sunpeak' } } },
    async sample(tab, contender) {
      await open(tab, contender, { tools: 500 });
      return shown(tab, 'mount()');
    },
  },

  download: {
    rounds: 1,
    figures: {
      bytes: { label: 'Download to show one app, brotli', unit: 'bytes', target: { most: 180_000 } },
      beforeWasm: { label: '… before the wasm is asked for', unit: 'bytes', target: { most: 8000 } },
    },
    async sample(tab, { url, fetched }) {
      fetched.length = 0;
      await tab.goto(`${url}?cold`);
      await shown(tab, 'coldLoad()');
      const bytes = fetched.reduce((sum, file) => sum + file.bytes, 0);
      return { bytes, beforeWasm: await tab.evaluate('bench.beforeWasm()'), files: [...fetched] };
    },
  },

  mounts: {
    rounds: 1,
    figures: {
      listeners: { label: '100 mounts and unmounts: listeners left', unit: 'count', target: { most: 0 } },
      frames: { label: '… frames left', unit: 'count', target: { most: 0 } },
      styles: { label: '… styles left', unit: 'count', target: { most: 0 } },
      nodes: { label: '… DOM nodes left', unit: 'count', target: { most: 0 } },
      // The heap holds compiled code too, so it is never quite still.
      heap: { label: '… JS heap growth', unit: 'bytes', target: { most: 0.3 * MB } },
      wasm: { label: '… wasm memory growth', unit: 'bytes', target: { most: 0 } },
    },
    async sample(tab, contender) {
      await open(tab, contender);
      const unused = await held(tab);
      // What is made once, on first use, is not a leak.
      await tab.evaluate('bench.remount(10)');
      await sleep(IDLE_MS);
      const before = { ...(await held(tab)), frames: unused.frames, styles: unused.styles };
      // Wasm memory never shrinks, so garbage that was merely waiting would look like a leak.
      for (let batch = 0; batch < 10; batch++) {
        await tab.evaluate('bench.remount(10)');
        await collectGarbage(tab);
      }
      await sleep(IDLE_MS);
      const after = await held(tab);
      return Object.fromEntries(Object.keys(after).map((name) => [name, after[name] - before[name]]));
    },
  },
};
