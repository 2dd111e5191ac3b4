// The shell: it picks the project and the view, and keeps them in step with the address.
import { go, here, param, to, view, withQuery } from './address.js';
import { get, post, stopped } from './api.js';
import { released } from './clicks.js';
import { fill, h, refill, typing } from './dom.js';
import { icon } from './icons.js';
import { ask, iconButton, notice, toast } from './parts.js';

// Each view is the module of its name, loaded when it is first shown. Its open()
// fills a root and returns {update, key, leave}; only update is required.
const views = {
  playbook: 'Playbook',
  memories: 'Memories',
  timeline: 'Timeline',
  next: 'Next session',
  cost: 'Cost',
  graph: 'Graph',
  activity: 'Activity',
  review: 'Review',
};

const shortcuts = [
  [['1', '…', '8'], 'Go to a view'],
  [['/'], 'Search, or try a prompt'],
  [['↓', '↑', 'j', 'k'], 'Move through a list'],
  [['Enter'], 'Open'],
  [['x'], 'Select a memory'],
  [['e'], 'Edit the open memory'],
  [['Ctrl', 'Enter'], 'Save an edit'],
  [['Esc'], 'Close'],
  [['+', '−', '0'], 'Zoom the graph, or fit it'],
];

const main = document.getElementById('view');
const problems = document.getElementById('problems');
const picker = document.getElementById('project');
let current = {};
let refreshed;

async function route() {
  const [name, project] = [view(), param('project')];
  if (name !== current.name || project !== current.project) {
    current.leave?.();
    if (project !== current.project) fill(problems);
    const opening = { name, project };
    current = opening;
    showPlace(name, project);
    const module = await import(`./${name}.js`).catch(() => null);
    if (current !== opening) return;
    const root = h(`div.view.${name}`);
    fill(main, module ? root : notice(stopped));
    Object.assign(current, module?.open(root));
  }
  await current.update?.();
  // After the view has its data, since in a large project this is the slower.
  if (refreshed !== param('project')) refresh();
}

function showPlace(name, project) {
  picker.value = project;
  document.title = [views[name], picker.selectedOptions[0]?.text, 'carryover'].filter(Boolean).join(' · ');
  refill(
    document.getElementById('views'),
    Object.entries(views).map(([id, title], i) =>
      h(
        'a',
        { href: to(id), 'aria-current': id === name && 'page', 'data-key': id },
        icon(id),
        h('span', null, title),
        h('kbd', { 'aria-hidden': 'true' }, `${i + 1}`),
      ),
    ),
  );
}

// refresh takes in shared memories, deleted files and new notes, as a session's start would, and new projects.
async function refresh() {
  const project = param('project');
  refreshed = project;
  // Whatever stops these stops the view's own request too, which says so.
  get('projects', { project: '' }).then(
    ({ projects }) => listProjects(projects),
    () => {},
  );
  const found = await post('refresh').catch(() => ({ warnings: [], problems: [] }));
  await released();
  if (project !== param('project')) return;
  const standing = (message) => found.problems.some((problem) => problem.includes(message));
  for (const message of found.warnings) if (!standing(message)) toast(message, { warning: true });
  fill(problems, found.problems.map(notice));
  current.update?.();
}

function listProjects(projects) {
  // Filling it anew would close it in the user's hand.
  const listed = JSON.stringify(projects.map((p) => [p.id, p.name]));
  if (picker.dataset.listed === listed) return;
  picker.dataset.listed = listed;
  const namesakes = Map.groupBy(projects, (p) => p.name);
  fill(
    picker,
    projects.map((p) => {
      const place = p.dir.split(/[/\\]/).slice(-3, -1).join('/') || p.id;
      return h('option', { value: p.id, title: p.dir }, namesakes.get(p.name).length > 1 ? `${p.name} (${place})` : p.name);
    }),
  );
  picker.value = param('project');
}

// Choosing the system's own theme goes back to following the system.
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (localStorage.getItem('theme') || system) === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', next === system ? '' : next);
  applyTheme();
}

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
  dispatchEvent(new Event('themechange'));
}

const showShortcuts = () =>
  ask(
    'Keyboard',
    h(
      'dl.shortcuts',
      null,
      shortcuts.map(([keys, effect]) => [
        h(
          'dt',
          null,
          keys.map((key) => (key === '…' ? key : h('kbd', null, key))),
        ),
        h('dd', null, effect),
      ]),
    ),
  );

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector('dialog')) return;
  current.key?.(event);
  if (event.defaultPrevented || typing(event)) return;
  const numbered = Object.keys(views)[event.key - 1];
  if (numbered) go(to(numbered));
  else if (event.key === '/') main.querySelector('#search, #prompt')?.focus();
  else if (event.key === '?') showShortcuts();
  else return;
  event.preventDefault();
}

function onClick(event) {
  const link = event.target.closest('a[href^="/"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute('href'));
}

function start({ projects, default: first }) {
  listProjects(projects);
  picker.addEventListener('change', () => go(withQuery(`/${view()}`, { project: picker.value })));
  picker.addEventListener('focus', refresh);
  addEventListener('popstate', route);
  addEventListener('undone', () => current.update?.());
  addEventListener('keydown', onKey);
  addEventListener('click', onClick);
  // Sessions go on while the viewer is open.
  addEventListener('focus', refresh);
  go(here({ project: param('project') || first }), { replace: true });
}

applyTheme();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme);
document.getElementById('skip').addEventListener('click', () => main.focus());
fill(
  document.getElementById('tools'),
  iconButton('Switch between light and dark', 'theme', switchTheme),
  iconButton('Keyboard shortcuts', 'keys', showShortcuts),
);
get('projects', { project: '' }).then(start, (error) => fill(main, notice(error.message)));
