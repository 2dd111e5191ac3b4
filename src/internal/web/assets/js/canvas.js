// Draws a graph with force-graph, which is loaded only when it is first needed.
import { h } from './dom.js';

const colours = 8;
const mostLabels = 70;
const linksPerNode = 2;
const pair = (a, b) => [a, b].sort().join('\n');
const motion = () => (matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 400);

// Communities are numbered from the largest, so those get the colours.
export const colourName = (node) =>
  node.community >= 0 && node.community < colours && node.degree > 0 ? `--series-${node.community}` : '--series-rest';

let library;

export function loadLibrary() {
  if (!library) {
    // The library empties its container through innerHTML. No other markup gets through.
    globalThis.trustedTypes?.createPolicy('default', { createHTML: (markup) => (markup === '' ? '' : null) });
    library = import('../vendor/force-graph.min.js');
  }
  return library;
}

// A canvas cannot read CSS variables, so an element resolves them.
function readPalette(container) {
  const probe = container.appendChild(h('span'));
  const names = [
    '--text',
    '--canvas',
    '--edge',
    '--edge-faint',
    '--edge-lit',
    '--series-rest',
    ...Array.from({ length: colours }, (_, i) => `--series-${i}`),
  ];
  const palette = Object.fromEntries(
    names.map((name) => {
      probe.style.color = `var(${name})`;
      return [name, getComputedStyle(probe).color];
    }),
  );
  probe.remove();
  return palette;
}

// gravity draws each community together, and keeps all from drifting out of sight.
function gravity() {
  let communities;
  function pull(alpha) {
    for (const members of communities.values()) {
      const [x, y] = ['x', 'y'].map((axis) => members.reduce((sum, node) => sum + node[axis], 0) / members.length);
      for (const node of members) {
        node.vx += ((x - node.x) * 0.14 - node.x * 0.08) * alpha;
        node.vy += ((y - node.y) * 0.14 - node.y * 0.09) * alpha;
      }
    }
  }
  return Object.assign(pull, {
    initialize: (nodes) => {
      communities = Map.groupBy(nodes, (node) => node.community);
    },
  });
}

// backbone keeps a few links of each node: those within its community, and
// those to hubs. All the links among a large vault's hubs are a slow, grey blot.
function backbone({ nodes, edges }) {
  if (edges.length <= linksPerNode * nodes.length) return edges;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const ends = edges.flatMap((edge) =>
    [
      [edge.source, edge.target],
      [edge.target, edge.source],
    ].map(([a, b]) => ({ edge, from: byId.get(a), to: byId.get(b) })),
  );
  const foreign = ({ from, to }) => from.community !== to.community;
  ends.sort((a, b) => foreign(a) - foreign(b) || (a.to.kind === 'tag') - (b.to.kind === 'tag') || b.to.degree - a.to.degree);
  return [...Map.groupBy(ends, (end) => end.from).values()].flatMap((own) => own.slice(0, linksPerNode).map((end) => end.edge));
}

export function drawGraph(container, onChoose) {
  const graph = new globalThis.ForceGraph(container);
  const font = getComputedStyle(container).fontFamily;
  let palette = readPalette(container);
  let overview, chosen, matches, hovered, lit;
  let [placed, links] = [new Map(), new Map()];
  let [greatest, steered] = [1, false];

  const centre = () => chosen?.nodes[0].id;
  const radius = (node, scale) => (2.6 + 9 * Math.sqrt(Math.min(1, node.degree / greatest))) / Math.sqrt(scale);
  const touches = (link, id) => link.source.id === id || link.target.id === id;
  // Setting a property is how the library is told to paint again.
  const repaint = () => graph.nodeCanvasObject(paintNode);

  function disc(node, context, r) {
    context.beginPath();
    context.arc(node.x, node.y, r, 0, 2 * Math.PI);
  }

  function paintNode(node, context, scale) {
    const colour = palette[colourName(node)];
    const hollow = node.kind !== 'note' && node.kind !== 'journal';
    context.globalAlpha = !lit || lit.has(node.id) ? 1 : 0.16;
    context.fillStyle = hollow ? palette['--canvas'] : colour;
    context.strokeStyle = hollow ? colour : palette['--canvas'];
    context.lineWidth = (hollow ? 1.5 : 1) / scale;
    disc(node, context, radius(node, scale));
    context.fill();
    context.stroke();
    if (node.id === centre() || node === hovered) {
      context.strokeStyle = palette['--text'];
      disc(node, context, radius(node, scale) + 3 / scale);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  // paintLabels names the hubs first, and skips a name that would cover another.
  function paintLabels(context, scale) {
    const [from, to] = [graph.screen2GraphCoords(0, 0), graph.screen2GraphCoords(graph.width(), graph.height())];
    const taken = [];
    const room = lit ? mostLabels : Math.min(mostLabels, 6 + (Math.max(1, scale) * graph.width() * graph.height()) / 32000);
    Object.assign(context, {
      font: `500 ${11.5 / scale}px ${font}`,
      textAlign: 'center',
      textBaseline: 'top',
      lineJoin: 'round',
      lineWidth: 3.5 / scale,
      strokeStyle: palette['--canvas'],
      fillStyle: palette['--text'],
    });
    for (const node of new Set([hovered, placed.get(centre()), ...placed.values()])) {
      if (taken.length >= room) break;
      if (!node || (lit && !lit.has(node.id) && node !== hovered) || node.x < from.x || node.x > to.x || node.y < from.y || node.y > to.y)
        continue;
      const label = node.label.length > 28 && node !== hovered ? `${node.label.slice(0, 27)}…` : node.label;
      const half = context.measureText(label).width / 2 + 5 / scale;
      const box = { x: Math.min(Math.max(node.x, from.x + half), to.x - half), y: node.y + radius(node, scale) + 4 / scale, half };
      if (taken.some((other) => Math.abs(other.x - box.x) < other.half + box.half && Math.abs(other.y - box.y) < 18 / scale)) continue;
      taken.push(box);
      context.strokeText(label, box.x, box.y);
      context.fillText(label, box.x, box.y);
    }
  }

  // fit frames what is chosen, or else everything, but never blows up a handful of nodes.
  function fit(duration = motion()) {
    const framed = new Set(chosen?.nodes.map((node) => node.id));
    const box = graph.getGraphBbox((node) => !chosen || framed.has(node.id));
    if (!box) return;
    const room = (pixels, [low, high]) => (pixels * 0.84) / Math.max(high - low, 1);
    graph.centerAt((box.x[0] + box.x[1]) / 2, (box.y[0] + box.y[1]) / 2, duration);
    graph.zoom(Math.min(3, room(graph.width(), box.x), room(graph.height(), box.y)), duration);
  }

  // arrange lays out the overview and the chosen neighbourhood. Nodes that are there start where they are.
  function arrange() {
    const parts = chosen ? [overview, chosen] : [overview];
    const near = placed.get(centre()) ?? chosen?.nodes.map((node) => placed.get(node.id)).find(Boolean);
    const nodes = new Map();
    for (const node of parts.flatMap((part) => part.nodes)) {
      const start = near ? { x: near.x + 30 * Math.cos(nodes.size), y: near.y + 30 * Math.sin(nodes.size) } : {};
      if (!nodes.has(node.id)) nodes.set(node.id, Object.assign(placed.get(node.id) ?? start, node));
    }
    const own = chosen?.edges.filter((edge) => edge.source === centre() || edge.target === centre()) ?? [];
    links = new Map([...overview.edges, ...own].map(({ source, target }) => [pair(source, target), { source, target }]));
    graph.warmupTicks(placed.size ? 0 : 30).graphData({ nodes: [...nodes.values()], links: [...links.values()] });
    placed = nodes;
  }

  function light() {
    const nodes = matches ?? chosen?.nodes;
    lit = nodes && new Set(nodes.map((node) => node.id));
    repaint();
  }

  graph
    .nodeLabel(() => '')
    .linkLabel(() => '')
    .minZoom(0.05)
    .maxZoom(16)
    .cooldownTicks(120)
    .d3AlphaDecay(0.04)
    .nodeCanvasObject(paintNode)
    .onRenderFramePost(paintLabels)
    .nodePointerAreaPaint((node, colour, context, scale) => {
      context.fillStyle = colour;
      disc(node, context, radius(node, scale) + 3 / scale);
      context.fill();
    })
    .linkPointerAreaPaint(() => {})
    .linkColor(
      (link) =>
        palette[(!matches && touches(link, centre())) || touches(link, hovered?.id) ? '--edge-lit' : lit ? '--edge-faint' : '--edge'],
    )
    .onNodeHover((node) => {
      hovered = node;
      repaint();
    })
    .onNodeClick((node) => onChoose(node.id))
    .onBackgroundClick(() => onChoose(''))
    // Until the reader takes over, the view follows the layout as it settles.
    .onEngineTick(() => steered || fit(0))
    .onEngineStop(() => container.setAttribute('aria-busy', 'false'))
    .d3Force('gravity', gravity());
  graph.d3Force('charge').strength(-100);
  // Links within a community are shorter, so that it gathers.
  graph.d3Force('link').distance((link) => (link.source.community === link.target.community ? 30 : 110));

  const steer = () => {
    steered = true;
  };
  const recolour = () => {
    palette = readPalette(container);
    repaint();
  };
  const listening = new AbortController();
  for (const type of ['pointerdown', 'wheel']) {
    container.addEventListener(type, steer, { capture: true, passive: true, signal: listening.signal });
  }
  addEventListener('themechange', recolour, { signal: listening.signal });
  const resizing = new ResizeObserver(() => {
    graph.width(container.clientWidth).height(container.clientHeight);
    if (!steered) fit(0);
  });
  resizing.observe(container);

  return {
    show(next) {
      [overview, chosen, placed, steered] = [{ nodes: next.nodes, edges: backbone(next) }, null, new Map(), false];
      greatest = Math.max(12, next.nodes[Math.floor(next.nodes.length / 50)].degree);
      container.setAttribute('aria-busy', 'true');
      arrange();
    },
    choose(next) {
      if (next === chosen) return;
      [chosen, steered] = [next, false];
      if (next?.nodes.some(({ id }) => (id === centre() ? !placed.has(id) : !links.has(pair(id, centre()))))) arrange();
      else fit();
      light();
    },
    highlight(nodes) {
      matches = nodes;
      light();
    },
    zoom(factor) {
      steer();
      graph.zoom(graph.zoom() * factor, motion() / 2);
    },
    fit: () => fit(),
    end() {
      listening.abort();
      resizing.disconnect();
      graph._destructor();
    },
  };
}
