"""The model that a fit from R holds: its formulas, families, priors and data."""

from functools import partial

import numpy as np

from ..record import Record
from ..specification import Column, Data, Family, Formula, Prior, Specification
from .rds import CALL, LOGICAL, STRINGS, SYMBOL, DamagedError, RObject

TIGHT = {":", "^", "$", "::", "/"}
SPACED = {"~", "+", "-", "*", "|", "||", "==", "!=", "<", ">", "<=", ">=", "&", "%in%"}


def specification_of_brms(fit: RObject) -> Specification:
    """Read a brmsfit's model. A multivariate one has a formula for each response."""
    forms = dict(fit["formula"]["forms"].items()) or {"": fit["formula"]}
    formulas, families = [], []
    for resp, form in forms.items():
        family = form["family"] or fit["family"]
        links = _links(family)
        for name, formula in [("", form["formula"]), *form["pforms"].items()]:
            is_dpar = name in links or name in family["dpars"].strings()
            dpar, nlpar = (name, "") if is_dpar else ("", name)
            formulas.append(Formula(deparse(formula) or "", resp, dpar, nlpar))
        name = str((family["name"] or family["family"]).scalar() or "")
        fixed = tuple(form["pfix"].names)
        families.append(Family(name, links, resp, fixed, (*family["cats"].strings(),)))
    terms = _rows(fit["ranef"], "group", "gtype", "by", "cov")
    return Specification(
        formulas,
        families,
        _priors_of_brms(fit["prior"]),
        {group for group, *special in terms if any(special)},
        _data(fit["data"]),
    )


def _links(family: RObject) -> dict[str, str]:
    """Return each parameter's link. A mixture numbers those of its components."""
    links = {
        key.removeprefix("link").removeprefix("_"): str(x.scalar())
        for key, x in family.items()
        if key == "link" or key.startswith("link_")
    }
    for k, part in enumerate(family["mix"].elements(), 1):
        links |= {f"{dpar or 'mu'}{k}": link for dpar, link in _links(part).items()}
    return links


def _priors_of_brms(table: RObject) -> list[Prior]:
    keys = ("prior", "class", "coef", "group", "resp", "dpar", "nlpar", "lb", "ub")
    priors = []
    for text, kind, *address, low, high in _rows(table, *keys):
        if kind == "L":  # brms keeps a correlation matrix as its Cholesky factor
            text, kind = text.replace("lkj_corr_cholesky", "lkj"), "cor"
        bounded = not {low, high} & {"", "NA"}  # flat between two bounds is proper
        uniform = f"uniform({low}, {high})" if bounded else ""
        priors.append(Prior(text or uniform, kind, *address))
    return priors


def _rows(table: RObject, *keys: str) -> list[tuple[str, ...]]:
    """Return some columns of text, with "" for one that an older version lacks."""
    blank = [""] * len(table[keys[0]].strings())
    return list(zip(*(table[key].strings() or blank for key in keys), strict=False))


def specification_of_rstanarm(fit: RObject, record: Record) -> Specification:
    """Read a stanreg's model, whose formula and family are in `record` already."""
    kinds = {"prior": "b", "prior_intercept": "Intercept", "prior_covariance": "sd"}
    priors = [
        Prior(_prior_of_rstanarm(prior), kinds[key])
        for key, prior in fit["prior.info"].items()
        if key in kinds and prior
    ]
    return Specification(
        [Formula(record.formula or "")],
        [Family(record.family or "", {"": record.link or ""})],
        priors,
        data=_data(fit["glmod"]["fr"] or fit["model"]),
    )


def _prior_of_rstanarm(prior: RObject) -> str:
    # A flat prior has NA for its distribution's name.
    if not isinstance(name := prior["dist"].scalar(), str):
        return ""
    given = [set(prior[key].numbers()) for key in ("df", "location", "scale")]
    if name not in ("normal", "student_t", "cauchy") or max(map(len, given)) > 1:
        return name
    arguments = [f"{value:g}" for each in given for value in each]
    if prior["adjusted_scale"]:
        arguments.append("autoscale = TRUE")
    return f"{name}({', '.join(arguments)})"


def _data(frame: RObject) -> Data:
    columns = ((name, x) for name, x in frame.items() if x.size() or x.kind == STRINGS)
    return Data({name: partial(_column, x) for name, x in columns})


def _column(x: RObject) -> Column:
    if x.kind == STRINGS:
        codes = {level: k for k, level in enumerate(sorted(set(x.strings())))}
        return Column(np.fromiter(map(codes.get, x.strings()), float), list(codes))
    values = x.numbers().astype(float)
    if x.kind == LOGICAL:
        return Column(values, ("FALSE", "TRUE"))
    if "factor" not in x.classes:
        parts, matrix = x.matrix()
        return (
            Column(matrix.astype(float), parts=parts) if parts[1:] else Column(values)
        )
    levels, coding = x.attr("levels").strings(), x.attr("contrasts")
    if not np.isin(values[~np.isnan(values)], np.arange(len(levels)) + 1).all():
        raise DamagedError
    endings, matrix = coding.matrix() if coding.size() else ([], np.empty((0, 0)))
    contrasts = dict(zip(endings, matrix.T.astype(float), strict=True))
    return Column(values - 1, levels, contrasts if len(matrix) == len(levels) else {})


def deparse(formula: RObject) -> str | None:
    """Write a formula as R does. Give None for anything else, or one too long."""
    if formula.kind != CALL:
        return None
    try:
        return _text(formula)
    except (ValueError, RecursionError):
        return None


def _text(x: RObject) -> str:
    if x.kind == SYMBOL:
        return x.value
    if x.kind != CALL:
        return _constant(x)

    parts = [(name, _text(part)) for name, part in x.cells().items()]
    function, arguments = parts[0][1], [text for _, text in parts[1:]]
    if function in TIGHT | SPACED and len(arguments) == 2:
        return (function if function in TIGHT else f" {function} ").join(arguments)
    if function in ("~", "-", "+", "!") and len(arguments) == 1:
        return function + arguments[0]
    listed = ", ".join(f"{name} = {text}" if name else text for name, text in parts[1:])
    if function == "[" and arguments:
        return f"{arguments[0]}[{', '.join(arguments[1:])}]"
    return f"{function.removeprefix('(')}({listed})"


def _constant(x: RObject) -> str:
    # A longer value, put there by do.call, may be data, which no report may show.
    if (value := x.scalar()) is None:
        return "..." if x else "NULL"
    if x.kind == STRINGS:
        return f'"{value}"'
    if value != value:
        return "NA"
    return ("FALSE", "TRUE")[bool(value)] if x.kind == LOGICAL else f"{value:.15g}"
