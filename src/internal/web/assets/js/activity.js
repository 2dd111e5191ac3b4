// The Activity view: what one session was told and what it taught, and week by week whether memory helps.
import { go, here, param } from './address.js';
import { feed } from './api.js';
import { fill, h } from './dom.js';
import { clock, count, date, moment, number } from './format.js';
import { copyable, empty, figure, heading, memoryLink, notice, prose } from './parts.js';

const card = (title, ...body) => h('section.card', null, h('header', null, h('h2', null, title)), body);

function injection({ at, occasion, tokens, items }) {
  const reason = ({ why }) => why && why !== 'in the briefing' && h('p.why', null, why); // the occasion says as much
  const line = (item) => h('li', null, item.id && item.kind ? memoryLink(item) : h('p', null, prose(item.text)), reason(item));
  return h(
    'li',
    null,
    h('h3', null, h('span', null, occasion), h('time', { datetime: at, title: moment(at) }, `${clock(at)} · ${count(tokens, 'token')}`)),
    h('ul.lessons', null, items.map(line)),
  );
}

const listed = (memories) =>
  h(
    'ul.lessons',
    null,
    memories.map((memory) => h('li', null, memoryLink(memory))),
  );

function taught({ learned, repeated, resume }) {
  return card(
    'What it taught',
    learned.length ? listed(learned) : h('p.quiet', null, 'Nothing new that lasts.'),
    repeated.length > 0 && [h('h3', null, 'Said or proved again'), listed(repeated)],
    resume && [h('h3', null, 'Go on with it'), copyable(resume)],
  );
}

function score(weeks) {
  const used = weeks.filter((week) => week.sessions + week.repeated + week.returned > 0).reverse();
  const row = (week) =>
    h(
      'tr',
      null,
      h('th', { scope: 'row' }, date(`${week.monday}T12:00`), !week.injections && h('span.quiet', { title: 'Nothing was told' }, ' *')),
      [week.sessions, week.repeated, week.returned].map((n) => h('td', null, number(n))),
    );
  return card(
    'Does it help?',
    h('p.quiet', null, 'How often you had to repeat a known rule, and how often a known mistake came back. Fewer is better.'),
    !used.length && h('p.quiet', null, 'The score begins with your next session.'),
    used.length > 0 &&
      h(
        'table',
        null,
        h(
          'thead',
          null,
          h(
            'tr',
            null,
            ['Week of', 'Sessions', 'Repeated', 'Came back'].map((name) => h('th', { scope: 'col' }, name)),
          ),
        ),
        h('tbody', null, used.map(row)),
      ),
    used.some((week) => !week.injections) && h('p.quiet', null, '* Claude was told nothing in that week.'),
  );
}

export function open(root) {
  const picker = h('select', { id: 'session', 'aria-label': 'Session', hidden: true, onchange: () => go(here({ session: picker.value })) });
  const body = h('div.stack', { id: 'activity' });
  const weeks = h('div', { id: 'score' });
  fill(root, h('div.page', null, heading('Activity', 'What a session was told, when and why, and what it taught.', picker), body));
  let sessions = [];
  let shown;

  // The session on show may be older than any in the list.
  function listSessions() {
    const name = (s) => [s.last && date(s.last), (s.title || `Session ${s.id.slice(0, 8)}`).slice(0, 80)].filter(Boolean).join(' · ');
    const unlisted = shown && !sessions.some((s) => s.id === shown.id);
    fill(
      picker,
      [...sessions, ...(unlisted ? [shown] : [])].map((s) => h('option', { value: s.id, selected: s.id === shown?.id }, name(s))),
    );
    picker.hidden = !picker.length;
  }

  function show(activity) {
    const { session_id: id, session_title: title, told, learned, repeated, cost } = activity;
    if (!id)
      return fill(
        body,
        empty('activity', 'No activity yet', 'Start a session in this project. What it is told and what it teaches appears here.'),
      );
    shown = { id, title };
    listSessions();
    fill(
      body,
      h(
        'dl.figures',
        null,
        figure(
          'Lines told',
          told.reduce((sum, { items }) => sum + items.length, 0),
          `at ${count(told.length, 'moment')}`,
        ),
        figure('Tokens', cost.tokens, 'at four characters a token'),
        figure('Learned', learned.length, `${number(repeated.length)} more said or proved again`),
      ),
      h(
        'div.columns',
        null,
        card(
          'What it was told',
          told.length ? h('ol.told', null, told.map(injection)) : h('p.quiet', null, 'Nothing, or nothing in the last 30 days.'),
        ),
        h('div.stack', null, taught(activity), weeks),
      ),
    );
  }

  const loadActivity = feed('activity', show, (error) => fill(body, notice(error.message)));
  const loadScore = feed(
    'score',
    (loaded) => fill(weeks, score(loaded)),
    (error) => fill(weeks, notice(error.message)),
  );
  const loadSessions = feed(
    'activity/sessions',
    (loaded) => {
      sessions = loaded;
      listSessions();
    },
    () => {},
  ); // whatever stops it stops the activity too, which says so

  return { update: () => Promise.all([loadActivity({ session: param('session') }), loadSessions(), loadScore()]) };
}
