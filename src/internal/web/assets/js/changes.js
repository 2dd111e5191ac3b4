// The changes that can be made to memories, from any view. Each is given the memories
// that the user saw when they chose it, and resolves to whether it was made.
import { param } from './address.js';
import { post } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { ask, memoryText, toast } from './parts.js';

// change posts to a route, and says what was done. It throws the server's refusal.
// opposite, if there is one, is the route and body that undo it.
export async function change(route, values, body, done, opposite) {
  const project = param('project'); // another may be on show by the time of the undoing
  const undo = opposite && (() => change(opposite.route, { project, ...values }, opposite.body, 'Undone.'));
  const { warnings, ...result } = await post(route, values, body);
  toast(typeof done === 'string' ? done : done(result), { undo });
  for (const message of warnings) toast(message, { warning: true });
  return true;
}

const them = (memories) => (memories.length === 1 ? 'this memory' : count(memories.length, 'memory', 'memories'));
const tally = (memories) => (memories.length === 1 ? '' : ` ${count(memories.length, 'memory', 'memories')}`);

function many(route, done, opposite) {
  return (memories) => {
    const body = { ids: memories.map((m) => m.id) };
    return change(`memories/${route}`, {}, body, done(tally(memories)), opposite && { route: `memories/${opposite}`, body });
  };
}

export const pin = many('pin', (n) => `Pinned${n}.`, 'unpin');
export const unpin = many('unpin', (n) => `Unpinned${n}.`, 'pin');
export const dismiss = many('dismiss', (n) => `Dismissed${n}: no longer recalled, and not learned again.`, 'restore');
export const restore = many('restore', (n) => `Restored${n}.`, 'dismiss');

export async function forget(memories) {
  const why = [
    h(
      'ul',
      null,
      memories.map((m) =>
        h('li', null, h('blockquote', null, memoryText({ ...m, text: m.text.slice(0, memories.length > 1 ? 120 : 400) }))),
      ),
    ),
    h('p', null, 'What is forgotten is erased from the database and its backup, and is not learned again. This cannot be undone.'),
  ];
  return (
    (await ask(`Forget ${them(memories)}?`, why, 'Forget', { danger: true })) && many('forget', (n) => `Forgot${n || ' it'}.`)(memories)
  );
}

export function setStatus({ id, status: was }, status, done) {
  // Why a memory was stale or superseded is not the user's to set again.
  const opposite = (was === 'active' || was === 'done') && { route: 'memory/edit', body: { status: was } };
  return change('memory/edit', { id }, { status }, done, opposite);
}

export async function makePersonal({ id }) {
  const why = h('p', null, 'It leaves this project’s memory, and every project on this machine recalls it.');
  return (
    (await ask('Make this memory personal?', why, 'Make personal')) &&
    change('memory/personal', { id }, {}, 'Every project now recalls it.')
  );
}

export async function share({ id }) {
  const why = h('p', null, 'Its text is written to a file in the repository, for your teammates. Its evidence stays on this machine.');
  return (
    (await ask('Share this memory?', why, 'Share')) &&
    change('memory/share', { id }, {}, ({ file }) => `Wrote \`${file}\`. Review and commit it.`)
  );
}

// oneAtATime returns a function that makes a change, unless one is under way in the element.
// The element is shown as busy until done has drawn it anew, since until then its buttons are about what was.
export function oneAtATime(element, { done, refused = (error) => toast(error.message, { warning: true }) }) {
  return async (make) => {
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    try {
      if (await make()) await done();
    } catch (error) {
      await refused(error);
    } finally {
      element.ariaBusy = null;
    }
  };
}
