"""What a report says, and in what order: verdict, cause, remedy, then the details."""

from collections.abc import Iterator

from ..checks.digits import Digits, digits
from ..checks.measuring import Measured
from ..checks.verdict import Cause, Link, Problem, Verdict
from ..model import population_level
from .blocks import Block, Cell, Code, Heading, Paragraph, Table
from .choosing import reported_rows, worst_rows
from .methods import diagnostics, has_sound_errors, methods_paragraph, software
from .panels import of_cause, of_worst
from .wording import counted, grouped, listed, quantities, some_of, two_digits
from .worst import worst

LIMITS_OF_A_PASS = (
    "This is no proof of convergence: chains can agree and all miss the same region. "
    "Nor does it check the model or the data."
)
ON_DIGITS = Link("09-effective-sample-size", "How many digits")
FEW_ROWS, MANY_ROWS = 8, 100
DIAGNOSTICS = ("max R-hat", "min ESS", "divergences")


def outline(verdict: Verdict, *, full: bool = False) -> Iterator[Block]:
    """Yield a report. A `full` one always has plots, digits and the paragraph."""
    run, problems = verdict.run, verdict.problems
    yield Paragraph(headline(verdict), role="failed" if problems else "passed")
    yield Paragraph(_source(run), role="aside")
    outlook = [Paragraph(" ".join(verdict.outlook))] if verdict.outlook else []
    for place, cause in enumerate(verdict.causes):
        yield Heading("Another likely cause" if place else "The likely cause")
        yield from _cause(cause)
        yield from [] if place else outlook
        yield of_cause(cause.picture)
    yield from [] if verdict.causes else outlook

    if problems:
        yield Heading("What the checks found")
    else:
        yield Paragraph(" ".join([*diagnostics(run, but=set()), LIMITS_OF_A_PASS]))
    for number, problem in enumerate(problems, 1):
        yield from _problem(problem, number)
    if run.fit.record.imputations > 1:
        yield from _imputations(run)
    rows = worst_rows(verdict, 2 if verdict.causes and not full else 3)
    if rows and problems:
        yield of_worst(run, rows)
    for note in verdict.notes:
        if not note.endswith(f"{_unchecked(verdict)}."):  # the headline has said that
            yield Paragraph(note, role="aside")

    if full or has_sound_errors(verdict):
        yield from _digits(verdict, full)
    if full and rows and not problems:
        yield Heading("The chains")
        yield of_worst(run, rows)
    if full:
        yield Heading("For the methods section")
        yield Paragraph(methods_paragraph(verdict), role="methods")


def found(verdict: Verdict) -> str:
    """Count the problems, as in "2 marginal problems"."""
    problems = verdict.problems
    noun = "marginal problem" if all(p.marginal for p in problems) else "problem"
    return counted(len(problems), noun) if problems else "no problem"


def headline(verdict: Verdict) -> str:
    chains, draws = verdict.run.fit.shape
    line = f"{found(verdict).capitalize()} found in {counted(chains, 'chain')} of "
    line += counted(draws, "draw")
    return f"{line}; {_unchecked(verdict)}." if verdict.unchecked else f"{line}."


def _unchecked(verdict: Verdict) -> str:
    return f"not checked: {', '.join(verdict.unchecked)}"


def worst_cells(run: Measured) -> list[Cell]:
    """Give the run's worst value of each of the `DIAGNOSTICS`."""
    values = worst(run)
    ess = [values[kind] for kind in ("ess_bulk", "ess_tail") if kind in values]
    return [
        Cell(values["rhat"].text if "rhat" in values else "undefined"),
        Cell(min(ess).text if ess else "undefined"),
        Cell(values["divergences"].text if "divergences" in values else "no record"),
    ]


def _source(run: Measured) -> str:
    """Say which fit this is, so that no report can be taken for another's."""
    record = run.fit.record
    judged = quantities(len(run.labels))
    if density := run.labels[len(run.fit.labels) :]:
        judged += f", counting the log density ({density[0]})"
    facts = [judged, *software(record)[:1]]
    if record.formula:
        facts.append(record.formula + (f", {record.family}" if record.family else ""))
    files = f"{some_of(record.files)}: " if record.files else ""
    if record.name:
        files = f"{record.name} in {files}"
    return f"{files}{'; '.join(facts)}."


def _cause(cause: Cause) -> Iterator[Block]:
    yield Paragraph(cause.evidence, f"{cause.title}.", cause.link)
    yield Paragraph(cause.remedy, "Try:")
    if cause.code:
        yield Code(cause.code)


def _problem(problem: Problem, number: int) -> Iterator[Block]:
    advice, names, sentences = problem.advice, problem.parameters, [problem.seen]
    if advice.remedy:
        if names and grouped(names) not in problem.seen:
            sentences.append(f"Where: {grouped(names, most=4)}.")
        sentences.append(advice.meaning)
    elif names and problem.kind != "divergences":  # a cause above has explained it
        sentences.append(f"Worst: {listed(names[:3])}.")
    yield Paragraph(" ".join(sentences), f"{number}. {advice.title}.", advice.link)
    if advice.remedy:
        yield Paragraph(advice.remedy, "Try:")
    if advice.code:
        yield Code(advice.code)


def _imputations(run: Measured) -> Iterator[Block]:
    yield Paragraph("The worst values for each imputed data set:")
    rows = [[Cell(str(k)), *worst_cells(part)] for k, part in enumerate(run.parts, 1)]
    yield Table(["data set", *DIAGNOSTICS], rows)


def _digits(verdict: Verdict, full: bool) -> Iterator[Block]:
    run = verdict.run
    rows, effects = reported_rows(run), population_level(run.fit)
    if not full:
        rows = [row for row in rows if effects[row] or run.heavy[row]] or rows
    shown = rows[: MANY_ROWS if full else FEW_ROWS]
    estimates = digits(run, shown)
    if not any(each["median"].text for each in estimates):
        return

    yield Heading("The digits that this run supports")
    if not has_sound_errors(verdict):
        yield Paragraph(
            "An MCSE cannot allow for the problems above, so they may be wrong.",
            "Do not report these yet.",
        )
    cells = [
        _row(run.labels[row], each, run.heavy[row], effects[row])
        for row, each in zip(shown, estimates, strict=True)
    ]
    head = ["quantity", "mean", "SD", "2.5%", "97.5%", "P(>0)", "MCSE"]
    yield Table(head, cells)
    remarks = ["MCSE is the Monte Carlo standard error of the mean."]
    if heavy := [run.labels[row] for row in shown if run.heavy[row]]:
        remarks.append(
            f"The median is given for {listed(heavy)}, because the tail is too heavy "
            "for a reliable mean."
        )
    if run.fit.record.imputations > 1:
        remarks.append("It leaves out what other imputations would change.")
    if left := len(rows) - len(shown):
        remarks.append(f"Left out for room: {quantities(left)}.")
    yield Paragraph(" ".join(remarks), link=ON_DIGITS, role="aside")


def _row(name: str, estimates: Digits, heavy: bool, effect: bool) -> list[Cell]:
    centre, share = estimates["median" if heavy else "mean"], estimates["p_positive"]
    texts = [f"median {centre.text}" if heavy else centre.text]
    texts += [estimates[each].text for each in ("sd", "q2.5", "q97.5")]
    # That an SD is positive is no finding.
    texts.append(share.text.replace(" ", "") if effect or 0 < share.value < 1 else "")
    return list(map(Cell, [name, *texts, two_digits(centre.mcse)]))
