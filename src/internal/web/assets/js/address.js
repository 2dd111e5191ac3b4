// The address is the viewer's state: its path is the view, and its query all the rest.

export const view = () => location.pathname.slice(1) || 'playbook';
export const param = (name) => new URLSearchParams(location.search).get(name) ?? '';
export const params = (...names) => Object.fromEntries(names.map((name) => [name, param(name)]));
export const page = () => Math.max(1, Number.parseInt(param('page'), 10) || 1);

export function withQuery(path, values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

// here is this view with some parameters changed; an empty one is dropped.
export const here = (changes) => withQuery(`/${view()}`, { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });

// to is a view of the same project.
export const to = (name, values) => withQuery(`/${name}`, { project: param('project'), ...values });

// The field that the latest step of the history was typed into, while that goes on.
let typedIn = '';
function endTyping() {
  typedIn = '';
}
addEventListener('focusout', endTyping);
addEventListener('popstate', (event) => event.isTrusted && endTyping());

// go moves to an address. With replace, Back skips the step.
export function go(address, { replace = false } = {}) {
  const same = address === location.pathname + location.search;
  history[replace || same ? 'replaceState' : 'pushState'](null, '', address);
  endTyping();
  dispatchEvent(new Event('popstate'));
}

// goTyping puts a field's value into the address. All that is typed in one go is one step of the history.
export function goTyping(name, value, changes) {
  go(here({ ...changes, [name]: value }), { replace: typedIn === name });
  typedIn = name;
}
