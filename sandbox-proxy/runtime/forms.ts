// A form that the app lets submit. The policy blocks it, but Chromium may replace the view with an error page before
// it says why. So the form is stopped here, and reported.

import { report } from './channel.js';
import { listen } from './intercept.js';
import { preview } from './preview.js';

function stop(event: SubmitEvent): void {
  const form = event.target as HTMLFormElement;
  const attribute = (name: string) => event.submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
  if (!event.isTrusted || event.defaultPrevented || attribute('method').toLowerCase() === 'dialog') return;
  event.preventDefault();
  report('submitted', { url: preview(attribute('action')) });
}

export function watchForms(): void {
  // Added as the event sets out, it comes after every listener of the app's.
  listen('submit', () => {
    removeEventListener('submit', stop);
    addEventListener('submit', stop);
  });
}
