// The steps of each interaction. A task yields its times by name, and the browser rests at every yield.

import { digest, markInTrace, now } from '../measures.js';
import { resultOf, rowsOf, toolName } from './app.js';
import { drive, traceCount } from './controls.js';
import { until } from './waiting.js';

const { bench } = window;
const KB = 1000;

/** Mounts an app, after `change` has had its way with it. */
async function start(shape, change, options) {
  await bench.prepare(shape);
  change?.(bench.app());
  await bench.mount(options);
  bench.verify();
  const element = document.querySelector('mcp-inspector');
  const ui = drive(element);
  // The panels are filled a frame after the first view has its input.
  await until(() => ui.control('Tool'));
  return { element, ui };
}

/** From an action until its effect is in the DOM and laid out. */
async function time(action, isDone) {
  const begun = now();
  action();
  await until(isDone);
  document.body.getBoundingClientRect();
  return markInTrace(begun, now());
}

/** From an action until `views` views have reported that they received `data`. */
async function timeViews(action, data, views = 1) {
  const begun = now();
  action();
  const reports = [];
  while (reports.length < views) reports.push(await bench.nextReport());
  if (reports.some((report) => report.digest !== digest(data))) throw new Error('A view got the wrong result.');
  return markInTrace(begun, Math.max(...reports.map((report) => report.at)));
}

/** From a click until the browser is handed the file, whose text must pass `isRight`. */
async function timeSaving(button, isRight) {
  const { createObjectURL } = URL;
  let file;
  URL.createObjectURL = (blob) => createObjectURL((file = blob));
  const elapsed = await time(
    () => button.click(),
    () => file,
  );
  URL.createObjectURL = createObjectURL;
  if (!isRight(await file.text())) throw new Error('The saved file is wrong.');
  return elapsed;
}

const insert = (text) => document.execCommand('insertText', false, text);
const click = (button) => () => button.click();
const dataOf = (index) => bench.app().tools[index].simulations[0].toolResult.structuredContent;

function putCaretAfter(control, text) {
  const place = control.value.indexOf(text) + text.length;
  control.focus();
  control.setSelectionRange(place, place);
}

async function* form(scale) {
  const kinds = [{ type: 'string' }, { type: 'integer' }, { type: 'boolean' }, { enum: ['a', 'b', 'c'] }];
  const field = (_, index) => [`field_${index}`, { ...kinds[index % 4], description: `Field number ${index}.` }];
  const { element, ui } = await start({}, ({ tools: [, entry] }) => {
    entry.tool.inputSchema.properties = Object.fromEntries(Array.from({ length: 12 * scale }, field));
    entry.simulations = [];
  });
  yield;
  const select = () => (element.tool = toolName(1));
  yield { open: await time(select, () => ui.control('field_0')) };
  yield ui.control('field_0').focus();
  const hasFollowed = () => ui.control('Input JSON').value.includes('"field_0": "x"');
  yield { type: await time(() => insert('x'), hasFollowed) };
}

async function* editors(scale) {
  const { ui } = await start({ bytes: [100 * KB * scale] }, ({ tools: [entry] }) => {
    entry.simulations[0].toolInput.rows = rowsOf(10 * KB * scale);
  });
  yield;
  const input = ui.control('Input JSON');
  yield putCaretAfter(input, '"tool": "');
  const hasFollowed = () => ui.control('tool').value.startsWith('x');
  yield { type: await time(() => insert('x'), hasFollowed) };
  const isInvalid = () => input.ariaInvalid === 'true';
  yield { mistake: await time(() => insert('"'), isInvalid) };
  yield void document.execCommand('delete');

  // A large result takes a second click.
  const isOpen = () => ui.control('Result JSON') ?? ui.all('button').find(isLargeOffer)?.click();
  const isLargeOffer = (button) => button.textContent.endsWith('of JSON');
  yield { open: await time(click(ui.button('Edit the result')), isOpen) };
  const result = ui.control('Result JSON');
  yield putCaretAfter(result, '"name": "');
  const isValid = () => result.ariaInvalid === 'false';
  yield { typeResult: await time(() => insert('x'), isValid) };
  const edited = { ...dataOf(0), name: `x${toolName(0)}` };
  yield { show: await timeViews(click(ui.button('Show this result')), edited) };
}

async function* pickers(scale) {
  const last = 50 * scale - 1;
  const { ui } = await start({ tools: last + 1 }, ({ tools }) => {
    const [first] = tools[last].simulations;
    tools[last].simulations = Array.from({ length: 20 * scale }, (_, index) => ({ ...first, name: `case ${index}` }));
  });
  const options = () => ui.all('.picker [role=option]');
  const tools = ui.control('Tool');
  yield tools.focus();
  yield { open: await time(click(tools), () => options().length >= 50) };
  const search = () => ui.type(tools, toolName(last));
  yield { search: await time(search, () => options().length === 1) };
  const pick = () => tools.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, composed: true }));
  yield { pick: await timeViews(pick, dataOf(last)) };
  yield { simulations: await time(click(ui.control('Simulation')), () => options().length >= 20) };
}

async function* trace(scale) {
  const { element, ui } = await start({}, undefined, { holds: true });
  bench.useRows(100 * KB * scale);
  await bench.calls(1);
  await bench.burst(1000 * scale, 333);
  yield bench.release();
  const rows = () => ui.all('.trace [role=option]');
  yield { open: await time(click(ui.tab('Trace')), () => rows().length) };

  const [list] = ui.all('.trace [role=listbox]');
  const [{ id: firstDrawn }] = rows();
  const scroll = () => {
    list.scrollTop = list.scrollHeight / 2;
    // The browser's own event waits for the next frame, which is no cost of the element's.
    list.dispatchEvent(new Event('scroll'));
  };
  yield { scroll: await time(scroll, () => rows()[0].id !== firstDrawn) };

  // Only the large call holds this, once on its way from the page and once on its way to the view.
  const search = () => ui.type(ui.control('Search the trace'), '"id":1000,"customer"');
  yield { search: await time(search, () => traceCount(element).matches === 2) };
  yield { select: await time(click(rows().at(-1)), () => ui.all('.trace .detail .tree').length) };
  const hasEveryEntry = (text) => text.trimEnd().split('\n').length === traceCount(element).total + 1;
  yield { export: await timeSaving(ui.button('Export as JSON Lines'), hasEveryEntry) };
}

async function* model(scale) {
  const { ui } = await start({ tools: 50 * scale, bytes: [100 * KB * scale] });
  yield;
  const parts = () => ui.all('[role=tabpanel] button[aria-expanded]');
  yield { open: await time(click(ui.tab('Model')), () => parts().length) };
  const result = parts().find((part) => /structuredContent|result/i.test(part.textContent));
  yield { expand: await time(click(result), () => result.parentNode.querySelector('.tree')) };
  yield ui.type(ui.control('Message'), 'Which region sold most?');
  yield { send: await time(click(ui.button('Send')), () => ui.all('[part~=model-request]').length) };
}

async function* compare(scale) {
  const { element, ui } = await start({ bytes: [100 * KB * scale] });
  yield;
  yield { open: await timeViews(() => (element.compare = 'chatgpt vscode goose'), dataOf(0), 3) };
  const darken = () => (element.theme = 'dark');
  yield { theme: await time(darken, () => ui.all('[part~=root][data-theme=dark]').length) };
}

async function* save(scale) {
  const { ui } = await start({ bytes: [100 * KB * scale] }, undefined, { holds: true });
  bench.useRows(10 * KB);
  await bench.calls(10 * scale);
  yield bench.release();
  const isRight = (text) => {
    const { toolResult, serverTools } = JSON.parse(text);
    return digest(toolResult.structuredContent) === digest(dataOf(0)) && serverTools.rows.length === 10 * scale;
  };
  yield { save: await timeSaving(ui.button('Save as a simulation'), isRight) };
}

async function* conversation(scale) {
  const { element } = await start();
  const { oncalltool } = element;
  const data = dataOf(0);
  element.oncalltool = (params, context) => (context.source === 'user' ? resultOf(data) : oncalltool(params));
  const run = () => timeViews(() => element.run(), data);
  for (let turn = 0; turn < 10 * scale; turn++) await run();
  yield;
  yield { run: await run() };
}

export const tasks = { form, editors, pickers, trace, model, compare, save, conversation };
