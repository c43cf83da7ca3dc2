// Judge a typed answer by its key, as mcmc_helpers/exercises/{typed,keys}.py do.
// tests/browser/test_verdicts.py holds the two to the same verdicts.
"use strict";
const judge = (() => {
  const DECIMAL = /^[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?$/;
  const GROUPED = /^([-+]?[1-9][0-9]{0,2}([,. _'’])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?$/;
  const LEAD = /^(([a-z][a-z_.]* ?)?(=|<-) ?)?((about|around|roughly|approx[a-z.]*|[~≈]) ?)?/;
  const UNIT = new RegExp(" ?((draw|iteration|iter|step|chain|run|sample|state|pair|lag|tree|time|sd" +
    "|mcse|logit|millisecond|second|minute|hour|day|year)s?|ms|hz|log odds|log ms)$");
  const SCALES = {
    "hundreds?": 1e2, "thousands?|k": 1e3, "millions?": 1e6, "billions?": 1e9,
    "half|halves": 1 / 2, "thirds?": 1 / 3, "quarters?": 1 / 4, "fifths?": 1 / 5, "tenths?": 1 / 10,
  };
  const SEPARATORS = [/ ?; ?/, /,? and |, /, /,? /, / ?, ?/];

  const product = (lists) =>
    lists.reduce((rows, list) => rows.flatMap((row) => list.map((x) => [...row, x])), [[]]);

  function plain(text) {
    const found = DECIMAL.test(text) ? [text] : [];
    const grouped = text.match(GROUPED);
    if (grouped) found.push(grouped[1].replaceAll(grouped[2], "") + (grouped[3] ?? ""));
    return found.map((digits) => Number(digits.replace(",", ".")));
  }

  function number(typed, inPercent) {
    const text = typed.replace(LEAD, "").replace(UNIT, "");
    const percent = text.match(/^(.*?) ?(%|per ?cent)$/);
    if (percent) {
      const values = plain(percent[1]);
      return [...values.map((value) => value / 100), ...(inPercent ? values : [])];
    }
    const fraction = text.match(/^(.*?) ?\/ ?(.*)$/);
    if (fraction) {
      const pairs = product([plain(fraction[1]), plain(fraction[2])]);
      return pairs.filter(([, below]) => below).map(([above, below]) => above / below);
    }
    for (const [word, scale] of Object.entries(SCALES)) {
      const scaled = text.match(`^(.*?) ?(${word})$`);
      if (scaled) return plain(scaled[1]).map((value) => value * scale);
    }
    return plain(text);
  }

  function readings(typed, size, inPercent) {
    const text = typed.toLowerCase().trim().replace(/\s+/g, " ").replace(/[−–]/g, "-")
      .replace(LEAD, "").replace(/\.$/, "").replace(/^c?[(\[] ?| ?[)\]]$/g, "");
    const splits = size === 1 ? [[text]] : SEPARATORS.map((mark) => text.split(mark));
    return splits
      .filter((parts) => parts.length === size)
      .map((parts) => product(parts.map((part) => number(part, inPercent))))
      .find((found) => found.length) ?? [];
  }

  const RIGHT = { right: true, message: "✓ Right." };
  const notYet = (hint) => ({ right: false, message: `✗ Not yet. ${hint}` });
  // Neither right nor wrong.
  const notUnderstood = (key) => ({ right: null, message: `Not understood. ${key.form}` });

  function choice(key, typed) {
    const letter = typed.toLowerCase().replace(/[\s()."'“”‘’]/g, "");
    if (letter === key.right) return RIGHT;
    return Object.hasOwn(key.mistakes, letter) ? notYet(key.mistakes[letter]) : notUnderstood(key);
  }

  function numbers(key, typed) {
    const found = readings(typed, key.right.length, key.inPercent)
      .flatMap((values) => [values, values.map((value) => value / key.unit)]);
    if (!found.length) return notUnderstood(key);
    const gaps = (values, others) => values.map((value, i) => Math.abs(value - others[i]));
    const near = (values, others, within) => gaps(values, others).every((gap, i) => gap <= within[i]);
    if (found.some((values) => near(values, key.right, key.within))) return RIGHT;
    const [nearest] = product([found, key.mistakes])
      .filter(([values, mistake]) => near(values, mistake.value, mistake.within))
      .map(([values, mistake]) => [gaps(values, mistake.value).reduce((a, b) => a + b), mistake.hint])
      .sort((a, b) => a[0] - b[0]);
    return notYet(nearest ? nearest[1] : key.hint);
  }

  const verdict = (key, typed) => (Array.isArray(key.right) ? numbers : choice)(key, typed);
  return Object.assign(verdict, { notYet });
})();
