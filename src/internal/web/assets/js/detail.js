// One memory, and all that can be done to it.
import { go, here, param, params, to } from './address.js';
import { feed } from './api.js';
import * as changes from './changes.js';
import { fill, h, refill } from './dom.js';
import { drafts, editor, showRefusal } from './editor.js';
import { evidence } from './evidence.js';
import { isHistory } from './format.js';
import { icon } from './icons.js';
import { showMatch } from './markdown.js';
import { button, empty, iconButton, kindBadge, marks, memoryText, notice, staleness } from './parts.js';

export function detailPane({ changed, close }) {
  const element = h('aside.detail', { id: 'detail', 'aria-label': 'The open memory', tabindex: '-1', hidden: true });
  const trouble = h('div');
  let opened = '';
  let memory;

  const wanted = () => ({ id: opened, ...params('q', 'from') });
  const head = (...labels) => h('header.detail-head', null, h('div.labels', null, labels), iconButton('Close', 'close', close));
  const load = feed(
    'memory',
    (loaded) => {
      const editing = memory?.id === loaded.id && drafts.get(loaded.id);
      const opening = !memory;
      memory = loaded;
      if (!editing) draw();
      showMatch(element, { scroll: opening });
    },
    (error) => {
      if (memory?.id === opened && drafts.get(opened)) return; // the typed text stays in sight
      memory = null;
      fill(
        element,
        head(),
        error.code === 'not_found'
          ? empty('memories', 'This memory is gone', 'It was forgotten, or it belongs to another project.')
          : notice(error.message),
      );
    },
  );

  const act = changes.oneAtATime(element, {
    done() {
      fill(trouble);
      return changed();
    },
    async refused(error) {
      const id = opened;
      await showRefusal(error, id, trouble);
      if (id === opened) load(wanted());
      else fill(trouble);
    },
  });

  async function forget(m) {
    if (!(await changes.forget([m]))) return false;
    if (param('id') === m.id) go(here({ id: '' }), { replace: true });
    document.getElementById('view').focus();
    return true;
  }

  function actions(m) {
    const action = (key, label, symbol, make, props) => button(label, symbol, () => act(make), { 'data-key': key, ...props });
    const movable = !isHistory(m) && !m.shared_file;
    const active = m.status === 'active';
    const dismissed = m.status === 'dismissed';
    return h(
      'div.actions',
      null,
      !m.shared_file && button('Edit', 'edit', edit, { 'data-key': 'edit' }),
      m.pinned && action('pin', 'Unpin', 'pin', () => changes.unpin([m])),
      !m.pinned && active && action('pin', 'Pin', 'pin', () => changes.pin([m])),
      active &&
        !isHistory(m) &&
        action('status', 'Mark done', 'check', () => changes.setStatus(m, 'done', 'Marked done: it is no longer injected.')),
      !active && !dismissed && action('status', 'Make active', 'refresh', () => changes.setStatus(m, 'active', 'Active again.')),
      dismissed
        ? action('dismiss', 'Restore', 'refresh', () => changes.restore([m]))
        : action('dismiss', 'Dismiss', 'dismiss', () => changes.dismiss([m])),
      movable && !m.global && action('personal', 'Make personal', 'person', () => changes.makePersonal(m)),
      movable && active && !m.shared_as && action('share', 'Share', 'share', () => changes.share(m)),
      action('forget', 'Forget', 'trash', () => forget(m), { 'data-tone': 'caution' }),
    );
  }

  function endEdit() {
    drafts.drop(memory.id);
    fill(trouble);
    draw();
    element.querySelector('[data-key=edit]')?.focus();
  }

  function save(edited) {
    const { id } = memory;
    act(() =>
      changes.change('memory/edit', { id }, edited, (result) => {
        drafts.drop(id);
        if (memory?.id === id) {
          memory = { ...memory, ...result.memory };
          endEdit();
        }
        return 'Saved.';
      }),
    );
  }

  function draw() {
    const m = memory;
    const text = h('div.detail-text', null, memoryText(m));
    if (m.kind === 'note') {
      return refill(
        element,
        head(kindBadge(m.kind)),
        h('div.actions', null, h('a.button', { href: to('graph', { node: m.id }) }, icon('graph'), 'Show in the graph')),
        text,
      );
    }
    refill(
      element,
      head(kindBadge(m.kind), marks(m)),
      drafts.get(m.id)
        ? editor(m, { trouble, save, cancel: endEdit })
        : [
            text,
            staleness(m),
            m.shortfall && h('p.aside', null, `Pinned, but ${m.shortfall}.`),
            m.superseded_by && h('p.aside', null, 'Replaced by ', h('a', { href: here({ id: m.superseded_by }) }, 'a newer memory'), '.'),
            actions(m),
            trouble,
          ],
      evidence(m),
    );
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
    if (id) return load(wanted());
  }

  return { element, show, edit, cancel: load.cancel };
}
