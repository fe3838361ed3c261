// Draws the map of a traced run: a tile for each core entry point, with a square for each of its errors.
'use strict';

function drawCoverage({ summary, entry_points: entryPoints }) {
  const STATES = {
    checked: ['passed', 'Provoked and checked'],
    missed: ['failed', 'Required, but not returned'],
    provoked: ['unexpected', 'Provoked, not checked'],
    excused: ['skipped', 'Cannot be provoked portably'],
    untested: ['known', 'Not tested on this device'],
  };
  const caption = make('p.soft.caption', 'Choose a square to see its error, and a case or the reason.');
  const square = (name, [error, state, detail]) => {
    const [tone, title] = STATES[state];
    const text = [`${name} ${error}: ${title}`, detail].filter(Boolean).join('. ');
    return Object.assign(button(`square.${tone}`, () => { caption.textContent = text; }), { title: text, ariaLabel: text });
  };
  const tile = ([name, isCalled, errors]) => make('div.tile',
    make(isCalled ? 'div.name' : 'div.name.toned.known', name, !isCalled && ' (not called)'),
    errors.map((error) => square(name, error)));
  const legend = Object.values(STATES).map(([tone, title]) => make('span', make(`span.square.${tone}`), title));

  $('#coverage').append(make('p', summary), make('div.legend', legend), caption, make('div.tiles', entryPoints.map(tile)));
  $('#coverage').hidden = false;
}

if (facts.coverage) drawCoverage(facts.coverage);
