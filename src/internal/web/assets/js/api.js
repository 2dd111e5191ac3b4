// Speaks to the viewer's API.
import { here, param, withQuery } from './address.js';
import { released } from './clicks.js';

// The token leaves the address at once. Storage, unlike a cookie, is this port's alone.
if (param('token')) {
  localStorage.setItem('token', param('token'));
  history.replaceState(null, '', here({ token: '' }));
}

export const stopped = 'The viewer has stopped. Run `carryover web` again, and open the address that it prints.';

async function request(route, values, options) {
  let response, text;
  try {
    response = await fetch(withQuery(`/api/${route}`, { project: param('project'), ...values }), {
      ...options,
      headers: { Authorization: `Bearer ${localStorage.getItem('token')}`, 'Time-Zone': Intl.DateTimeFormat().resolvedOptions().timeZone },
    });
    text = await response.text();
  } catch {
    throw new Error(stopped);
  }
  if (response.ok) return text;
  const { error, code } = JSON.parse(text);
  throw Object.assign(new Error(error), { code });
}

export const get = async (route, values) => JSON.parse(await request(route, values));
export const post = async (route, values, body = {}) =>
  JSON.parse(await request(route, values, { method: 'POST', body: JSON.stringify(body) }));

// feed returns a function that loads a route and shows the answer; given a body,
// it posts. Only the latest call is shown, and an answer that is on show already
// is not drawn again, which would lose the reader's place.
export function feed(route, show, fail) {
  let latest, shown;
  const load = async (values, body) => {
    load.cancel();
    latest = new AbortController();
    const { signal } = latest;
    let text;
    try {
      text = await request(route, values, body ? { signal, method: 'POST', body: JSON.stringify(body) } : { signal });
    } catch (error) {
      if (signal.aborted) return;
      shown = null;
      return fail(error);
    }
    await released();
    const answer = JSON.stringify([values, text]);
    if (signal.aborted || answer === shown) return;
    shown = answer;
    show(JSON.parse(text));
  };
  load.cancel = () => latest?.abort();
  load.clear = () => {
    load.cancel();
    shown = null;
  };
  return load;
}
