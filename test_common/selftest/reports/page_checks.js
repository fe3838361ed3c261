// Uses the report that Report.ThePageWorksInABrowser writes, and leaves the outcome in the title.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const click = (selector, text) => all(selector).find((element) => element.textContent.includes(text)).click();
  const listed = () => texts('#list summary .name');
  const enter = (selector, value, event) => Object.assign(all(selector)[0], { value }).dispatchEvent(new Event(event));
  const search = (value) => enter('#search', value, 'input');
  const faults = [];
  function expect(what, actual, expected) {
    if (JSON.stringify(actual) !== JSON.stringify(expected)) faults.push(`${what}: ${JSON.stringify(actual)}`);
  }
  // This file is pasted into a script element, so it spells the first angle brackets in another way.
  const hostile = '\x3c/script>\x3c!--\x3cscript><img src=x onerror="document.body.remove()">]]>&amp;\'{{data}}'
    .concat('\\x1b[2J\\x00\\xc2\\x9b\\uffff\\u202e\ufffd end');

  function checkFirstView() {
    expect('verdict', texts('h1, #summary'), ['Failed', '102 cases: 2 failed, 10 skipped, 90 passed.']);
    expect('failures first', listed().slice(0, 2), [`${hostile}.${hostile}`, 'context.rotate/c7']);
    expect('chart', all('#areas tbody tr:nth-child(2) .bar span').map((bar) => bar.title), ['Skipped: 10', 'Passed: 90']);
    expect('skips', texts('#skips td'), ['needs fp64', '7', hostile, '3']);
    expect('slowest', texts('#slowest td').slice(0, 2), ['context.rotate/c7', '9.0 s']);
    expect('comparison', texts('#comparison td.number'), ['pass → fail', 'pass → crash']);
  }

  function checkHostileText() {
    expect('device', texts('#device dd')[0], hostile);
    expect('message and driver output', texts('#list pre'), [hostile, hostile]);
    expect('elements', all('img, script').length, 3);
    expect('links', all('a').map((link) => link.origin), ['https://registry.khronos.org']);
  }

  function checkSearchAndFilters() {
    click('#list .more', 'Show more');
    click('#list .more', 'Show more');
    expect('paging', listed().length, 102);
    search('  sigsegv CONTEXT ');
    expect('search', listed(), ['context.rotate/c7']);
    expect('its links', all('#list a').map((link) => link.getAttribute('href').replace(/^https:.*\//, '')),
      ['OpenCL_API.html#clCreateContext', './run/failures/a%20%231/']);
    search('(.*');
    expect('no match', listed(), []);
    search('c9');
    expect('counts', texts('#filters button'), ['All 11', 'Failed 0', 'Skipped 10', 'Passed 1']);
    click('#filters button', 'Passed');
    expect('filter', listed(), ['basic.rotate/c9']);
    expect('address', location.hash, '#q=c9&show=passed');
    click('#found button', 'Clear');
    enter('#area', 'context', 'change');
    expect('area', listed(), ['context.rotate/c7']);
    click('#skips button', 'fp64');
    expect('skip reason', listed().length, 7);
    click('#comparison button', 'context');
    expect('a change', listed(), ['context.rotate/c7']);
  }

  function checkAccuracy() {
    expect('gauges', texts('#accuracy .gauge'), ['∞ of 3', '0.75 of 3', '1.5 of 3']);
    expect('bars', all('#accuracy .bar span').map((bar) => bar.style.width), ['100%', '25%', '50%']);
    click('#accuracy .gauge', '1.5');
    expect('its case', texts('#list dd'), ['1.5 ULP, of 3 allowed, at 0x1p-149']);
  }

  for (const check of [checkFirstView, checkHostileText, checkSearchAndFilters, checkAccuracy]) {
    try {
      check();
    } catch (error) {
      faults.push(`${check.name}: ${error}`);
    }
  }
  document.title = faults.join('; ') || 'all checks held';
})();
