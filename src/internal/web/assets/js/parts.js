// Small pieces that several views share.
import { here, page, param, to } from './address.js';
import { follow, h } from './dom.js';
import { age, capital, moment, number } from './format.js';
import { icon } from './icons.js';

// prose sets `code` between backticks as code.
export const prose = (text) => text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? h('code', null, part) : part));

// excerpt is prose for a piece of a reply, which has lost its lines. Its bold text and its links are shown without their marks.
export function excerpt(text) {
  const bare = (part) => part.replace(/(?<!\w)\*\*(\S[^*]*)\*\*(?!\w)/g, '$1').replace(/\[([^[\]]+)\]\(https?:[^\s)]+\)/g, '$1');
  return prose(text).map((part) => (typeof part === 'string' ? bare(part) : part));
}

export function memoryText({ kind, text }) {
  if (kind === 'summary') return excerpt(text);
  if (kind === 'command') return h('code.command', null, text);
  const answered = kind === 'episode' ? text.indexOf('\n→ ') : -1;
  return answered < 0
    ? prose(text)
    : [h('span.asked', null, prose(text.slice(0, answered))), h('span.outcome', null, excerpt(text.slice(answered + 1)))];
}

export const kindBadge = (kind) => h('span.kind', { 'data-kind': kind }, capital(kind));
export const when = (at) => h('time', { datetime: at, title: moment(at) }, age(at));

export function marks(memory) {
  const mark = (name, symbol) => h('span.mark', { 'data-mark': name }, symbol && icon(symbol), capital(name));
  return [
    memory.status !== 'active' && mark(memory.status),
    memory.status === 'active' && memory.gone && mark('cites what is gone', 'alert'),
    memory.pinned && mark('pinned', 'pin'),
    memory.verified && mark('verified', 'check'),
    memory.global && memory.kind !== 'note' && mark('personal', 'person'),
    (memory.shared_file || memory.shared_as) && mark('shared', 'share'),
    memory.guards && mark('guarded', 'alert'),
  ];
}

// staleness says why a memory may no longer be true. One of the user's own stays active when what it cites is gone.
export function staleness({ gone, stale_reason: reason }) {
  if (gone) return h('p.aside', null, `Gone from the code: ${gone.join(', ')}.`);
  return reason && h('p.aside', null, `Stale: ${reason}.`);
}

export const button = (label, symbol, onclick, props) =>
  h('button.button', { type: 'button', onclick, ...props }, symbol && icon(symbol), label);
export const iconButton = (label, symbol, onclick) =>
  h('button.button.square', { type: 'button', onclick, title: label, 'aria-label': label }, icon(symbol));

// copyable is a command that a click copies.
export const copyable = (command) =>
  h('button.chip.copyable', { type: 'button', title: 'Copy', onclick: () => copy(command) }, command, icon('copy'));

export const copy = (text) =>
  navigator.clipboard.writeText(text).then(
    () => toast('Copied.'),
    (error) => toast(error.message, { warning: true }),
  );

// memoryLink is a memory on one line, which leads to it.
export const memoryLink = (memory, values) =>
  h(
    'a',
    { href: to('memories', { ...values, id: memory.id }), 'data-status': memory.status },
    kindBadge(memory.kind),
    h('span', null, memoryText(memory)),
  );

export const figure = (name, value, note) =>
  h('div.card', null, h('dt', null, name), h('dd', null, h('strong', null, number(value)), h('span.quiet', null, note)));

export const heading = (title, lead, ...more) => h('header.heading', null, h('div', null, h('h1', null, title), h('p', null, lead)), more);

export const empty = (symbol, title, advice, ...more) =>
  h('div.empty', null, h('span.emblem', null, icon(symbol)), h('h2', null, title), h('p', null, prose(advice)), more);

export const notice = (message) => h('p.notice', { role: 'alert' }, icon('alert'), h('span', null, prose(capital(message))));

export function searchField(label, oninput) {
  const input = h('input', {
    type: 'search',
    id: 'search',
    placeholder: label,
    'aria-label': label,
    autocomplete: 'off',
    spellcheck: 'false',
    oninput,
  });
  return [input, h('label.search', null, icon('search'), input, h('kbd', { 'aria-hidden': 'true' }, '/'))];
}

// dateRange is the fields since and until. typedInto(name) is given each valid day.
export function dateRange(typedInto) {
  const day = (name) => {
    const onchange = (event) => event.target.validity.valid && typedInto(name)(event.target.value);
    return h('input', { type: 'date', name, min: '1970-01-01', max: '2199-12-31', onchange });
  };
  return h('div.dates', null, h('label', null, 'From', day('since')), h('label', null, 'to', day('until')));
}

// followFields shows in each field of an element the address's value of that name.
export function followFields(element) {
  for (const field of element.querySelectorAll('[name]')) {
    follow(field, param(field.name));
    field.classList.toggle('set', param(field.name) !== '');
  }
}

export function pager(total, size) {
  const at = page();
  const last = Math.ceil(total / size);
  const turn = (label, symbol, to) => {
    const open = to >= 1 && to <= last;
    return h(
      'a.button.square',
      {
        href: open && here({ page: to > 1 && to }),
        role: 'link',
        'aria-disabled': !open && 'true',
        'aria-label': label,
        'data-key': label,
      },
      icon(symbol),
    );
  };
  return (
    last > 1 &&
    h(
      'nav.pager',
      { 'aria-label': 'Pages' },
      h('span', null, `${number((at - 1) * size + 1)}–${number(Math.min(total, at * size))} of ${number(total)}`),
      turn('Previous page', 'left', at - 1),
      turn('Next page', 'right', at + 1),
    )
  );
}

// toast says what was done, and offers to undo it if that can be. A warning stays until it is dismissed.
export function toast(message, { warning = false, undo } = {}) {
  function takeBack() {
    note.remove();
    undo().then(
      () => dispatchEvent(new Event('undone')),
      (error) => toast(error.message, { warning: true }),
    );
  }
  const note = h(
    'div.toast',
    { 'data-warning': warning },
    icon(warning ? 'alert' : 'check'),
    h('span', null, prose(capital(message))),
    undo && button('Undo', null, takeBack, { 'data-key': 'undo' }),
    warning && iconButton('Dismiss', 'close', () => note.remove()),
  );
  // Only the latest news is shown, so that it covers little and Undo can mean only one thing.
  if (!warning) document.querySelector('.toast:not([data-warning])')?.remove();
  document.getElementById('toasts').append(note);
  if (!warning) setTimeout(() => note.remove(), undo ? 10000 : 4000);
}

// ask shows a dialog, and resolves to whether its action, if it has one, was chosen.
// It closes when the address changes, since it asks about what was on show.
export function ask(title, body, action, { danger = false } = {}) {
  return new Promise((resolve) => {
    const onclose = () => {
      dialog.remove();
      removeEventListener('popstate', cancel);
      resolve(dialog.returnValue === 'yes');
    };
    const cancel = () => dialog.close();
    const dialog = h(
      'dialog',
      { 'aria-label': title, onclose },
      h('h2', null, title),
      body,
      h(
        'div.buttons',
        null,
        button(action ? 'Cancel' : 'Close', null, cancel),
        action && button(action, null, () => dialog.close('yes'), { 'data-tone': danger ? 'danger' : 'primary' }),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
    addEventListener('popstate', cancel);
  });
}
