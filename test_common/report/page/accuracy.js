// Plots each function's worst error against its bound. It follows report.js in one script, and uses its helpers.

/** JSON has no infinity, so the data has null for it. */
function ulps(error) {
  if (error === null) return '∞';
  return error < 1e4 ? String(Number(error.toPrecision(4))) : error.toExponential(1);
}

function describeAccuracy({ error, bound, input }) {
  return `${ulps(error)} ULP, of ${bound} allowed, at ${input}`;
}

function drawAccuracy(measured) {
  const TYPES = ['half', 'float', 'double'];
  const share = ({ detail: { accuracy: { error, bound } } }) => (error === 0 ? 0 : (error ?? Infinity) / bound);
  // A case is named FUNCTION/TYPE, and perhaps a part after that. One with no type goes in the middle column.
  const typeOf = (item) => item.name.split('/').find((part) => TYPES.includes(part)) ?? 'float';
  const functionOf = (item) => `${labelOf(item)}/`.split(`/${typeOf(item)}/`)[0].replace(/\/$/, '');

  function gauge(items) {
    const worst = items.reduce((a, b) => (share(b) > share(a) ? b : a));
    const { accuracy } = worst.detail;
    const fill = make(`span.${share(worst) > 1 ? worst.standing : 'passed'}`);
    fill.style.width = `${100 * Math.min(1, share(worst))}%`;
    return Object.assign(
      button('link.gauge', () => jumpTo({ case: labelOf(worst) }), make('span.bar', fill), `${ulps(accuracy.error)} of ${accuracy.bound}`),
      { title: describeAccuracy(accuracy) });
  }

  function drawFunction([name, items]) {
    const byType = groupBy(items, typeOf);
    return make('tr', make('td.name', name), TYPES.map((type) => make('td', byType.has(type) && gauge(byType.get(type)))));
  }

  const body = make('tbody');
  const head = make('thead', make('tr', make('th', 'Function'), TYPES.map((type) => make('th', `${type}, in ULP`))));
  show('#accuracy', make('div.scroll', make('table', head, body)),
    paged(body, [...groupBy(measured, functionOf)], drawFunction, CASES_PER_PAGE));
}

const measuredCases = gravestFirst.filter((item) => item.detail?.accuracy);
if (measuredCases.length > 0) drawAccuracy(measuredCases);
