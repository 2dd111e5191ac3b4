// The changes that can be made to memories, from any view. Each is given the memories
// that the user saw when they chose it, and resolves to whether it was made.
import { post } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { ask, memoryText, toast } from './parts.js';

// change posts to a route, and says what was done. It throws the server's refusal.
export async function change(route, values, body, done) {
  const { warnings, ...result } = await post(route, values, body);
  toast(typeof done === 'string' ? done : done(result));
  for (const message of warnings) toast(message, { warning: true });
  return true;
}

const them = (memories) => (memories.length === 1 ? 'this memory' : count(memories.length, 'memory', 'memories'));
const tally = (memories) => (memories.length === 1 ? '' : ` ${count(memories.length, 'memory', 'memories')}`);
const many = (route, done) => (memories) => change(`memories/${route}`, {}, { ids: memories.map((m) => m.id) }, done(tally(memories)));

export const pin = many('pin', (n) => `Pinned${n}.`);
export const unpin = many('unpin', (n) => `Unpinned${n}.`);
export const dismiss = many('dismiss', (n) => `Dismissed${n}: no longer recalled, and not learned again. Restore undoes it.`);
export const restore = many('restore', (n) => `Restored${n}.`);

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

export const setStatus = ({ id }, status, done) => change('memory/edit', { id }, { status }, done);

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

// oneAtATime returns a function that makes a change, unless one is under way in the element:
// forgetting rewrites the database, which takes a while in a large project.
export function oneAtATime(element, { done, refused = (error) => toast(error.message, { warning: true }) }) {
  return async (make) => {
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    try {
      if (await make()) done();
    } catch (error) {
      await refused(error);
    } finally {
      element.ariaBusy = null;
    }
  };
}
