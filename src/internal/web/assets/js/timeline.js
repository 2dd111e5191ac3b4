// The Timeline view: sessions by day.
import { go, goTyping, here, page, param, params, to } from './address.js';
import { feed } from './api.js';
import { fill, h, keepScroll, refill } from './dom.js';
import { capital, clock, count, date, number, summaryParts } from './format.js';
import { icon } from './icons.js';
import { copyable, dateRange, empty, excerpt, followFields, heading, memoryLink, notice, pager, prose } from './parts.js';

const pageSize = 20;

function duration({ started, ended }) {
  const minutes = Math.round((new Date(ended) - new Date(started)) / 60000);
  if (!(minutes > 0)) return '';
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// folded lists the first few items, and the rest on request.
function folded(list, items, few) {
  if (items.length <= few + 1) return fill(list, items);
  const unfold = () => fill(list, items).querySelectorAll('a')[few]?.focus();
  return fill(
    list,
    items.slice(0, few),
    h('li', null, h('button.more', { type: 'button', onclick: unfold }, `${number(items.length - few)} more`)),
  );
}

// A summary's lines with these labels are shown from the session's own fields, which are whole and current.
const shownApart = new Set(['Title', 'Files changed', 'Commits', 'Pull request', 'Left open', 'Open todos']);

function pullRequest(address) {
  return h('li', null, address.startsWith('https://') ? h('a', { href: address, target: '_blank', rel: 'noreferrer' }, address) : address);
}

const turn = (episode) => h('li', null, memoryLink(episode, params('since', 'until')));

function facts(session) {
  const line = (label, body) => [h('dt', null, label), h('dd', null, body)];
  const listed = (label, list, items, few) => items.length > 0 && line(label, folded(h(list), items, few));
  const repeats = ([label, text]) =>
    shownApart.has(label) || text === session.title || (label === 'Verified' && session.lessons.some((m) => m.verified));
  const untold = session.taught - session.lessons.length;
  return h(
    'dl.session-facts',
    null,
    session.work && line('In these days', h('ul.lessons', null, session.work.map(turn))),
    summaryParts(session.summary).map((part) => !repeats(part) && line(part[0], h('p.prose', null, excerpt(part[1])))),
    listed(
      'Still open',
      'ul.commits',
      session.open.map((text) => h('li', null, prose(text))),
      4,
    ),
    listed('Pull requests', 'ul.commits', session.pull_requests.map(pullRequest), 3),
    listed(
      'Commits',
      'ul.commits',
      session.commit_parts.map(({ hash, subject }) => h('li', null, hash && h('code', null, hash), subject)),
      4,
    ),
    listed(
      'Files',
      'ul.chips',
      session.files.map((file) =>
        h('li', null, h('a.chip', { href: to('memories', { file }), title: file }, file.split(/[/\\]/).slice(-2).join('/'))),
      ),
      5,
    ),
    session.taught > 0 &&
      line(
        'Taught',
        h(
          'ul.lessons',
          null,
          session.lessons.map((m) => h('li', null, memoryLink(m, { session: session.id }))),
          untold > 0 && h('li', null, h('a.more', { href: to('memories', { session: session.id }) }, `${number(untold)} more`)),
        ),
      ),
    session.resume && line('Go on', copyable(session.resume)),
  );
}

function card(session) {
  const resumed = date(session.started) !== date(session.last);
  const brief = [
    session.agent && capital(session.agent),
    resumed ? `began ${date(session.started)}` : duration(session),
    session.turns && count(session.turns, 'turn'),
    session.commits.length && count(session.commits.length, 'commit'),
  ];
  return h(
    'li.session',
    null,
    h('time', { datetime: session.last, title: 'Its latest turn' }, clock(session.last)),
    h(
      'article.card',
      null,
      h('h3', null, h('a', { href: to('memories', { session: session.id }) }, prose(session.title || `Session ${session.id.slice(0, 8)}`))),
      h(
        'p.session-meta',
        null,
        session.branch && h('span', null, icon('branch'), session.branch),
        brief.map((fact) => fact && h('span', null, fact)),
        h('a', { href: to('activity', { session: session.id }) }, 'Activity'),
      ),
      facts(session),
    ),
  );
}

const narrowed = () => param('since') || param('until');

function nothing() {
  if (narrowed()) return empty('timeline', 'No work in these days', 'Try other dates.');
  return empty(
    'timeline',
    'No sessions yet',
    'A session appears here once Claude has finished a turn in this project. `carryover import` brings in your earlier ones.',
  );
}

export function open(root) {
  const tally = h('span');
  const body = h('div', { id: 'sessions' });
  const dates = h(
    'div.filters',
    null,
    dateRange((name) => (day) => goTyping(name, day, { page: '' })),
  );
  fill(root, h('div.page', null, heading('Timeline', tally, dates), body));
  const restoreScroll = keepScroll(root);

  const load = feed(
    'timeline',
    ({ sessions, total }) => {
      if (total && !sessions.length) return go(here({ page: Math.ceil(total / pageSize) }), { replace: true });
      fill(
        tally,
        `${count(total, 'session')}${total > 1 ? ', the latest first' : ''}`,
        narrowed() && [' · ', h('a', { href: to('timeline') }, 'All dates')],
      );
      const days = Map.groupBy(sessions, (s) => date(s.last, { weekday: 'long', month: 'long' }));
      refill(
        body,
        !total && nothing(),
        [...days].map(([day, list]) => h('section.day', null, h('h2', null, day), h('ol', null, list.map(card)))),
        pager(total, pageSize),
      );
      restoreScroll(here());
    },
    (error) => fill(body, notice(error.message)),
  );

  function update() {
    followFields(dates);
    return load({ ...params('since', 'until'), limit: pageSize, offset: (page() - 1) * pageSize });
  }

  return { update, leave: load.cancel };
}
