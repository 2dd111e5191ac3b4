// The Cost view: tokens injected and model calls, by day.
import { here, param } from './address.js';
import { feed } from './api.js';
import { fill, h, refill } from './dom.js';
import { compact, count, date, number } from './format.js';
import { empty, figure, heading, notice } from './parts.js';

const spans = [7, 30, 90];
const span = () => spans.find((days) => `${days}` === param('days')) ?? 30;
const dayName = ({ day }, options) => date(`${day}T12:00`, options);
const sum = (days, field) => days.reduce((total, day) => total + day[field], 0);
const dollars = (usd) => (usd < 0.005 ? 'under $0.01' : `$${usd.toFixed(2)}`);

// gridStep is the least round whole number of which four reach the highest bar.
function gridStep(highest) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(highest / 4)));
  return [1, 2, 3, 4, 5, 10].map((times) => times * unit).find((step) => 4 * step >= highest);
}

function chart(days, { title, field, describe, none }) {
  const highest = Math.max(...days.map((day) => day[field]));
  const card = (...body) => h('section.card', { 'data-chart': field }, h('header', null, h('h2', null, title)), body);
  if (!highest) return card(h('p.quiet', null, none));
  const step = gridStep(highest);
  const steps = Math.ceil(highest / step);
  const every = Math.ceil(days.length / 7);
  return card(
    h(
      'div.chart',
      { role: 'img', 'aria-label': `${title}; the table below has the figures` },
      h(
        'div.grid',
        null,
        Array.from({ length: steps + 1 }, (_, i) => h('div', null, h('span', null, compact((steps - i) * step)))),
      ),
      h(
        'div.bars',
        null,
        days.map((day, i) => {
          const back = days.length - 1 - i;
          return h(
            'div.bar',
            { vars: { height: `${(100 * day[field]) / (steps * step)}%` }, 'data-side': i < days.length / 2 ? 'left' : 'right' },
            day[field] > 0 && h('i'),
            h('span.tip', null, h('b', null, dayName(day, { weekday: 'short' })), describe(day)),
            back % every === 0 && h('span.tick', { 'data-minor': back % (2 * every) !== 0 }, dayName(day, { year: undefined })),
          );
        }),
      ),
    ),
  );
}

function table(days) {
  const columns = { injections: 'Injections', tokens: 'Tokens injected', model_calls: 'Model calls', model_tokens: 'Model tokens' };
  return h(
    'details.card',
    null,
    h('summary', null, 'The figures by day'),
    h(
      'table',
      null,
      h(
        'thead',
        null,
        h(
          'tr',
          null,
          ['Day', ...Object.values(columns)].map((name) => h('th', { scope: 'col' }, name)),
        ),
      ),
      h(
        'tbody',
        null,
        days
          .filter((day) => day.injections || day.model_calls)
          .reverse()
          .map((day) =>
            h(
              'tr',
              null,
              h('th', { scope: 'row' }, dayName(day)),
              Object.keys(columns).map((field) => h('td', null, number(day[field]))),
            ),
          ),
      ),
    ),
  );
}

function report(days) {
  const [tokens, injections, calls, failures, usd] = ['tokens', 'injections', 'model_calls', 'model_failures', 'model_usd'].map((field) =>
    sum(days, field),
  );
  if (!injections && !calls) {
    return empty(
      'cost',
      `Nothing spent in the last ${days.length} days`,
      'Start a Claude Code session in this project. Each time memory is handed to Claude, its size is counted here.',
    );
  }
  return [
    h(
      'dl.figures',
      null,
      figure('Tokens injected', tokens, 'at four characters a token'),
      figure('Injections', injections, injections ? `${count(Math.round(tokens / injections), 'token')} on average` : 'none'),
      figure(
        'Model calls',
        calls,
        [count(sum(days, 'model_tokens'), 'token'), usd && dollars(usd), failures && `${number(failures)} failed`]
          .filter(Boolean)
          .join(' · '),
      ),
    ),
    chart(days, {
      title: 'Tokens injected per day',
      field: 'tokens',
      none: 'Nothing was injected in these days.',
      describe: (day) => `${count(day.tokens, 'token')} in ${count(day.injections, 'injection')}`,
    }),
    chart(days, {
      title: 'Model calls per day',
      field: 'model_calls',
      none: 'No model was called for this project in these days.',
      describe: (day) => `${count(day.model_calls, 'call')}, ${count(day.model_tokens, 'token')}`,
    }),
    table(days),
  ];
}

export function open(root) {
  const choices = h('nav.segments', { 'aria-label': 'Period' });
  const body = h('div.stack', { id: 'cost' });
  fill(root, h('div.page', null, heading('Cost', 'What memory takes of this project’s context windows and of your model.', choices), body));
  const load = feed(
    'cost',
    (days) => fill(body, report(days)),
    (error) => fill(body, notice(error.message)),
  );

  function update() {
    refill(
      choices,
      spans.map((days) => h('a', { href: here({ days }), 'aria-current': days === span() && 'true', 'data-key': days }, `${days} days`)),
    );
    load({ days: span() });
  }

  return { update };
}
