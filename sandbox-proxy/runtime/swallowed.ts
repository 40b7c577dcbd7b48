// The SDK catches whatever a notification handler throws and, unless the app sets `onerror`, says nothing. A slip in
// `ontoolresult` then leaves a view on its placeholder with a clean console.

import { reportError } from './errors.js';

/** In the source of the function that does the catching, in SDK 1.x and 2.x. tests/defaults/sdk.spec.js pins it. */
const SDK_WORDING = 'Uncaught error in notification handler';

/** Runs `deliver`, during which the SDK chains that function to the handler's promise. */
export function watchSwallowedErrors(deliver: () => void): void {
  const { prototype } = Promise;
  const then = Reflect.get(prototype, 'then') as Promise<unknown>['then'];
  Reflect.set(prototype, 'then', function (this: Promise<unknown>, ...reactions: Parameters<typeof then>) {
    if (String(reactions[1]).includes(SDK_WORDING)) {
      void then.call(this, undefined, (error: unknown) => reportError(error, { swallowed: true }));
    }
    return then.apply(this, reactions);
  });
  try {
    deliver();
  } finally {
    Reflect.set(prototype, 'then', then);
  }
}
