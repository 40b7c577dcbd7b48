// The page that a headless session drives: one new element for each render.

import type { App, Report } from '../../inspector/js/types.js';
import { Bridge, type Inspector } from './bridge.js';

interface Job {
  number: number;
  probe: boolean;
  app: App;
  attributes: Record<string, string | null>;
}

interface Render {
  inspector: Inspector;
  settled: Promise<unknown>;
  /** Set once it has settled. */
  report?: Report;
  openRequests: number;
}

const bridge = new Bridge();
const sandboxUrl = document.body.dataset.sandboxUrl ?? '';
let current: Render;

/** Resolves once the element has loaded. */
async function show({ number, probe, app, attributes }: Job) {
  const inspector = document.createElement('mcp-inspector') as HTMLElement as Inspector;
  const own = {
    // An origin for each render, so that none finds what another left in storage.
    'sandbox-url': sandboxUrl.replace('{id}', `{id}.r${number}`),
    chrome: 'conversation',
    passthrough: 'true',
    unattended: 'true',
  };
  for (const [name, value] of Object.entries({ ...attributes, ...own })) {
    if (value !== null) inspector.setAttribute(name, value);
  }
  const render: Render = { inspector, settled: Promise.resolve(), openRequests: 0 };
  const counted = async <Result>(request: Result | Promise<Result>) => {
    render.openRequests++;
    return Promise.resolve(request).finally(() => render.openRequests--);
  };
  inspector.oncalltool = (params, context) => counted(bridge.callTool(params, context));
  inspector.onrequest = (request, context) => counted(bridge.relay(request, context));
  inspector.app = app;
  const loaded = nextStateChange(inspector);
  document.body.replaceChildren(inspector);
  render.settled = (probe ? inspector.probe({}) : inspector.settled()).then((report) => (render.report = report));
  current = render;
  await Promise.race([loaded, render.settled]);
}

/** Where the render is, as soon as it has settled or left `stage`, or else after `milliseconds`. */
async function progress({ stage, milliseconds }: { stage: string; milliseconds: number }) {
  const { inspector, settled } = current;
  if (inspector.report().stage === stage) {
    const late = new Promise((resolve) => setTimeout(resolve, milliseconds));
    await Promise.race([settled, nextStateChange(inspector), late]);
  }
  const report = current.report ?? inspector.report();
  return {
    status: report.status,
    stage: report.stage,
    findings: report.findings,
    isSettled: report === current.report,
    isAsking: current.openRequests > 0,
  };
}

const nextStateChange = (inspector: Inspector) =>
  new Promise((resolve) => inspector.addEventListener('statechange', resolve, { once: true }));

/** How much taller the conversation is than its box, so that a screenshot can show all of it. */
function overflow() {
  const conversation = current.inspector.shadowRoot?.querySelector('[role=log]');
  const { scrollHeight = 0, clientHeight = 0 } = conversation ?? {};
  return scrollHeight - clientHeight;
}

Object.assign(window, { show, progress, overflow });
