// Sales Explorer's conversation with its host: the result in, drill-down calls and model context out.

import type { CallToolResult } from '@modelcontextprotocol/client';
import { App, applyDocumentTheme, applyHostFonts, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';
import { describe, title, type Sales } from './sales.js';
import { chart, failure, loading } from './screens.js';

const app = new App(
  { name: 'Sales Explorer', version: '0.1.0' },
  { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
);
const main = document.querySelector('main') as HTMLElement;

/** The region last asked for, by the host or by a click. */
let region: string | undefined;
let screen = () => loading(region, open);
let call: AbortController | undefined;

function show(next = screen) {
  screen = next;
  const hadFocus = main.contains(document.activeElement);
  main.ariaBusy = null;
  main.replaceChildren(...screen());
  if (hadFocus) main.querySelector('h1')?.focus({ preventScroll: true });
}

function tellModel(text: string, structuredContent?: Record<string, unknown>) {
  const accepted = app.getHostCapabilities()?.updateModelContext;
  if (!accepted) return;
  const data = accepted.structuredContent && { structuredContent };
  app.updateModelContext({ content: [{ type: 'text', text }], ...data }).catch(console.warn);
}

function showFailure(message: string) {
  show(() => failure(region, open, message));
  tellModel(`The user sees an error in place of the chart "${title(region)}": ${message}`);
}

function showResult(result: CallToolResult) {
  const sales = result.structuredContent as Sales | undefined;
  if (result.isError) {
    showFailure(result.content.find((block) => block.type === 'text')?.text ?? 'The tool failed.');
  } else if (!Array.isArray(sales?.rows) || !sales.total || !sales.currency) {
    showFailure('The result has no figures to draw.');
  } else {
    show(() => chart(sales, open, app.getHostContext()?.locale));
    tellModel(describe(sales), { ...sales });
  }
}

async function open(wanted?: string) {
  region = wanted;
  call?.abort();
  const { signal } = (call = new AbortController());
  // The old chart stays, dimmed, so the conversation does not jump while the call runs.
  main.ariaBusy = 'true';
  try {
    showResult(await app.callServerTool({ name: 'get_sales', arguments: region ? { region } : {} }, { signal }));
  } catch (error) {
    if (!signal.aborted) showFailure(error instanceof Error ? error.message : String(error));
  }
}

function matchHost() {
  const { theme, styles, safeAreaInsets } = app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (styles?.css?.fonts) applyHostFonts(styles.css.fonts);
  const { top = 0, right = 0, bottom = 0, left = 0 } = safeAreaInsets ?? {};
  document.body.style.padding = `${top}px ${right}px ${bottom}px ${left}px`;
}

app.addEventListener('toolinput', (input) => {
  region = typeof input.arguments?.region === 'string' ? input.arguments.region : undefined;
  show(() => loading(region, open));
});
app.addEventListener('toolresult', showResult);
app.addEventListener('toolcancelled', ({ reason }) => showFailure(`There is no result${reason ? `: ${reason}` : '.'}`));
app.addEventListener('hostcontextchanged', (changed) => {
  matchHost();
  if (changed.locale) show();
});
app.onteardown = () => {
  call?.abort();
  return {};
};

show();
app.connect().then(matchHost, (error: Error) => showFailure(error.message));
