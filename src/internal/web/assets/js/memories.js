// The Memories view: a search, filters and a paged list, beside the open memory.
import { go, goTyping, here, page, param, params, to } from './address.js';
import { feed } from './api.js';
import { detailPane } from './detail.js';
import { debounce, fill, follow, h, keepScroll, refill, step, typing } from './dom.js';
import { capital, count, kinds, number, statuses } from './format.js';
import { icon } from './icons.js';
import {
  dateRange,
  empty,
  excerpt,
  followFields,
  heading,
  kindBadge,
  marks,
  memoryText,
  notice,
  pager,
  searchField,
  when,
} from './parts.js';
import { selection } from './selection.js';

const pageSize = 50;
const filters = ['q', 'kind', 'status', 'scope', 'file', 'since', 'until', 'session'];
const filtered = () => filters.some(param);
const typedInto = (name) => (value) => goTyping(name, value, { page: '', meaning: '' });

function choice(name, label, all, options) {
  return h(
    'select',
    { name, 'aria-label': label, onchange: (event) => go(here({ [name]: event.target.value, page: '' })) },
    h('option', { value: '' }, all),
    options.map(([value, text]) => h('option', { value }, text)),
  );
}

function row(memory, tickBox) {
  const [file] = memory.files;
  // The list shows two lines, so the rest is not worth laying out.
  const text = memory.text.slice(0, 500);
  return h(
    'li',
    null,
    tickBox,
    h(
      'a.row',
      { 'data-key': memory.id, 'data-status': memory.status },
      kindBadge(memory.kind),
      h(
        'div.row-body',
        null,
        h('p.row-text', null, memoryText({ ...memory, text })),
        memory.snippet && h('blockquote.snippet', null, h('p', null, excerpt(memory.snippet))),
        h(
          'p.row-meta',
          null,
          marks(memory),
          memory.snippet && memory.session_title && h('span.row-session', null, memory.session_title),
          file &&
            h(
              'span.row-file',
              { title: file },
              icon('file'),
              h('span', null, file.split(/[/\\]/).pop() || file),
              memory.files.length > 1 && `+${memory.files.length - 1}`,
            ),
        ),
      ),
      when(memory.created_at),
    ),
  );
}

function nothing() {
  if (filtered()) {
    return empty(
      'search',
      'Nothing matches',
      'Try other words, or fewer filters.',
      h('a.button', { href: to('memories') }, 'Clear the search and filters'),
    );
  }
  return empty(
    'memories',
    'No memories yet',
    'They appear as you work with Claude Code in this project. `carryover import` learns from your earlier sessions, and `carryover remember "…"` adds one by hand.',
  );
}

export function open(root) {
  const [search, searchBox] = searchField('Search memories and all that was said', debounce(typedInto('q')));
  const named = (words) => words.map((word) => [word, capital(word)]);
  const controls = h(
    'div.filters',
    null,
    choice('kind', 'Kind', 'Any kind', named(kinds)),
    choice('status', 'Status', 'Any status', named(statuses)),
    choice('scope', 'Scope', 'Any scope', [
      ['project', 'This project'],
      ['personal', 'Personal'],
    ]),
    h('input', {
      type: 'text',
      name: 'file',
      placeholder: 'File or folder',
      'aria-label': 'File or folder',
      spellcheck: 'false',
      oninput: debounce(typedInto('file'), 250),
    }),
    dateRange(typedInto),
  );
  const tally = h('span', { id: 'tally', role: 'status' });
  const applied = h('span.applied');
  const results = h('div.results', { id: 'results' });
  const footer = h('div');
  const selected = selection({ changed: update });
  const list = h(
    'section.listing',
    { 'aria-label': 'Memories' },
    h('div.listing-head', null, heading('Memories', [tally, applied]), searchBox, controls),
    selected.element,
    results,
    footer,
  );
  const pane = detailPane({ changed: update, close });
  fill(root, list, pane.element);

  const restoreScroll = keepScroll(results, list);
  const load = feed('memories', show, (error) => {
    fill(tally);
    fill(footer);
    selected.offer([]);
    fill(results, notice(error.message));
  });

  function show({ memories, total, meaning, dismissed }) {
    if (total && !memories.length) return go(here({ page: Math.ceil(total / pageSize) }), { replace: true });
    fill(
      tally,
      param('q').trim() ? `${count(total, 'match', 'matches')}, the best first` : count(total, 'memory', 'memories'),
      meaning === 'used' && ', by words and meaning',
      dismissed && [' · ', h('a', { href: here({ status: 'dismissed', page: '' }) }, `${number(dismissed)} dismissed`)],
      meaning === 'offered' && [
        ' · ',
        h('a', { href: here({ meaning: 1 }), title: 'Sends the search to your embedding endpoint' }, 'Search by meaning too'),
      ],
    );
    selected.offer(memories);
    refill(
      results,
      total
        ? h(
            'ul',
            null,
            memories.map((memory) => row(memory, selected.tickBox(memory))),
          )
        : nothing(),
    );
    refill(footer, pager(total, pageSize));
    restoreScroll(here({ id: '' }));
    markOpen();
  }

  const rows = () => results.querySelectorAll('.row');

  function markOpen() {
    for (const link of rows()) {
      link.setAttribute('href', here({ id: link.dataset.key, from: '' }));
      link.ariaCurrent = link.dataset.key === param('id') ? 'true' : null;
    }
    // The list is one stop for Tab; the arrow keys move within it.
    const stop = results.querySelector('[aria-current]') ?? rows()[0];
    for (const link of rows()) link.tabIndex = link === stop ? 0 : -1;
  }

  // Opening a memory hands the focus to it, so that its buttons are the next stops.
  results.addEventListener(
    'click',
    (event) => event.target.closest('.row') && setTimeout(() => pane.element.focus({ preventScroll: true })),
  );

  function close() {
    const opened = results.querySelector('[aria-current]');
    go(here({ id: '' }));
    (opened ?? search).focus();
  }

  function update() {
    follow(search, param('q'));
    followFields(controls);
    refill(
      applied,
      param('session') && ` from session ${param('session').slice(0, 8)}`,
      filtered() && [' · ', h('a', { href: to('memories', params('id')), 'data-key': 'clear' }, 'Clear')],
    );
    root.classList.toggle('open', param('id') !== '');
    selected.within(JSON.stringify(params(...filters)));
    markOpen();
    const wanted = { ...params(...filters, 'meaning'), limit: pageSize, offset: (page() - 1) * pageSize };
    return Promise.all([pane.show(param('id')), load(wanted)]);
  }

  function key(event) {
    const moved = step(event, rows(), search);
    if (moved && param('id')) go(moved.getAttribute('href'), { replace: true });
    if (typing(event)) return;
    if (event.key === 'x') selected.toggle(event.target.closest('.row')?.dataset.key ?? param('id'));
    if (!param('id')) return;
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
