// Installs the browsers and the Python packages that the tests need, and names what it cannot. Run by `cargo xtask test`.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { browsers, findBrowser, findOnPath, python, root, venv } from './programs.js';

const run = (command, ...args) => execFileSync(command, args, { cwd: root, stdio: 'inherit' });

function installBrowser(name) {
  if (findBrowser(name)) return;
  // A container has none of the system libraries that Playwright's download needs; Debian's package brings them.
  if (
    process.getuid?.() === 0 &&
    existsSync('/etc/os-release') &&
    /^ID=debian$/m.test(readFileSync('/etc/os-release'))
  ) {
    run('apt-get', 'update');
    run('apt-get', 'install', '--yes', '--no-install-recommends', ...browsers[name].debian);
  } else {
    run(process.execPath, 'node_modules/playwright/cli.js', 'install', name);
  }
}

function installPythonPackages() {
  const wanted = path.join(root, 'tests/cli/servers/requirements.txt');
  const installed = path.join(venv, 'requirements.txt');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(wanted))) return;
  run(findOnPath('python3', 'python') ?? 'python3', '-m', 'venv', venv);
  run(python, '-m', 'pip', 'install', '--quiet', '--requirement', wanted);
  copyFileSync(wanted, installed);
}

function attempt(install, advice) {
  try {
    install();
  } catch (error) {
    console.error(`error: ${advice}\n  ${error.message}`);
    process.exitCode = 1;
  }
}

for (const [name, { setting }] of Object.entries(browsers)) {
  attempt(() => installBrowser(name), `could not install ${name}. Put it on PATH, or its path in ${setting}.`);
}
attempt(installPythonPackages, 'could not set up the Python test server. It needs Python 3.10 or later, with venv.');
