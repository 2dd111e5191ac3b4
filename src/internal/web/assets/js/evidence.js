// What is known of a memory: where it came from, and when it is and was told.
import { here, to } from './address.js';
import { h } from './dom.js';
import { capital, count, moment } from './format.js';
import { markdown } from './markdown.js';
import { copyable, memoryText, prose, when } from './parts.js';

const sources = {
  rule: 'Read from a session',
  model: 'Distilled by a model',
  user: 'You',
  agent: 'Saved by the agent',
  import: 'Imported',
};
const events = {
  'session-start': 'At the start of a session',
  'user-prompt-submit': 'For a prompt',
  'pre-tool-use': 'Before a tool ran',
  'post-tool-use': 'After a tool ran',
  'post-tool-use-failure': 'After a tool failed',
  'subagent-start': 'For a subagent',
};
const speakers = { user: 'You', program: 'A program', agent: 'The agent', subagent: 'A subagent' };

const section = (title, ...body) => h('section', null, h('h3', null, title), body);
const entries = (title, items) =>
  items?.length > 0 &&
  section(
    title,
    h(
      'ul.entries',
      null,
      items.map((item) => h('li', null, item)),
    ),
  );

function origin(m) {
  const code = (text) => text && h('code', { title: text }, text);
  const session = h(
    'a',
    { href: to('memories', { session: m.session_id, id: m.id }), title: 'All that this session left' },
    m.session_title || code(m.session_id),
  );
  const facts = [
    ['Source', sources[m.source]],
    ['Agent', m.agent && capital(m.agent)],
    ['Created', moment(m.created_at)],
    ['Seen', m.count > 1 && `${count(m.count, 'time')}, last on ${moment(m.last_seen)}`],
    ['Session', m.session_id && session],
    ['Go on', m.resume && copyable(m.resume)],
    ['Message', code(m.evidence.message_id)],
    ['Branch', code(m.evidence.branch)],
    ['Commit', code(m.evidence.commit)],
    ['Shared as', code(m.shared_file || m.shared_as)],
    ['Guard', m.guards?.join('; ')],
    ['Id', code(m.id)],
  ];
  return section(
    'Evidence',
    m.evidence.quote && h('blockquote', null, m.evidence.quote),
    m.turn && h('a.more', { href: to('memories', { id: m.turn, from: m.id }), 'data-key': 'turn' }, 'Read it in its turn'),
    h(
      'dl.facts',
      null,
      facts.map(([name, value]) => value && [h('dt', null, name), h('dd', null, value)]),
    ),
  );
}

// turns shows an episode's own turn whole, and leads to those beside it.
function turns(m) {
  const own = m.turns?.findIndex((turn) => turn.id === m.id) ?? -1;
  if (own < 0) return null;
  const beside = (label, turn) =>
    turn && h('a.more', { href: here({ id: turn.id, from: '' }) }, `${label}: ${turn.messages[0]?.text.slice(0, 80) ?? ''}`);
  const { messages } = m.turns[own];
  return section(
    'The whole turn',
    beside('Before', m.turns[own - 1]),
    h(
      'div.turn',
      null,
      messages.map(({ role }, i) => [
        h('b', null, speakers[role] ?? capital(role)),
        h('div.markdown', null, markdown(m.rendered[i] ?? [])),
      ]),
    ),
    messages.some((message) => message.excerpts) &&
      h('p.quiet', null, 'The transcript is gone, so only the start of each passage is left.'),
    beside('After', m.turns[own + 1]),
  );
}

function occasion({ at, session_id: session, quote }) {
  return [h('a', { href: to('activity', { session }) }, quote || 'In a session'), when(at)];
}

function injection({ event, why, at }) {
  return [h('div', null, events[event] ?? event, why && h('p.quiet', null, why)), when(at)];
}

export function evidence(m) {
  const file = (path) =>
    h('li', null, h('a.chip', { href: to('memories', { file: path, id: m.id }), title: `All that is tied to ${path}` }, path));
  return [
    turns(m),
    entries(
      'Told',
      m.moments.map((words) => h('p', null, prose(words))),
    ),
    origin(m),
    entries(
      'Occasions',
      m.sightings
        ?.filter((sighting) => sighting.session_id)
        .slice(-20)
        .map(occasion),
    ),
    entries(
      'Earlier wordings',
      m.earlier_wordings?.map((text) => h('p.retired', null, prose(text))),
    ),
    m.files.length > 0 && section('Files', h('ul.chips', null, m.files.map(file))),
    entries(
      'Supersedes',
      m.supersedes.map((old) => [h('a.retired', { href: here({ id: old.id }) }, memoryText(old)), when(old.created_at)]),
    ),
    entries('Injected', m.injections.map(injection)) ||
      section('Injected', h('p.quiet', null, 'Not handed to Claude in the last 30 days.')),
  ];
}
