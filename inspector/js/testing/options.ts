// Mistakes in a test's options. Left unnoticed, they would let it pass under a host or with a tool that it did not mean.

import { SETTINGS } from '../generated/settings.js';
import type { Report } from '../types.js';

const MISTAKES = ['app-malformed', 'setting-invalid', 'profile-invalid', 'run-invalid', 'callback-missing'];

export const SETTING_OPTIONS: readonly string[] = [
  ...SETTINGS.map((attribute) => attribute.replace(/-./g, (pair) => pair.charAt(1).toUpperCase())),
  'hostContext',
  'hosts',
];

export function checkChoice(what: string, given: string, known: readonly string[]): void {
  if (!known.includes(given)) throw new TypeError(`"${given}" is not ${what}. Use one of: ${known.join(', ')}.`);
}

export function checkOptions(method: string, given: object, known: readonly string[]): void {
  for (const name of Object.keys(given)) checkChoice(`an option of ${method}`, name, known);
}

export function checkReport(report: Report): Report {
  const mistakes = report.findings.filter(({ code }) => MISTAKES.includes(code));
  if (mistakes.length > 0) throw new Error(mistakes.map(({ message, fix }) => `${message} ${fix ?? ''}`).join('\n'));
  return report;
}
