// Line icons on a grid of 16.
import { svg } from './dom.js';

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const paths = {
  playbook: 'M8 4C6.5 2.8 4.2 2.6 2 3v9.5c2.2-.4 4.5-.2 6 1 1.5-1.2 3.8-1.4 6-1V3c-2.2-.4-4.5-.2-6 1v9.5',
  memories: 'M8 2 2 5l6 3 6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  timeline: `${circle(8, 8, 6)}M8 4.8V8l2.2 1.4`,
  next: 'M2 8h8M7 4.5 10.5 8 7 11.5M13.5 3v10',
  cost: 'M3 13.5v-4M6.3 13.5v-8M9.7 13.5V7.5M13 13.5v-11',
  graph: `${circle(4, 11.5, 2)}${circle(7, 3.8, 1.8)}${circle(12.4, 10, 1.6)}M4.8 9.6l1.5-4M8.3 5.2l3 3.5M6 11.2l4.8-.9`,
  activity: 'M1.5 8h2.8L6.2 3l3.6 10 1.9-5h2.8',
  review: 'M2 4l1.3 1.3L5.5 3M2 11l1.3 1.3L5.5 10M8 4.2h6M8 11.2h6',
  dismiss: `${circle(8, 8, 6)}M3.8 12.2l8.4-8.4`,
  search: `${circle(7, 7, 4.5)}M10.4 10.4 14 14`,
  close: 'M4 4l8 8M12 4l-8 8',
  edit: 'M2.5 13.5l.7-3 7.8-7.8 2.3 2.3-7.8 7.8zM9.5 4.2l2.3 2.3',
  pin: 'M5.5 2h5M6.3 2v4L4 9.5h8L9.7 6V2M8 9.5V14',
  check: 'M3 8.5 6.3 12 13 4.5',
  person: `${circle(8, 5.2, 2.7)}M2.8 14a5.2 4.2 0 0 1 10.4 0`,
  share: 'M8 10V2M5 5l3-3 3 3M3 9v4.5h10V9',
  trash: 'M2.5 4.2h11M6 4V2.3h4V4M4 4.5l.6 9.2h6.8l.6-9.2',
  file: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5',
  branch: `${circle(4.5, 12.4, 1.6)}${circle(11.5, 4.4, 1.6)}M4.5 2v8.8M11.5 6c0 2.5-7 1.5-7 4`,
  alert: `${circle(8, 8, 6)}M8 5v3.5M8 11v.1`,
  theme: `${circle(8, 8, 6)}M8 2v12M8 5.5l2.8-2.7M8 9l4.8-4.6M8 12.5l5.9-5.5`,
  keys: 'M1.5 4h13v8h-13zM4.3 6.7h.1M8 6.7h.1M11.6 6.7h.1M5.5 9.5h5',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.8-4.1M12.2 1.5v2.8H9.4',
  open: 'M9.5 2.5h4v4M13.5 2.5 8 8M6.5 3.5h-4v10h10v-4',
  left: 'M10 3.5 5.5 8l4.5 4.5',
  right: 'M6 3.5 10.5 8 6 12.5',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
};

export const icon = (name) => svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: paths[name] }));
