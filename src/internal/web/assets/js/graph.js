// The Graph view: the vault's hubs on a canvas, beside a search and the chosen note.
import { go, goTyping, here, param, to } from './address.js';
import { feed, post } from './api.js';
import { colourName, drawGraph, loadLibrary } from './canvas.js';
import { debounce, fill, follow, h, refill, step, typing } from './dom.js';
import { capital, count, number } from './format.js';
import { icon } from './icons.js';
import { button, empty, heading, iconButton, notice, searchField, toast } from './parts.js';

const sizes = [250, 500, 1000];
const size = () => sizes.find((nodes) => `${nodes}` === param('nodes')) ?? sizes[0];
const kinds = { note: 'Note', journal: 'Journal', tag: 'Tag', unresolved: 'Linked to, not yet written', concept: 'Concept' };

const dot = (node) => h('span.dot', { 'data-node': node.kind, vars: { colour: `var(${colourName(node)})` } });

function nodeList(title, nodes) {
  return [
    h('h3', null, title),
    h(
      'ul.nodes',
      null,
      nodes.map((node) =>
        h(
          'li',
          null,
          h(
            'a',
            { href: here({ node: node.id, q: '' }), 'data-key': node.id, title: node.path },
            dot(node),
            h('span', null, node.label),
            h('small', { title: 'Connections' }, number(node.degree)),
          ),
        ),
      ),
    ),
  ];
}

function matchList({ nodes, total, close }) {
  if (!total && !close.length) return h('p.quiet', null, 'No note matches. Try other words.');
  const all = count(total, 'match', 'matches');
  return [
    total > 0 && nodeList(nodes.length < total ? `The best ${number(nodes.length)} of ${all}` : all, nodes),
    close.length > 0 && nodeList('Close in meaning', close),
  ];
}

function describe({ nodes: [node, ...around], link }) {
  return [
    h(
      'div.note',
      { id: 'note' },
      h(
        'header',
        null,
        h('h2', null, node.label),
        iconButton('Close', 'close', () => go(here({ node: '' }))),
      ),
      h('p.quiet', null, dot(node), `${kinds[node.kind]} · ${count(node.degree, 'connection')}`),
      node.summary && h('p', null, node.summary),
      node.path && h('code', null, node.path),
      link && h('a.button', { href: link }, icon('open'), 'Open in Obsidian'),
    ),
    around.length > 0 && nodeList(around.length < node.degree ? `Its ${around.length} best-connected neighbours` : 'Neighbours', around),
  ];
}

// legend names each of the largest communities on show after its hub.
function legend(nodes) {
  const groups = [...Map.groupBy(nodes, (node) => node.community).values()].filter(([hub]) => colourName(hub) !== '--series-rest');
  return groups
    .sort((a, b) => a[0].community - b[0].community)
    .map(([hub]) =>
      h(
        'li',
        null,
        h(
          'a',
          { href: to('graph', { nodes: param('nodes'), node: hub.id }), title: hub.label },
          dot({ ...hub, kind: 'note' }),
          h('span', null, hub.label),
        ),
      ),
    );
}

export function open(root) {
  const [search, searchBox] = searchField(
    'Search the vault',
    debounce((q) => goTyping('q', q)),
  );
  const tally = h('span', { id: 'tally' });
  const side = h('div.side-body', { id: 'side' });
  const surface = h('div.surface', {
    id: 'surface',
    role: 'img',
    'aria-label': 'The graph of the vault. The list beside it leads to the same notes.',
  });
  const key = h('ul.legend', { 'aria-label': 'Communities, by their hubs' });
  const amount = h(
    'select',
    { 'aria-label': 'Nodes on show', onchange: () => go(here({ nodes: amount.value })) },
    sizes.map((nodes) => h('option', { value: nodes }, `${number(nodes)} hubs`)),
  );
  const layout = [
    h(
      'aside.side',
      null,
      h('div.side-head', null, heading('Graph', tally, iconButton('Read the vault again', 'refresh', rebuild)), searchBox),
      side,
    ),
    h(
      'div.stage',
      null,
      surface,
      key,
      h(
        'div.zoom',
        null,
        amount,
        iconButton('Zoom in', 'plus', () => drawing.zoom(1.6)),
        iconButton('Zoom out', 'minus', () => drawing.zoom(1 / 1.6)),
        iconButton('Fit', 'fit', () => drawing.fit()),
      ),
    ),
  ];
  let drawing, chosen, found, trouble, hubs, building, last;

  // What is wrong with the open note is said above the list, which goes on working.
  function showSide() {
    const searching = param('q').trim() && found;
    const matches = searching && !(found instanceof Error);
    drawing.highlight(matches ? [...found.nodes, ...found.close] : null);
    refill(
      side,
      trouble && [notice(trouble.message), trouble.code === 'deleted' && button('Read the vault again', 'refresh', rebuild)],
      searching && (matches ? matchList(found) : notice(found.message)),
      !searching && (chosen ? describe(chosen) : nodeList('Best connected', hubs.slice(0, 40))),
    );
  }

  function showMatches(matchesOrError) {
    found = matchesOrError;
    showSide();
  }

  function instead(content) {
    drawing?.end();
    drawing = null;
    loadNode.clear();
    loadMatches.clear();
    fill(root, content);
  }

  function choose(neighbourhood) {
    chosen = neighbourhood;
    drawing.choose(chosen);
  }

  function sideTrouble(error) {
    trouble = error;
    choose(null);
    showSide();
  }

  const loadNode = feed(
    'graph/node',
    (neighbourhood) => {
      const hadFocus = side.contains(document.activeElement);
      trouble = null;
      choose(neighbourhood);
      showSide();
      side.scrollTo(0, 0);
      if (hadFocus) side.querySelector('a, button')?.focus();
    },
    sideTrouble,
  );
  const loadMatches = feed('graph/matches', showMatches, showMatches);

  const loadOverview = feed(
    'graph',
    (overview) => {
      if (!overview.nodes.length)
        return instead(
          empty(
            'graph',
            'The vault has no notes',
            'Write a few in Obsidian, and link them with `[[…]]`.',
            button('Read the vault again', 'refresh', rebuild),
          ),
        );
      if (!drawing) {
        fill(root, layout);
        drawing = drawGraph(surface, (id) => go(here({ node: id, q: '' })));
      }
      hubs = overview.nodes;
      fill(
        tally,
        overview.more
          ? `The ${number(hubs.length)} best-connected nodes`
          : `${count(hubs.length, 'node')}, ${count(overview.edges.length, 'link')}`,
      );
      amount.hidden = !overview.more && hubs.length <= sizes[0];
      fill(key, legend(hubs));
      drawing.show(overview);
      loadNode.clear();
      followAddress();
    },
    (error) => {
      if (error.code === 'no_vault')
        return instead(
          empty('graph', 'No vault', `${capital(error.message)}. Its notes and links appear here, and Claude can search them.`),
        );
      if (error.code !== 'no_graph' || building) return instead(notice(error.message));
      instead(empty('graph', 'Reading the vault…', 'This happens once, and takes some seconds for a large vault.'));
      rebuild();
    },
  );

  async function rebuild() {
    if (building) return;
    building = true;
    try {
      const { notes, added, changed, removed } = await post('graph/build');
      if (drawing) toast(`${count(notes, 'note')}: ${number(added)} new, ${number(changed)} changed, ${number(removed)} removed.`);
      if (trouble?.code === 'deleted') go(here({ node: '' }), { replace: true });
      loadOverview.clear(); // the hubs may be the same, and yet the matches differ
      if (root.isConnected) await loadOverview({ limit: size() });
    } catch (error) {
      if (drawing) toast(error.message, { warning: true });
      else instead(notice(error.message));
    }
    building = false;
  }

  function followAddress() {
    follow(search, param('q'));
    amount.value = size();
    if (param('node')) loadNode({ id: param('node') });
    else {
      loadNode.clear();
      trouble = null;
      choose(null);
    }
    if (param('q').trim()) loadMatches({ q: param('q') });
    else {
      loadMatches.clear();
      found = null;
    }
    showSide();
  }

  async function update() {
    await loadLibrary();
    if (!root.isConnected) return;
    if (drawing) followAddress();
    // A search or a choice needs no new overview.
    const moved = drawing && last.address !== location.search && last.size === size();
    last = { address: location.search, size: size() };
    if (!building && !moved) loadOverview({ limit: size() });
  }

  function onKey(event) {
    step(event, side.querySelectorAll('.nodes a'), search);
    if (typing(event) || !drawing) return;
    if (event.key === 'Escape') go(here({ node: '', q: '' }));
    if (event.key === '+' || event.key === '=') drawing.zoom(1.6);
    if (event.key === '-') drawing.zoom(1 / 1.6);
    if (event.key === '0') drawing.fit();
  }

  function leave() {
    loadOverview.cancel();
    instead();
  }

  return { update, key: onKey, leave };
}
