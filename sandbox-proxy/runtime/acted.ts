// Says, once, that a person has acted inside the view. Until then the host may withhold the view's calls.

import { send } from './channel.js';
import { getterOf, listen } from './intercept.js';

/** Keys that only pass through the view, or leave it. */
const PASSING_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta)$/;

export function watchPerson(): void {
  const typeOf = getterOf(Event.prototype, 'type');
  const activation = navigator.userActivation as UserActivation | undefined;
  const isActive = activation ? getterOf(UserActivation.prototype, 'isActive') : () => true;
  const defer = queueMicrotask.bind(window);
  let hasActed = false;
  let isScriptClicking = false;

  const watch = <Type extends 'pointerdown' | 'pointerup' | 'keydown' | 'click'>(
    type: Type,
    counts: (event: WindowEventMap[Type]) => boolean,
  ): void =>
    listen(type, (event) => {
      if (hasActed || typeOf(event) !== type || !counts(event) || !event.isTrusted) return;
      hasActed = true;
      send({ report: 'acted' });
    });

  // A touch that turns out to scroll the conversation ends in `pointercancel`.
  watch('pointerdown', ({ pointerType }) => pointerType !== 'touch');
  watch('pointerup', ({ pointerType }) => pointerType === 'touch');
  watch('keydown', ({ key }) => !PASSING_KEYS.test(key));
  // Assistive technology sends only a click. A browser may also trust one that it passes on for a script, as from a label.
  watch('click', ({ isTrusted }) => {
    if (!isTrusted) {
      isScriptClicking = true;
      defer(() => (isScriptClicking = false));
    }
    return !isScriptClicking && isActive(activation) === true;
  });
}
