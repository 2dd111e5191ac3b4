// Words for numbers, dates and memories.

export const number = (n) => n.toLocaleString('en');
export const compact = (n) => n.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 });
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

// Making a formatter costs far more than using one, and a list has a hundred dates.
const formatters = {};
function format(at, options) {
  const key = JSON.stringify(options);
  formatters[key] ??= new Intl.DateTimeFormat([], options);
  return formatters[key].format(new Date(at));
}

export const clock = (at) => format(at, { hour: 'numeric', minute: '2-digit' });
export const moment = (at) => format(at, { dateStyle: 'medium', timeStyle: 'short' });

export function date(at, options) {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return format(at, { year, month: 'short', day: 'numeric', ...options });
}

export function age(at) {
  const minutes = Math.floor((Date.now() - new Date(at)) / 60000);
  if (minutes < -1 || minutes >= 14 * 24 * 60) return date(at);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / (24 * 60))}d ago`;
}

export const kinds = [
  'preference',
  'constraint',
  'decision',
  'pitfall',
  'procedure',
  'command',
  'fix',
  'failure',
  'question',
  'todo',
  'fact',
  'summary',
  'episode',
];
export const statuses = ['active', 'stale', 'superseded', 'done', 'dismissed'];

// History records what happened; every other kind is a claim about the project.
export const isHistory = (memory) => memory.kind === 'summary' || memory.kind === 'episode';

// summaryParts splits a session's summary into [label, text]; a label may be empty.
export function summaryParts(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const labelled = /^([A-Z][a-z]+(?: [a-z]+){0,2}): (.*)/s.exec(line);
      return labelled ? [labelled[1], labelled[2]] : ['', line];
    });
}
