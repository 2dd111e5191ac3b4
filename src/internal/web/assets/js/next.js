// The Next session view: the pack, and what a prompt would recall.
import { to } from './address.js';
import { feed } from './api.js';
import { debounce, fill, h, refill } from './dom.js';
import { count, number } from './format.js';
import { button, copy, empty, heading, kindBadge, memoryText, notice } from './parts.js';

const size = (block) => `${number(block.chars)} of ${number(block.budget)} characters`;
const switchedOff = () =>
  empty('alert', 'Recall is off', 'The mode is `off`, so Claude is told nothing. `carryover config set mode auto` turns it on.');
const colourOf = (section) => ({ colour: `var(--series-${section % 8})` });

function meter(block) {
  const length = (section) =>
    section.lines.reduce((sum, line) => sum + [...line.text].length + 1, section.title ? section.title.length + 2 : 0);
  const framing = block.sections.reduce((rest, section) => rest - length(section), block.chars);
  const part = (chars, vars) => h('span', { vars: { share: `${(100 * chars) / block.budget}%`, ...vars } });
  return h(
    'div.budget',
    null,
    h('p', null, h('strong', null, size(block)), h('span.quiet', null, `about ${count(block.tokens, 'token')}`)),
    h(
      'div.meter',
      {
        role: 'meter',
        'aria-label': 'Share of the budget',
        'aria-valuenow': block.chars,
        'aria-valuemin': 0,
        'aria-valuemax': block.budget,
      },
      part(framing),
      block.sections.map((section, i) => part(length(section), colourOf(i))),
    ),
  );
}

// exact shows the block's text, character for character, with each memory's line as a link.
function exact(block) {
  const pieces = [];
  let rest = block.text;
  const take = (text, element) => {
    const at = rest.indexOf(`${text}\n`);
    if (at < 0) return;
    pieces.push(
      at > 0 && h('span.frame', null, rest.slice(0, at)),
      fill(
        element,
        text.split('\n').map((line) => h('span', null, `${line}\n`)),
      ),
    );
    rest = rest.slice(at + text.length + 1);
  };
  block.sections.forEach((section, i) => {
    if (section.title) take(`${section.title}:`, h('strong', { vars: colourOf(i) }));
    for (const { text, memory } of section.lines) {
      take(
        text,
        memory ? h('a.line', { href: to('memories', { id: memory.id }), title: memory.why, 'data-key': memory.id }) : h('span.line'),
      );
    }
  });
  return h('pre.exact', { id: 'pack' }, pieces, h('span.frame', null, rest));
}

function shortfall({ id, text, why }) {
  return h('p.aside', null, 'Pinned, but ', why, ': ', h('a', { href: to('memories', { id }) }, `${text.slice(0, 60)}…`));
}

function showPack(block) {
  if (block.mode === 'off') return switchedOff();
  if (!block.text)
    return empty(
      'next',
      'Nothing to carry over yet',
      'The next session starts with no notes. Work with Claude Code here, run `carryover import`, or pin a memory.',
    );
  return [meter(block), exact(block)];
}

function showRecall(block) {
  if (block.mode === 'off') return switchedOff();
  if (block.trivial) return h('p.verdict', null, 'Nothing would be recalled: the prompt says too little to look anything up.');
  if (!block.text)
    return h('p.verdict', null, 'Nothing would be recalled. No memory is close enough to this prompt, so it costs no tokens.');
  const lines = block.sections.flatMap((section) => section.lines);
  return [
    h(
      'ul.recalled',
      null,
      lines.map(({ text, memory }) =>
        h(
          'li',
          null,
          !memory
            ? text
            : h(
                'a',
                { href: to('memories', { id: memory.id }) },
                kindBadge(memory.kind),
                h('p.row-text', null, memoryText(memory)),
                memory.why && h('p.why', null, h('b', null, 'Why'), memory.why),
              ),
        ),
      ),
    ),
    h('details', null, h('summary', null, `As injected: ${size(block)}`), h('pre.exact', null, block.text)),
    h('p.quiet', null, 'In a session, what Claude has been told already is not repeated.'),
  ];
}

export function open(root) {
  let text = '';
  const pack = h('div');
  const recalled = h('div.recall', { id: 'recalled', 'aria-live': 'polite' });
  const copyButton = button('Copy', 'copy', () => copy(text), { hidden: true });
  // A prompt may hold anything, so it stays out of the address and the browser's history.
  const prompt = h(
    'textarea',
    {
      id: 'prompt',
      rows: 3,
      'aria-label': 'A prompt to try',
      placeholder: 'Type what you would ask Claude…',
      oninput: debounce(tryPrompt, 200),
    },
    sessionStorage.getItem('prompt'),
  );
  prompt.addEventListener('input', () => sessionStorage.setItem('prompt', prompt.value));

  fill(
    root,
    h(
      'div.page',
      null,
      heading('Next session', 'Exactly what Claude will be told, and what a prompt would add.'),
      h(
        'div.columns',
        null,
        h('section.card', null, h('header', null, h('h2', null, 'When it starts'), copyButton), pack),
        h('section.card', null, h('header', null, h('h2', null, 'Try a prompt')), prompt, recalled),
      ),
    ),
  );

  const loadPack = feed(
    'pack',
    (block) => {
      text = block.text;
      copyButton.hidden = !text;
      refill(pack, block.shortfalls?.map(shortfall), showPack(block));
    },
    (error) => fill(pack, notice(error.message)),
  );
  const loadRecall = feed(
    'recall',
    (block) => fill(recalled, showRecall(block)),
    (error) => fill(recalled, notice(error.message)),
  );

  function tryPrompt() {
    if (prompt.value.trim()) return loadRecall({}, { prompt: prompt.value });
    loadRecall.clear();
    fill(recalled, h('p.quiet', null, 'See which memories it would bring up, and why. Nothing is stored or sent to a model.'));
  }

  return { update: () => Promise.all([loadPack(), tryPrompt()]) };
}
