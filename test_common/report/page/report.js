// Draws the data that report/html.cpp writes. Text from the data only ever becomes a text node, never markup.
'use strict';

const $ = (selector) => document.querySelector(selector);
const { facts, areas, reasons, details } = JSON.parse($('#data').textContent);

const TITLES = { failed: 'Failed', unexpected: 'Unexpected', known: 'Known defects', skipped: 'Skipped', passed: 'Passed' };
const SEARCHED = ['message', 'notes', 'known', 'unexpected', 'recheck', 'rule', 'driver_output'];
const CASES_PER_PAGE = 25;
const ROWS_PER_PAGE = 10;
const SLOWEST = 100;

const cases = areas.flatMap((area) => area.cases.map(([name, standing, verdict, seconds, reason]) => ({
  area: area.name, name, standing: facts.standings[standing], verdict: facts.verdicts[verdict], seconds,
  reason: reasons[reason], detail: null, text: null,
})));
for (const [index, detail] of details) cases[index].detail = detail;

const byStanding = groupBy(cases, (item) => item.standing);
const standings = facts.standings.filter((standing) => byStanding.has(standing));
const gravestFirst = standings.flatMap((standing) => byStanding.get(standing));

// Helpers

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** An element, such as make('td.number', 'text'). Children that are empty are left out. */
function make(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const button = (kind, onclick, ...children) => Object.assign(make(`button.${kind}`, ...children), { onclick });
const link = (text, href) => Object.assign(make('a', text), { href, target: '_blank', rel: 'noreferrer' });
const terms = (pairs) => pairs.filter(([, value]) => value).flatMap(([term, value]) => [make('dt', term), make('dd', value)]);
const labelOf = (item) => `${item.area}.${item.name}`;
const count = (number) => number.toLocaleString('en');
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
const totalSeconds = (items) => items.reduce((sum, item) => sum + item.seconds, 0);
const caseLink = (label) => button('link.name', () => jumpTo({ case: label }), label);

function duration(seconds) {
  if (seconds < 0.001) return '<1 ms';
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Fills `list` a page at a time, and returns the button that adds the next, larger, page. */
function paged(list, items, draw, firstPage) {
  const more = button('control.more', addPage);
  function addPage() {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + Math.min(1000, Math.max(firstPage, 3 * shown))).map(draw));
    more.textContent = `Show more (${count(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  }
  addPage();
  return more;
}

function pagedTable(items, cells) {
  const body = make('tbody');
  return make('div', make('table', body), paged(body, items, (item) => make('tr', cells(item)), ROWS_PER_PAGE));
}

/** A row whose body is drawn when it is first opened. */
function foldedRow(summary, drawBody, isOpen) {
  const row = make('details.row', make('summary', summary));
  const fill = () => row.open && row.children.length === 1 && row.append(make('div.body', drawBody()));
  Object.assign(row, { open: isOpen, ontoggle: fill });
  fill();
  return row;
}

function show(section, ...children) {
  $(section).append(...children);
  $(section).hidden = false;
}

// The list of cases. What it shows is kept in the address, so that a view can be linked to.

let view = {};

function readAddress() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  $('#search').value = view.q ?? '';
  $('#area').value = view.area ?? '';
  drawCases();
}

function setView(next) {
  view = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  drawCases();
  history.replaceState(null, '', `#${new URLSearchParams(view)}`);
}

const refine = (change) => setView({ ...view, case: '', reason: '', ...change });

function jumpTo(next) {
  history.pushState(null, '', `#${new URLSearchParams(next)}`);
  readAddress();
  $('#cases').scrollIntoView();
}

function searchText(item) {
  item.text ??= [labelOf(item), item.verdict, item.reason, ...(item.detail ? SEARCHED.map((key) => item.detail[key]) : [])]
    .join('\n').toLowerCase();
  return item.text;
}

function matchingCases() {
  const words = (view.q ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  // A comparison with the Khronos format names tests, not cases.
  const isNamed = (item) => `${labelOf(item)}/`.startsWith(`${view.case}/`);
  return gravestFirst.filter((item) => (!view.area || item.area === view.area)
    && (!view.case || isNamed(item))
    && (!view.reason || item.reason === reasons[view.reason])
    && words.every((word) => searchText(item).includes(word)));
}

function copyable(command) {
  const text = make('span.name', command);
  const copy = button('link.copy', async () => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard?.writeText(command).then(() => { copy.textContent = 'Copied'; }, () => {});
  }, 'Copy');
  return [text, copy];
}

function caseBody(item) {
  const { detail } = item;
  if (!detail) {
    return make('p.soft', item.reason
      || (item.verdict === 'pass' && item.standing === 'passed' ? 'Every check held.' : 'The details are in the results file.'));
  }
  const folder = detail.link && link(detail.folder, `./${detail.link.split('/').map(encodeURIComponent).join('/')}/`);
  return [
    detail.message && make('pre', detail.message),
    make('dl', terms([
      ['Known defect', detail.known],
      ['Baseline', detail.unexpected],
      ['Rerun alone', detail.recheck],
      ['Notes', detail.notes?.join('\n')],
      ['Worst error', detail.accuracy && describeAccuracy(detail.accuracy)],
      ['Rule', detail.rule],
      ['Specification', detail.spec?.map(([title, url]) => (url ? link(title, url) : make('div', title)))],
      ['Source', detail.at && make('span.name', detail.at)],
      ['Command', detail.rerun && copyable(detail.rerun)],
      ['Files', folder || detail.folder],
      ['Driver output', detail.driver_output?.trim() && make('pre', detail.driver_output)],
    ])),
  ];
}

function caseRow(item, isOpen) {
  const { detail, standing } = item;
  const qualifier = standing === 'known' || standing === 'unexpected' ? `${standing} ` : '';
  const gist = item.reason ?? detail?.known ?? detail?.unexpected ?? (detail?.message || detail?.notes?.[0]) ?? '';
  return foldedRow([
    make(`span.badge.${standing}`, qualifier + item.verdict),
    make('span.name', labelOf(item)),
    detail?.recheck && detail.recheck !== 'repeatable' && make('span.badge.known', detail.recheck),
    make('span.gist', gist.split('\n', 1)[0].slice(0, 300)),
    make('span.number.soft', duration(item.seconds)),
  ], () => caseBody(item), isOpen);
}

function drawCases() {
  const matching = matchingCases();
  const groups = groupBy(matching, (item) => item.standing);
  const casesOf = (standing) => (standing ? groups.get(standing) ?? [] : matching);
  for (const filter of $('#filters').children) {
    filter.setAttribute('aria-pressed', filter.value === (view.show ?? ''));
    filter.lastChild.textContent = count(casesOf(filter.value).length);
  }

  const found = casesOf(view.show);
  const scope = (view.case && ` named ${view.case}`) || (view.reason && ` skipped because: ${reasons[view.reason]}`) || '';
  $('#found').replaceChildren(`${counted(found.length, 'case')}${scope}`,
    Object.keys(view).length > 0 ? button('link.copy', () => jumpTo({}), 'Clear filters') : '');
  const rows = make('div');
  const draw = (item) => caseRow(item, item === found[0] && (found.length === 1 || item.standing === 'failed'));
  $('#list').replaceChildren(rows, paged(rows, found, draw, CASES_PER_PAGE));
}

function drawControls() {
  $('#filters').append(...['', ...standings].map((standing) => Object.assign(
    button(`control.${standing || 'all'}`, () => refine({ show: standing }), `${TITLES[standing] ?? 'All'} `, make('span.toned')),
    { value: standing })));
  $('#area').append(new Option('All areas', ''));
  for (const area of areas) $('#area').append(new Option(area.name, area.name));
  $('#area').onchange = () => refine({ area: $('#area').value });
  $('#search').oninput = () => refine({ q: $('#search').value });
  addEventListener('hashchange', readAddress);
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || document.activeElement === $('#search')) return;
    event.preventDefault();
    $('#search').focus();
  });
  show('#cases');
}

// The other sections

function drawDevice({ header }) {
  document.title += ` · ${header.device}`;
  const run = [`${header.level} level`, `seed ${header.seed}`, header.elements && counted(header.elements, 'sample'),
    `${duration(totalSeconds(cases))} over all jobs`, `clconform ${header.suite}`];
  $('#device').append(...terms([
    ['Device', header.device || 'unknown'],
    ['Platform', header.platform && `${header.platform}, OpenCL ${header.opencl}`],
    ['Driver', header.driver],
    ['Run', run.filter(Boolean).join(', ')],
  ]));
}

function drawComparison({ old, shared, obstacles, warnings, groups }) {
  const drawGroup = (group) => foldedRow(
    [make(`span.badge.${group.fails ? 'failed' : group.kind === 'fix' ? 'passed' : 'skipped'}`, count(group.count)), group.title],
    () => [
      pagedTable(group.changes, ([label, before, after]) => [
        make('td', after === 'absent' ? make('span.name', label) : caseLink(label)), make('td.number', `${before} → ${after}`)]),
      group.count > group.changes.length && make('p.soft', `Only the first ${count(group.changes.length)} are listed here.`),
    ],
    group.fails && group === groups[0]);
  show('#comparison',
    make('p.soft', `${old}. ${counted(shared, 'case')} in both runs${groups.length > 0 ? '' : ', and no change'}.`),
    ...obstacles.map((text) => make('p.toned.failed', text)),
    ...warnings.map((text) => make('p.toned.known', text)),
    ...groups.map(drawGroup));
}

function drawAreas() {
  $('#areas thead').append(make('tr', make('th', 'Area'), make('th', 'Share of its cases'),
    standings.map((standing) => make('th.number', TITLES[standing])), make('th.number', 'Time')));
  const drawArea = ([area, items]) => {
    const groups = groupBy(items, (item) => item.standing);
    const segments = standings.filter((standing) => groups.has(standing)).map((standing) => {
      const { length } = groups.get(standing);
      const segment = Object.assign(make(`span.${standing}`), { title: `${TITLES[standing]}: ${count(length)}` });
      segment.style.flexGrow = length;
      return segment;
    });
    const counts = standings.map((standing) => make('td.number', groups.has(standing)
      ? button(`link.number.toned.${standing}`, () => jumpTo({ area, show: standing }), count(groups.get(standing).length))
      : make('span.soft', '–')));
    return make('tr', make('td', button('link.name', () => jumpTo({ area }), area)), make('td', make('div.bar', segments)),
      counts, make('td.number.soft', duration(totalSeconds(items))));
  };
  show('#areas', paged($('#areas tbody'), [...groupBy(cases, (item) => item.area)], drawArea, 100));
}

function drawSkips() {
  const groups = [...groupBy(byStanding.get('skipped'), (item) => item.reason)].sort((a, b) => b[1].length - a[1].length);
  show('#skips', pagedTable(groups, ([reason, items]) => [
    make('td', button('link', () => jumpTo({ reason: reasons.indexOf(reason) }), reason || 'no reason given')),
    make('td.number', count(items.length))]));
}

function drawSlowest() {
  const least = Float64Array.from(cases.map((item) => item.seconds)).sort().at(-Math.min(SLOWEST, cases.length));
  const slowest = cases.filter((item) => item.seconds >= least).sort((a, b) => b.seconds - a.seconds).slice(0, SLOWEST);
  show('#slowest', pagedTable(slowest, (item) => [make('td', caseLink(labelOf(item))), make('td.number', duration(item.seconds))]));
}

drawDevice(facts);
if (facts.comparison) drawComparison(facts.comparison);
if (cases.length > 0) {
  drawAreas();
  drawControls();
  readAddress();
  drawSlowest();
}
if (byStanding.has('skipped')) drawSkips();
$('#no-script').remove();
