// The form that corrects a memory.
import { param } from './address.js';
import { get } from './api.js';
import { fill, h } from './dom.js';
import { capital, kinds } from './format.js';
import { button, kindBadge, notice } from './parts.js';

const slot = (id) => `draft ${param('project')} ${id}`;
const fieldsOf = (memory) => ({ text: memory.text, kind: memory.kind, files: memory.files.join('\n') });
const contentOf = ({ text, kind, files }) => ({ text, kind, files });

// A draft lasts until it is saved or cancelled: a refusal, another view or a reload keeps it.
// It holds what is typed, what the fields began with, and the newest content that the user has seen.
export const drafts = {
  get: (id) => JSON.parse(sessionStorage.getItem(slot(id))),
  put: (id, parts) => sessionStorage.setItem(slot(id), JSON.stringify({ ...drafts.get(id), ...parts })),
  drop: (id) => sessionStorage.removeItem(slot(id)),
  begin: (memory) =>
    drafts.get(memory.id) ?? drafts.put(memory.id, { typed: fieldsOf(memory), began: fieldsOf(memory), seen: contentOf(memory) }),
  saw: (memory) => drafts.put(memory.id, { seen: contentOf(memory) }),
};

// showRefusal says why a change was not made. After a conflict it shows the newer content, which another save then replaces.
export async function showRefusal(error, id, trouble) {
  if (error.code !== 'conflict') return fill(trouble, notice(error.message));
  const newer = await get('memory', { id });
  drafts.saw(newer);
  const files = newer.files.map((file) => `\n${file}`);
  fill(
    trouble,
    notice('It was changed elsewhere while you were editing it, and now reads as below. Save again to replace that, or cancel to keep it.'),
    h('blockquote', null, kindBadge(newer.kind), '\n', newer.text, files),
  );
}

export function editor(memory, { trouble, save, cancel }) {
  const { typed: draft, began } = drafts.get(memory.id);
  const typed = () => Object.fromEntries(new FormData(form));

  // Only what differs is sent. A field has plain line ends, whatever the memory has.
  function changes() {
    const edit = Object.fromEntries(Object.entries(typed()).filter(([name, value]) => value !== began[name].replace(/\r\n?/g, '\n')));
    if ('files' in edit)
      edit.files = edit.files
        .split('\n')
        .map((file) => file.trim())
        .filter(Boolean);
    return Object.keys(edit).length ? edit : null;
  }

  function onsubmit(event) {
    event.preventDefault();
    if (changes()) save({ ...changes(), was: drafts.get(memory.id).seen });
    else cancel();
  }

  function onkeydown(event) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    if (!changes()) cancel(); // one stray key must not cost what was typed
  }

  const form = h(
    'form.editor',
    { onsubmit, onkeydown, oninput: () => drafts.put(memory.id, { typed: typed() }) },
    h('label', null, 'Text', h('textarea', { name: 'text', rows: 6, 'data-key': `text-${memory.id}` }, draft.text)),
    h(
      'label',
      null,
      'Kind',
      h(
        'select',
        { name: 'kind' },
        kinds.map((kind) => h('option', { value: kind, selected: kind === draft.kind }, capital(kind))),
      ),
    ),
    h('label', null, 'Files, one to a line', h('textarea', { name: 'files', rows: 2, spellcheck: 'false' }, draft.files)),
    trouble,
    h('div.buttons', null, button('Cancel', null, cancel), h('button.button', { type: 'submit', 'data-tone': 'primary' }, 'Save')),
  );
  return form;
}
