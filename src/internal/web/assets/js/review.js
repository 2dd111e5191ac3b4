// The Review view: what conflicts, what was newly learned and what has gone stale.
import { go, here, page, to } from './address.js';
import { feed } from './api.js';
import * as changes from './changes.js';
import { fill, h, refill } from './dom.js';
import { drafts, editor, showRefusal } from './editor.js';
import { count } from './format.js';
import { button, empty, heading, kindBadge, marks, memoryText, notice, pager, staleness, when } from './parts.js';

const pageSize = 20;
const concerns = {
  edit: 'Edited on two machines',
  conflict: 'In conflict: which wins?',
  guard: 'Told, and broken anyway',
  new: 'Newly learned',
  stale: 'Gone stale',
};

const keep = (memory, other) => changes.change('review/keep', { id: memory.id, against: other?.id }, {}, 'Kept.');

const settle = (winner, loser) => changes.change('review/settle', { winner: winner.id, loser: loser.id }, {}, ({ done }) => done);

function claim(memory, buttons) {
  const { quote } = memory.evidence;
  return h(
    'div.statement',
    null,
    h('p.labels', null, kindBadge(memory.kind), marks(memory), when(memory.last_seen)),
    h('p', null, h('a', { href: to('memories', { id: memory.id }) }, memoryText(memory))),
    staleness(memory),
    quote && !memory.text.includes(quote) && h('blockquote', null, quote.slice(0, 400)),
    h('div.choices', null, buttons),
  );
}

function writtenLine({ file, text }, buttons) {
  return h('div.statement', null, h('p.labels', null, file), h('p', null, text), h('div.choices', null, buttons));
}

export function open(root) {
  const tally = h('span', { role: 'status' });
  const body = h('div.stack', { id: 'review', tabindex: '-1' });
  fill(root, h('div.page', null, heading('Review', tally), body));
  const act = changes.oneAtATime(body, { done: update });
  let shown;

  function edit(memory) {
    drafts.begin(memory);
    draw();
    body.querySelector(`[data-key="text-${CSS.escape(memory.id)}"]`).focus();
  }

  // statement is a memory with its buttons, or the form in which it is being edited.
  function statement(memory, ...buttons) {
    const { id } = memory;
    if (!drafts.get(id)) return claim(memory, buttons);
    const trouble = h('div');
    function endEdit() {
      drafts.drop(id);
      draw();
    }
    const saving = changes.oneAtATime(body, {
      done: () => update().then(endEdit),
      refused: (error) => showRefusal(error, id, trouble),
    });
    const save = (edited) => saving(() => changes.change('memory/edit', { id }, edited, 'Saved.'));
    return h('div.statement', null, editor(memory, { trouble, save, cancel: endEdit }));
  }

  // Buttons are keyed by their place, so that after an answer the focus is on the next question's.
  function card({ concern, memory, other, line, guard, rivals = [], cannot_keep: cannotKeep }, place) {
    const choice = (name, label, symbol, make) => button(label, symbol, () => act(make), { 'data-key': `${name}-${place}` });
    const editButton = (m) => !m.shared_file && button('Edit', 'edit', () => edit(m), { 'data-key': `edit-${m.id}` });
    if (guard) {
      return h(
        'li.card',
        null,
        statement(
          memory,
          choice('guard', 'Guard it', 'check', () => changes.change('review/guard', {}, guard, 'Guarded.')),
          choice('unguarded', 'Leave it unguarded', 'dismiss', () => changes.change('review/no-guard', {}, guard, 'Left unguarded.')),
        ),
        h(
          'p.aside',
          null,
          'A guard would stop ',
          h('code', null, guard.command),
          guard.needs ? [' unless ', h('code', null, guard.needs), ' has passed since the last edit'] : ' once',
          '. A second try goes through.',
        ),
      );
    }
    if (concern === 'conflict') {
      const rival = other ?? line;
      const wins = (name, winner, loser) =>
        choice(name, loser.global ? 'This wins, in this project' : 'This wins', 'check', () => settle(winner, loser));
      const choices = [wins('second', rival, memory), choice('keep', 'Keep both', 'check', () => keep(memory, rival))];
      return h(
        'li.card',
        null,
        statement(memory, wins('first', memory, rival), editButton(memory)),
        other ? statement(other, ...choices, editButton(other)) : writtenLine(line, choices),
      );
    }
    return h(
      'li.card',
      null,
      statement(
        memory,
        !cannotKeep && choice('keep', 'Keep', 'check', () => keep(memory)),
        editButton(memory),
        choice('dismiss', 'Dismiss', 'dismiss', () => changes.dismiss([memory])),
        concern === 'new' && choice('share', 'Share', 'share', () => changes.share(memory)),
      ),
      rivals.map((text) => h('p.aside', null, `Another edit said: ${text}`)),
    );
  }

  function draw() {
    const { questions, total } = shown;
    if (total && !questions.length) return go(here({ page: Math.ceil(total / pageSize) }), { replace: true });
    fill(tally, total ? `${count(total, 'question')}: what you keep is not asked about again` : '');
    const groups = Map.groupBy(questions, (question) => question.concern);
    refill(
      body,
      !total && empty('review', 'Nothing to review', 'What is newly learned, what conflicts and what goes stale will wait for you here.'),
      [...groups].map(([concern, list]) => [
        h('h2', null, concerns[concern]),
        h(
          'ul.stack',
          null,
          list.map((q) => card(q, questions.indexOf(q))),
        ),
      ]),
      pager(total, pageSize),
    );
  }

  const load = feed(
    'review',
    (loaded) => {
      shown = loaded;
      draw();
    },
    (error) => fill(body, notice(error.message)),
  );

  function update() {
    return load({ limit: pageSize, offset: (page() - 1) * pageSize });
  }

  return { update, leave: load.cancel };
}
