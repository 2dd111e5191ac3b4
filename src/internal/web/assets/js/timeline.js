// The Timeline view: sessions by day.
import { go, here, page, to } from './address.js';
import { feed } from './api.js';
import { fill, h, refill } from './dom.js';
import { clock, count, date, number, summaryParts } from './format.js';
import { icon } from './icons.js';
import { empty, heading, kindBadge, memoryText, notice, pager, prose } from './parts.js';

const pageSize = 20;

function duration({ started, ended }) {
  const minutes = Math.round((new Date(ended) - new Date(started)) / 60000);
  if (!(minutes > 0)) return '';
  if (minutes >= 48 * 60) return `${Math.round(minutes / (24 * 60))} days`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// folded lists the first few items, and the rest on request.
function folded(list, items, few) {
  if (items.length <= few + 1) return fill(list, items);
  const unfold = () => fill(list, items).querySelectorAll('a')[few]?.focus();
  return fill(list, items.slice(0, few), h('li', null, h('button.more', { type: 'button', onclick: unfold }, `${number(items.length - few)} more`)));
}

function card(session) {
  const all = to('memories', { session: session.id });
  const parts = summaryParts(session.summary);
  const [, title] = parts.shift() ?? ['', `Session ${session.id.slice(0, 8)}`];
  const shownWhole = { 'Files changed': session.files.length, Commits: session.commits.length, Verified: session.lessons.some((m) => m.verified) };
  const line = (label, body) => [h('dt', null, label), h('dd', null, body)];
  const lines = [
    parts.map(([label, text]) => !shownWhole[label] && line(label, h('p.prose', null, prose(text)))),
    session.commits.length > 0 && line('Commits', folded(h('ul.commits'), session.commits.map((commit) => {
      const [, hash = '', subject] = /^(?:((?=[a-f]*\d)[0-9a-f]{7,64}) )?(.*)/s.exec(commit); // a quiet commit prints no hash
      return h('li', null, hash && h('code', null, hash), subject);
    }), 4)),
    session.files.length > 0 && line('Files', folded(h('ul.chips'), session.files.map((file) =>
      h('li', null, h('a.chip', { href: to('memories', { file }), title: file }, file.split(/[/\\]/).slice(-2).join('/')))), 5)),
    session.taught > 0 && line('Taught', h('ul.lessons', null,
      session.lessons.map((m) => h('li', null, h('a', { href: to('memories', { session: session.id, id: m.id }), 'data-status': m.status }, kindBadge(m.kind), h('span', null, memoryText(m))))),
      session.taught > session.lessons.length && h('li', null, h('a.more', { href: all }, `${number(session.taught - session.lessons.length)} more`)))),
  ];
  return h('li.session', null,
    h('time', { datetime: session.started }, clock(session.started)),
    h('article.card', null,
      h('h3', null, h('a', { href: all }, prose(title))),
      h('p.session-meta', null,
        session.branch && h('span', null, icon('branch'), session.branch),
        [duration(session), session.turns && count(session.turns, 'turn')].map((fact) => fact && h('span', null, fact))),
      h('dl.session-facts', null, lines)));
}

export function open(root) {
  const tally = h('span');
  const body = h('div', { id: 'sessions' });
  fill(root, h('div.page', null, heading('Timeline', tally), body));
  let shownPage;

  const load = feed('timeline', ({ sessions, total }) => {
    if (total && !sessions.length) return go(here({ page: Math.ceil(total / pageSize) }), { replace: true });
    fill(tally, `${count(total, 'session')}${total > 1 ? ', the latest first' : ''}`);
    const days = Map.groupBy(sessions, (s) => date(s.started, { weekday: 'long', month: 'long' }));
    refill(body,
      !total && empty('timeline', 'No sessions yet', 'A session appears here once Claude has finished a turn in this project. `carryover import` brings in your earlier ones.'),
      [...days].map(([day, list]) => h('section.day', null, h('h2', null, day), h('ol', null, list.map(card)))),
      pager(total, pageSize));
    if (shownPage !== page()) root.scrollTo(0, 0);
    shownPage = page();
  }, (error) => fill(body, notice(error.message)));

  return { update: () => load({ limit: pageSize, offset: (page() - 1) * pageSize }), leave: load.cancel };
}
