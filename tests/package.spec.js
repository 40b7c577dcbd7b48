// The packed package, installed outside the checkout, running the documentation's snippets.

import { createRequire } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { drillDown } from './support/demo.js';
import { expect, readFolder } from './support/index.js';
import { root } from './support/programs.js';
import { createProject, htmlFor, reactEntry, test as base } from './support/project.js';

const test = base.extend({
  installed: [
    async ({}, use) => {
      const project = createProject();
      const tarball = await project.installTarball();
      project.link('@modelcontextprotocol', '@playwright', '@types', 'react', 'react-dom');
      await use({ ...project, tarball });
      project.remove();
    },
    { scope: 'worker' },
  ],
  project: async ({ installed, sandbox }, use) => {
    installed.writeSnippets(sandbox.urls['own-origin']);
    await use(installed);
  },
  /** Bundles `code` with esbuild and serves it. */
  bundle: ({ project, serve }, use) =>
    use(async (code, options) => {
      project.write({ 'entry.js': code });
      const settings = { entryPoints: ['entry.js'], bundle: true, format: 'esm', jsx: 'automatic', outdir: 'out' };
      await esbuild.build({ ...settings, absWorkingDir: project.folder, ...options });
      const files = readFolder(path.join(project.folder, 'out'));
      return (await serve({ ...files, '/index.html': htmlFor('entry.js') }, 'localhost')).origin;
    }),
});
test.describe.configure({ mode: 'default' });

const tool = (name) => path.join(root, 'node_modules/.bin', name);

test('publint and attw find nothing', async ({ project }) => {
  expect((await project.run(tool('publint'), ['run', '--strict', project.tarball])).stdout).toContain('All good');
  const { stdout } = await project.run(tool('attw'), [project.tarball, '--format', 'json'], { cwd: root });
  // The package is ES modules only, as it means to be.
  expect(Object.keys(JSON.parse(stdout).problems)).toEqual(['CJSResolvesToESM']);
});

for (const [resolution, module] of [
  ['bundler', 'preserve'],
  ['nodenext', 'nodenext'],
]) {
  test(`a strict embedder compiles with the SDKs' own types under ${resolution}`, async ({ project }) => {
    // Imported here, or listing the tests would wait for it.
    const { default: ts } = await import('typescript');
    const compilerOptions = {
      module,
      jsx: 'react-jsx',
      types: ['node'],
      strict: true,
      exactOptionalPropertyTypes: true,
      noEmit: true,
    };
    project.write({ 'embedder.tsx': readFolder(path.join(root, 'tests/types'))['/embedder.tsx'] });
    const config = { compilerOptions, files: ['typed.ts', 'embedder.tsx'] };
    const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, project.folder);
    const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => project.folder };
    const program = ts.createProgram(fileNames, options, host);
    // Our declarations are checked too. Those of other packages are theirs to mend, and would take most of the time.
    const own = program.getSourceFiles().filter(({ fileName }) => path.resolve(fileName).startsWith(project.folder));
    const errors = own.flatMap((file) => ts.getPreEmitDiagnostics(program, file));
    expect(ts.formatDiagnostics(errors, host)).toBe('');
    expect(own.map(({ fileName }) => fileName).join()).toContain('node_modules/mcp-inspector-element/dist/react.d.ts');
  });
}

test('on a server, importing does nothing and the component renders an empty tag', async ({ project }) => {
  const script = `
    import { createElement } from 'react';
    import { renderToString } from 'react-dom/server';
    const before = Reflect.ownKeys(globalThis).length;
    await import('mcp-inspector-element');
    await import('mcp-inspector-element/cdn');
    const { McpInspector } = await import('mcp-inspector-element/react');
    const added = Reflect.ownKeys(globalThis).length - before;
    console.log(String(added), renderToString(createElement(McpInspector, { app: { tools: [] }, onCallTool() {} })));`;
  const output = await project.run('node', ['--input-type=module', '--eval', script]);
  expect(output).toEqual({ stdout: '0 <mcp-inspector></mcp-inspector>\n', stderr: '' });
});

test('a script tag', async ({ project, serve, exercise }) => {
  const dist = 'node_modules/mcp-inspector-element/dist';
  const site = await serve(readFolder(path.join(project.folder, dist), `/${dist}`), 'localhost');
  site.routes['/index.html'] = project.read('script-tag.html');
  await exercise(site.origin);
  expect(site.paths()).toContain(`/${dist}/mcp-inspector.wasm`);
});

for (const snippet of ['main.js', 'with-client.js']) {
  test(`esbuild bundles ${snippet}`, async ({ bundle, exercise }) => {
    await exercise(await bundle(`import './${snippet}';`));
  });
}

test("Vite's dev server, which moves dependencies away from their files", async ({ project, exercise }) => {
  project.write({ 'index.html': htmlFor('main.js') });
  const server = await vite.createServer({ root: project.folder, logLevel: 'error', server: { port: 0 } });
  try {
    const inspector = await exercise((await server.listen()).resolvedUrls.local[0]);
    expect((await inspector.report()).isolation).toBe('own-origin');
  } finally {
    await server.close();
  }
});

test("Vite's build, with the wasm in a chunk of its own", async ({ project, serve, exercise }) => {
  project.write({ 'index.html': htmlFor('main.js') });
  const { output } = await vite.build({ root: project.folder, logLevel: 'error' });
  const holdsWasm = output.filter((chunk) => chunk.code?.includes(btoa('\0asm\x01\0')));
  expect(holdsWasm.map((chunk) => chunk.isDynamicEntry)).toEqual([true]);
  await exercise((await serve(readFolder(path.join(project.folder, 'dist')), 'localhost')).origin);
});

test('React 19 finds the element defined on import, and can take a callback away', async ({ page, bundle }) => {
  const entry = `
    import 'mcp-inspector-element';
    import { createElement } from 'react';
    import { flushSync } from 'react-dom';
    import { createRoot } from 'react-dom/client';
    const root = createRoot(document.getElementById('root'));
    const app = { tools: [] };
    window.seen = [() => 'first', () => 'second', undefined].map((oncalltool) => {
      flushSync(() => root.render(createElement('mcp-inspector', { app, oncalltool })));
      const element = document.querySelector('mcp-inspector');
      return [element.app === app, element.oncalltool?.() ?? 'none'].join(' ');
    });`;
  await page.goto(await bundle(entry));
  expect(await page.evaluate(() => window.seen)).toEqual(['true first', 'true second', 'true none']);
});

const fromReact18 = createRequire(path.join(root, 'tests/react-18/package.json'));
const folderOf = (name) => path.dirname(fromReact18.resolve(`${name}/package.json`));
const react18 = { alias: { react: folderOf('react'), 'react-dom': folderOf('react-dom') } };

for (const [name, file, major, options] of [
  ["React 19 with the README's tag", 'Readme.jsx', '19'],
  ['React 19 with the component', 'Preview.jsx', '19'],
  ['React 18 with the component', 'Preview.jsx', '18', react18],
]) {
  test(`${name}, under StrictMode`, async ({ page, project, sandbox, bundle, exercise }) => {
    if (file === 'Readme.jsx') project.writeSnippets(sandbox.urls['own-origin'], 'readme');
    const inspector = await exercise(await bundle(reactEntry(file), options));
    expect(await page.evaluate(() => window.reactVersion.split('.')[0])).toBe(major);
    await expect(inspector.element).not.toHaveAttribute('app');

    await test.step('a render with an equal app and a new callback keeps the view and uses the callback', async () => {
      await page.evaluate(() => {
        const callTool = () => ({ isError: true, content: [{ type: 'text', text: 'From the new callback' }] });
        window.rerender({ client: { callTool } });
      });
      await inspector.settled();
      await inspector.view.getByRole('button', { name: 'Back to all regions' }).click();
      await expect(inspector.view.getByRole('alert')).toContainText('From the new callback');
      await page.evaluate(() => window.rerender());
      await inspector.view.getByRole('button', { name: 'Try again' }).click();
      await drillDown(inspector);
    });
  });
}
