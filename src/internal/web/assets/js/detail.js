// One memory: its evidence and history, and all that can be done to it.
import { go, here, to } from './address.js';
import { feed, post } from './api.js';
import { fill, h, refill } from './dom.js';
import { editor, drafts } from './editor.js';
import { count, isHistory, moment } from './format.js';
import { icon } from './icons.js';
import { ask, button, empty, iconButton, kindBadge, marks, memoryText, notice, toast, when } from './parts.js';

const sources = { rule: 'Read from a session', model: 'Distilled by a model', user: 'You', agent: 'Saved by Claude', import: 'Imported' };
const events = {
  'session-start': 'At the start of a session', 'user-prompt-submit': 'For a prompt', 'pre-tool-use': 'Before a tool ran',
  'post-tool-use': 'After a tool ran', 'post-tool-use-failure': 'After a tool failed', 'subagent-start': 'For a subagent',
};

const section = (title, ...body) => h('section', null, h('h3', null, title), body);

function evidence(m) {
  const code = (text) => text && h('code', { title: text }, text);
  const facts = [
    ['Source', sources[m.source]],
    ['Created', moment(m.created_at)],
    ['Seen', m.count > 1 && `${count(m.count, 'time')}, last on ${moment(m.last_seen)}`],
    ['Session', m.session_id && h('a', { href: to('memories', { session: m.session_id, id: m.id }), title: 'All that this session left' }, code(m.session_id))],
    ['Message', code(m.evidence.message_id)],
    ['Branch', code(m.evidence.branch)],
    ['Commit', code(m.evidence.commit)],
    ['Shared as', code(m.shared_file)],
    ['Id', code(m.id)],
  ];
  return section('Evidence',
    m.evidence.quote && h('blockquote', null, m.evidence.quote),
    h('dl.facts', null, facts.map(([name, value]) => value && [h('dt', null, name), h('dd', null, value)])));
}

function history(m) {
  return [
    m.files.length > 0 && section('Files', h('ul.chips', null, m.files.map((file) =>
      h('li', null, h('a.chip', { href: to('memories', { file, id: m.id }), title: `All that is tied to ${file}` }, file))))),
    m.supersedes.length > 0 && section('Supersedes', h('ul.entries', null, m.supersedes.map((old) =>
      h('li', null, h('a.retired', { href: here({ id: old.id }) }, memoryText(old)), when(old.created_at))))),
    section('Injected', m.injections.length === 0
      ? h('p.quiet', null, 'Not handed to Claude in the last 30 days.')
      : h('ul.entries', null, m.injections.map((i) =>
        h('li', null, h('div', null, events[i.event] ?? i.event, i.why && h('p.quiet', null, i.why)), when(i.at))))),
  ];
}

export function detailPane({ changed, close }) {
  const element = h('aside.detail', { id: 'detail', 'aria-label': 'The open memory', tabindex: '-1', hidden: true });
  const trouble = h('div');
  let opened = '';
  let memory;

  const head = (...labels) => h('header.detail-head', null, h('div.labels', null, labels), iconButton('Close', 'close', close));
  const load = feed('memory', (loaded) => {
    const editing = memory?.id === loaded.id && drafts.get(loaded.id);
    memory = loaded;
    if (!editing) draw();
  }, (error) => {
    if (memory?.id === opened && drafts.get(opened)) return; // the typed text stays in sight
    memory = null;
    fill(element, head(), error.code === 'not_found' ? empty('memories', 'This memory is gone', 'It was forgotten, or it belongs to another project.') : notice(error.message));
  });

  // act makes a change, and reports whether it was made.
  async function act(route, body, done) {
    // Forgetting rewrites the database, which takes a while in a large project.
    if (element.ariaBusy) return false;
    element.ariaBusy = 'true';
    try {
      const result = await post(`memory/${route}`, { id: memory.id }, body);
      toast(done(result));
      result.warnings.forEach((message) => toast(message, { warning: true }));
      fill(trouble);
      return true;
    } catch (error) {
      fill(trouble, notice(error.message));
      return false;
    } finally {
      element.ariaBusy = null;
    }
  }

  const set = (edit, message) => async () => (await act('edit', edit, () => message)) && changed();

  async function makePersonal() {
    const why = h('p', null, 'It leaves this project’s memory, and every project on this machine recalls it.');
    if (await ask('Make this memory personal?', why, 'Make personal') && await act('personal', {}, () => 'Every project now recalls it.')) changed();
  }

  async function share() {
    const why = h('p', null, 'Its text is written to a file in the repository, for your teammates. Its evidence stays on this machine.');
    if (await ask('Share this memory?', why, 'Share')) await act('share', {}, ({ file }) => `Wrote \`${file}\`. Review and commit it.`);
  }

  async function forget() {
    const why = [h('blockquote', null, memoryText({ ...memory, text: memory.text.slice(0, 400) })), h('p', null, 'It is erased from the database and its backup, and is not learned again. This cannot be undone.')];
    if (!await ask('Forget this memory?', why, 'Forget', { danger: true }) || !await act('forget', {}, () => 'Forgotten.')) return;
    go(here({ id: '' }), { replace: true });
    document.getElementById('view').focus();
  }

  function actions(m) {
    const action = (key, label, symbol, onclick, props) => button(label, symbol, onclick, { 'data-key': key, ...props });
    const movable = !isHistory(m) && !m.shared_file;
    const active = m.status === 'active';
    return h('div.actions', null,
      !m.shared_file && action('edit', 'Edit', 'edit', edit),
      m.pinned ? action('pin', 'Unpin', 'pin', set({ pinned: false }, 'Unpinned.'))
        : active && action('pin', 'Pin', 'pin', set({ pinned: true }, 'Pinned: every session now starts with it.')),
      active ? !isHistory(m) && action('status', 'Mark done', 'check', set({ status: 'done' }, 'Marked done: it is no longer injected.'))
        : action('status', 'Make active', 'refresh', set({ status: 'active' }, 'Active again.')),
      movable && !m.global && action('personal', 'Make personal', 'person', makePersonal),
      movable && active && action('share', 'Share', 'share', share),
      action('forget', 'Forget', 'trash', forget, { 'data-tone': 'caution' }));
  }

  function endEdit() {
    drafts.drop(memory.id);
    fill(trouble);
    draw();
    element.querySelector('[data-key=edit]')?.focus();
  }

  async function save(changes) {
    const { id } = memory;
    const accept = (result) => {
      drafts.drop(id);
      if (memory?.id === id) memory = { ...memory, ...result.memory };
      return 'Saved.';
    };
    if (!await act('edit', changes, accept)) return;
    if (memory?.id === id) endEdit();
    changed();
  }

  function draw() {
    const m = memory;
    const text = h('div.detail-text', null, memoryText(m));
    if (m.kind === 'note') {
      return refill(element, head(kindBadge(m.kind)),
        h('div.actions', null, h('a.button', { href: to('graph', { node: m.id }) }, icon('graph'), 'Show in the graph')), text);
    }
    refill(element, head(kindBadge(m.kind), marks(m)),
      drafts.get(m.id) ? editor(m, { trouble, save, cancel: endEdit }) : [
        text,
        m.stale_reason && h('p.aside', null, `Stale: ${m.stale_reason}.`),
        m.superseded_by && h('p.aside', null, 'Replaced by ', h('a', { href: here({ id: m.superseded_by }) }, 'a newer memory'), '.'),
        actions(m), trouble,
      ],
      evidence(m), history(m));
  }

  function edit() {
    if (!memory || memory.shared_file || memory.kind === 'note') return;
    drafts.begin(memory);
    fill(trouble);
    draw();
    element.querySelector('textarea').focus();
  }

  function show(id) {
    element.hidden = !id;
    if (id !== opened) {
      [opened, memory] = [id, null];
      load.clear();
      fill(trouble);
      fill(element).scrollTo(0, 0);
      // In a narrow window the pane has taken the place of the list, and of its focus.
      if (id && !document.activeElement.checkVisibility()) element.focus();
    }
    if (id) load({ id });
  }

  return { element, show, edit, cancel: load.cancel };
}
