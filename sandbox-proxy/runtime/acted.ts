// Says each time that a person acts inside the view. The host withholds some calls until the first, and orders the
// model's context by the last.

import { send } from './channel.js';
import { getterOf, listen } from './intercept.js';

/** Keys that only pass through the view, or leave it. */
const PASSING_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta)$/;

export function watchPerson(): void {
  const typeOf = getterOf(Event.prototype, 'type');
  const activation = navigator.userActivation as UserActivation | undefined;
  const isActive = activation ? getterOf(UserActivation.prototype, 'isActive') : () => true;
  const defer = queueMicrotask.bind(window);
  let lastType: unknown;
  let isScriptClicking = false;

  const watch = <Type extends 'pointerdown' | 'pointerup' | 'keydown' | 'click'>(
    type: Type,
    counts: (event: WindowEventMap[Type]) => boolean,
  ): void =>
    listen(type, (event) => {
      if (typeOf(event) !== type || !counts(event) || !event.isTrusted) return;
      const endsPress = type === 'click' && (lastType === 'pointerdown' || lastType === 'pointerup');
      lastType = type;
      if (!endsPress) send({ report: 'acted' });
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
