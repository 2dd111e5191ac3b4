// Builds the Markdown that the server has parsed, and finds the best match in it.
import { h } from './dom.js';

export function markdown(elements = []) {
  return elements.map(({ tag, text, href, start, children }) =>
    tag ? h(tag, href ? { href, title: href, target: '_blank', rel: 'noreferrer' } : { start }, markdown(children)) : text,
  );
}

// showMatch picks out the block that has the most of the words that were looked for, and with scroll brings it into view.
export function showMatch(root, { scroll }) {
  const blocks = Map.groupBy(root.querySelectorAll('mark'), (mark) => mark.closest('p, pre, h4, li'));
  const distinct = (marks) => new Set(marks.map((mark) => mark.textContent.toLowerCase())).size;
  const [best] = [...blocks].sort(([, a], [, b]) => distinct(b) - distinct(a));
  if (!best) return;
  const [block, [first]] = best;
  block.classList.add('found');
  const { bottom } = first.getBoundingClientRect();
  if (scroll && bottom > innerHeight - 80) first.scrollIntoView({ block: 'center' });
}
