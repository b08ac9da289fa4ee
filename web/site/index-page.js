import { find } from './page.js';

find('.message', HTMLElement).hidden = Boolean(await navigator.gpu?.requestAdapter());
