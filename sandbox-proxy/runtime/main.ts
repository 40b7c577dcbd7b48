// The view runtime's entry: it runs before the app's first script. It observes, carries and mends, and never
// handshakes. It shares the app's realm, so isolation never rests here: that is the host's and the browser's.

import { watchPerson } from './acted.js';
import { openChannel } from './channel.js';
import { watchConsole } from './console.js';
import { watchErrors } from './errors.js';
import { watchFeatures } from './features.js';
import { watchForms } from './forms.js';
import { containHistory, mendRelativeUrls } from './history.js';
import { keepListening } from './intercept.js';
import { watchLayout } from './layout.js';
import { replaceParent } from './parent.js';
import { watchErrorNames } from './refusals.js';
import { standInForStorage } from './storage.js';
import { watchWithheld } from './withheld.js';

openChannel();
keepListening();
watchPerson();
replaceParent();
watchConsole();
watchErrors();
watchErrorNames();
watchFeatures();
watchWithheld();
watchForms();
watchLayout();
standInForStorage();
containHistory();
mendRelativeUrls();
document.currentScript?.remove();
