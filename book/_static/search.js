// Ranks the passages that tools/site/search.py wrote, by BM25. A query need not match
// in full, so a pasted warning finds its section. Sphinx provides the stemmer.
(() => {
  const MOST = 15;
  const stemmer = new Stemmer();
  const stems = new Map();
  const stem = (word) =>
    stems.get(word) ?? stems.set(word, stemmer.stemWord(word)).get(word);
  const wordsOf = (text) =>
    text.toLowerCase().normalize("NFD").replace(/r\u0302/g, "rhat")
      .replace(/\p{M}/gu, "").match(/\p{L}+/gu) ?? [];
  const joined = (text) => stem(wordsOf(text).join(""));

  // Neighbours count as one word too, so "burn-in", "burn in" and "burnin" meet.
  function tokens(text) {
    const words = wordsOf(text);
    const alone = words.filter((word) => word.length > 1 && !stopwords.includes(word));
    return [...alone, ...words.slice(1).map((word, i) => words[i] + word)].map(stem);
  }

  function ranked(query) {
    const wanted = [...new Set([...tokens(query), joined(query)])];
    const bodies = PASSAGES.map((passage) => tokens(passage.text));
    const usual = bodies.flat().length / bodies.length;
    // A word in a heading, or in bold where it is defined, counts several times.
    const counts = PASSAGES.map(({ title, terms }, p) => {
      const count = (list, token) => list.filter((each) => each === token).length;
      const [heading, bold] = [tokens(title), terms.flatMap(tokens)];
      const length = 0.5 + (0.5 * bodies[p].length) / usual;
      return wanted.map(
        (w) => count(bodies[p], w) / length + 6 * count(heading, w) + 2 * count(bold, w),
      );
    });
    const rarity = wanted.map((_, w) => {
      const having = counts.filter((row) => row[w]).length;
      return Math.log(1 + (PASSAGES.length - having + 0.5) / (having + 0.5));
    });
    const hits = PASSAGES.map((passage, p) => ({
      ...passage,
      score:
        passage.weight * counts[p].reduce((sum, n, w) => sum + (rarity[w] * n) / (n + 2), 0),
    })).sort((a, b) => b.score - a.score);
    return hits.filter((hit) => hit.score > hits[0].score / 8);
  }

  // For a term of the glossary, the place where a chapter defines it comes first.
  function explanation(query) {
    const entries = PASSAGES.filter(
      (p) => p.explainedIn?.length && p.terms.some((term) => joined(term) === joined(query)),
    );
    const entry = entries.find((p) => joined(p.title) === joined(query)) ?? entries[0];
    if (!entry) return [];
    const [page, place = ""] = entry.explainedIn.split("#");
    const section = PASSAGES.find(
      (p) => p.page === page && [p.anchor, ...(p.anchors ?? [])].includes(place),
    );
    return section ? [{ ...section, place, text: entry.text }] : [];
  }

  // A pasted warning repeats most of a sentence that the page of warnings quotes. That
  // page's order is the one in which to mend them.
  function quoted(query) {
    const pairs = (text) => wordsOf(text).map((word, i, all) => all[i - 1] + word).slice(1);
    const pasted = new Set(pairs(query.replace(/https?:\S+/g, "")));
    const isPasted = (quote) =>
      quote.length > 2 && quote.filter((pair) => pasted.has(pair)).length >= 0.75 * quote.length;
    return PASSAGES.filter((passage) => passage.quotes?.map(pairs).some(isPasted));
  }

  // "3.2", "exercise 3.2" or "chapter 7".
  function numbered(query) {
    const number = query.match(/^(?:\p{L}+\.? ?)?(\d+(?:\.\d+)?)$/u)?.[1];
    const numberOf = (title) => title.match(/^(?:Exercise )?(\d+(?:\.\d+)?)/)?.[1];
    return number ? PASSAGES.filter((p) => p.anchors && numberOf(p.title) === number) : [];
  }

  function excerpt(text, query) {
    if (text.length <= 300) return text;
    const wanted = new Set(tokens(query));
    const sentences = text.split(/(?<=[.?!]"?) (?=\p{Lu})/u);
    const matches = sentences.map((s) => new Set(tokens(s).filter((t) => wanted.has(t))).size);
    const from = sentences.slice(matches.indexOf(Math.max(...matches))).join(" ");
    return from.length > 240 ? from.slice(0, 240).replace(/\s\S*$/, " …") : from;
  }

  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
  if (!query) return;
  const hits = [numbered, quoted, explanation, ranked].flatMap((find) => find(query))
    .filter((hit, i, all) => i === all.findIndex((h) => h.page === hit.page && h.anchor === hit.anchor))
    .slice(0, MOST);
  const marked = query.split(/\s+/).filter((w) => w.length > 2 && !stopwords.includes(w));
  const mark = marked.length > 4 ? "" : `?mark=${encodeURIComponent(marked.join(" "))}`;
  for (const { page, anchor, place = anchor, chapter, title, text } of hits) {
    const href = `${page}${mark}${place && "#" + place}`;
    const link = element("a", { href }, anchor && title ? `${chapter} › ${title}` : chapter);
    const words = element("p", { className: "context" }, excerpt(text, query));
    document.querySelector("#search-results ul").append(element("li", {}, link, words));
  }
  document.querySelector(".search-summary").textContent = hits.length
    ? "The best matches come first."
    : "Nothing in the book matches. Try fewer or other words.";
})();
