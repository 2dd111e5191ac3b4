// The memories that are ticked in a list, and what can be done to them all.
import { page } from './address.js';
import { get } from './api.js';
import * as changes from './changes.js';
import { h, refill } from './dom.js';
import { count } from './format.js';
import { button } from './parts.js';

// forThoseLeft makes a change, without the memories that have been forgotten elsewhere since they were ticked.
async function forThoseLeft(make, memories) {
  try {
    return await make(memories);
  } catch (error) {
    if (error.code !== 'not_found') throw error;
    const found = await Promise.allSettled(memories.map(({ id }) => get('memory', { id })));
    const left = memories.filter((_, i) => found[i].reason?.code !== 'not_found');
    return left.length === 0 || make(left);
  }
}

export function selection({ changed }) {
  const element = h('div.selection', { id: 'selection', tabindex: '-1' });
  const ticked = new Map();
  const boxes = new Map();
  let offered = [];
  let list, offeredPage;

  const act = changes.oneAtATime(element, {
    done() {
      tick([...ticked.values()], false);
      return changed();
    },
  });

  function tick(memories, on) {
    for (const memory of memories) {
      if (on) ticked.set(memory.id, memory);
      else ticked.delete(memory.id);
    }
    for (const [id, box] of boxes) box.checked = ticked.has(id);
    draw();
  }

  // An action is offered for the ticked memories that it applies to.
  function action(label, symbol, make, applies, props) {
    const memories = [...ticked.values()].filter(applies);
    return (
      memories.length > 0 &&
      button(label, symbol, () => act(() => forThoseLeft(make, memories)), { 'data-key': label.toLowerCase(), ...props })
    );
  }

  function draw() {
    const all = h('input', {
      type: 'checkbox',
      'data-key': 'all',
      checked: ticked.size > 0,
      onchange: () => tick(all.checked ? offered : [...ticked.values()], all.checked),
    });
    all.indeterminate = ticked.size > 0 && !offered.every((memory) => ticked.has(memory.id));
    refill(
      element,
      offered.length > 0 && [
        h('label', null, all, ticked.size ? `${count(ticked.size, 'memory', 'memories')} selected` : 'Select all on this page'),
        action('Pin', 'pin', changes.pin, (m) => !m.pinned && m.status === 'active'),
        action('Unpin', 'pin', changes.unpin, (m) => m.pinned),
        action('Dismiss', 'dismiss', changes.dismiss, (m) => m.status !== 'dismissed'),
        action('Restore', 'refresh', changes.restore, (m) => m.status === 'dismissed'),
        action('Forget', 'trash', changes.forget, () => true, { 'data-tone': 'caution' }),
      ],
    );
  }

  // offer names the memories on show. A vault's notes are not carryover's to change.
  function offer(memories) {
    const gone = page() === offeredPage ? offered.filter(({ id }) => !memories.some((memory) => memory.id === id)) : [];
    for (const { id } of gone) ticked.delete(id);
    offeredPage = page();
    offered = memories.filter((memory) => memory.kind !== 'note');
    boxes.clear();
    tick(
      offered.filter((memory) => ticked.has(memory.id)),
      true,
    );
  }

  function toggle(id) {
    tick(
      offered.filter((memory) => memory.id === id),
      !ticked.has(id),
    );
  }

  function tickBox(memory) {
    const box = h('input', {
      type: 'checkbox',
      tabindex: '-1',
      'aria-label': 'Select',
      checked: ticked.has(memory.id),
      disabled: memory.kind === 'note',
      onchange: () => toggle(memory.id),
    });
    boxes.set(memory.id, box);
    return h('label.tick-box', null, box);
  }

  // within drops the ticks when the list becomes another, in which they could not be seen.
  function within(name) {
    if (name !== list) tick([...ticked.values()], false);
    list = name;
  }

  return { element, offer, toggle, tickBox, within };
}
