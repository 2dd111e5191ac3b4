// The Playbook view: what has been learned, by subject. An entry opens where it stands.
import { go, here, param, to } from './address.js';
import { feed } from './api.js';
import { detailPane } from './detail.js';
import { fill, h, refill, step, typing } from './dom.js';
import { count } from './format.js';
import { empty, heading, marks, memoryText, notice, prose, when } from './parts.js';

function entry(memory) {
  const sessions = memory.sessions > 1 && h('span.sessions', null, count(memory.sessions, 'session'));
  const told = h('span.told', null, prose(memory.moments.join(' · ')));
  const link = h(
    'a.entry',
    { 'data-key': memory.id, 'data-status': memory.status },
    h('p', null, memoryText(memory)),
    sessions,
    h('p.row-meta', null, marks(memory), told),
  );
  return h('li', null, link);
}

function openWork({ id, text, since }) {
  const body = [h('p', null, prose(text)), when(since)];
  return h('li', null, id ? h('a.entry', { 'data-key': id }, body) : h('div.entry', null, body));
}

const subject = (title, items) =>
  items.length > 0 && h('section.subject', null, h('h2', null, title, h('span.quiet', null, `${items.length}`)), h('ul', null, items));

function summary({ entries, sessions, repeats, partial }) {
  return [
    count(entries, 'entry', 'entries'),
    sessions > 0 && ` from ${count(sessions, 'session')}`,
    repeats > 0 && `. You had to repeat yourself ${count(repeats, 'time')}.`,
    partial && [' · ', h('a', { href: to('memories') }, 'Older ones are in Memories')],
  ];
}

const nothing = () =>
  empty(
    'playbook',
    'The playbook is empty',
    'A model writes it from your sessions: type `/carryover:learn` in one, or run `carryover learn`. `remember: …` in a prompt adds a rule at once.',
  );

export function open(root) {
  const tally = h('span', { id: 'tally', role: 'status' });
  const body = h('div.stack', { id: 'playbook', tabindex: '-1' });
  fill(root, h('div.page', null, heading('Playbook', tally), body));
  const pane = detailPane({ changed: update, close });
  const links = () => [...body.querySelectorAll('a.entry')];
  const load = feed('playbook', show, (error) => fill(body, notice(error.message)));

  function show(playbook) {
    // Moving the pane takes the focus from whoever is typing in it.
    const focused = pane.element.contains(document.activeElement) && document.activeElement;
    fill(tally, summary(playbook));
    const subjects = playbook.subjects.map(({ title, entries }) => subject(title, entries.map(entry)));
    refill(body, !playbook.entries && nothing(), subjects, subject('Open', playbook.open.map(openWork)));
    placePane();
    if (focused) focused.focus({ preventScroll: true });
  }

  // The pane takes the place of the open entry. One that has left the playbook, as when it is dismissed, stays open above it.
  function placePane() {
    const opened = links().find((link) => link.dataset.key === param('id'));
    for (const link of links()) {
      link.setAttribute('href', here({ id: link.dataset.key }));
      link.hidden = link === opened;
    }
    const place = opened?.parentElement ?? body;
    if (pane.element.parentElement === place) return;
    place.prepend(pane.element);
    if (param('id')) pane.element.focus();
  }

  function close() {
    const opened = links().find((link) => link.hidden);
    go(here({ id: '' }));
    (opened ?? body).focus();
  }

  function update() {
    const shown = pane.show(param('id'));
    placePane();
    return Promise.all([shown, load({})]);
  }

  function key(event) {
    if (!param('id')) return step(event, links());
    if (typing(event)) return;
    if (event.key === 'Escape') close();
    if (event.key === 'e') {
      event.preventDefault();
      pane.edit();
    }
  }

  function leave() {
    load.cancel();
    pane.cancel();
  }

  return { update, key, leave };
}
