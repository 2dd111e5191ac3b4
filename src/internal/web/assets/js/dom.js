// Builds elements. Strings only ever become text nodes, so no memory can be markup.

function build(element, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'vars') for (const [key, v] of Object.entries(value)) element.style.setProperty(`--${key}`, v);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

// h('p.note.quiet', {id: 'x'}, 'text', child) is an HTML element with those classes.
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  return build(element, props, children);
}

export const svg = (tag, props, ...children) => build(document.createElementNS('http://www.w3.org/2000/svg', tag), props, children);

// fill replaces an element's children. Falsy ones are left out, so `test && child` works.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

// refill is fill that hands the focus on to the new element with the same data-key.
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) (element.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element.closest('[tabindex]'))?.focus({ preventScroll: true });
}

// debounce waits for a pause in typing, and drops the call if the field has left the page.
export function debounce(action, wait = 120) {
  let timer;
  return (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => event.target.isConnected && action(event.target.value), wait);
  };
}

// follow shows a value from the address in a field. One that has not changed is
// not written again, since someone may have typed on.
export function follow(field, value) {
  if (field.dataset.followed !== value && field.value !== value) field.value = value;
  field.dataset.followed = value;
}

export const typing = (event) => event.target.matches('input:not([type=checkbox]), textarea, select');

// step moves the focus through items with the arrow keys, or j and k. From the
// search field only the down arrow leads in, and up from the first item leads back.
export function step(event, items, search) {
  const by = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (!by || (typing(event) && !(event.target === search && event.key === 'ArrowDown'))) return null;
  const all = [...items];
  const at = all.indexOf(document.activeElement);
  if (at < 0 && event.key.startsWith('Arrow') && event.target !== search) return null; // it scrolls
  event.preventDefault();
  const next = all[(at < 0 && event.target !== search ? all.findIndex((item) => item.ariaCurrent) : at) + by];
  (next ?? (by < 0 ? search : null))?.focus();
  return next;
}

const scrolled = new Map();

// keepScroll remembers how far elements were scrolled in each place. Call what it returns once a place is drawn.
export function keepScroll(...scrollers) {
  let shown;
  const save = () =>
    scrolled.set(
      shown,
      scrollers.map((scroller) => scroller.scrollTop),
    );
  for (const scroller of scrollers) scroller.addEventListener('scroll', () => scroller.isConnected && save());
  return (place) => {
    if (place === shown) return;
    shown = place;
    const tops = scrolled.get(place) ?? [];
    for (const [i, scroller] of scrollers.entries()) scroller.scrollTo(0, tops[i] ?? 0);
  };
}
