"""What each quantity is in its model. Names and formulas are interpreted only here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum, auto
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from .programs import BAMBI, BRMS, MCMCGLMM, RSTANARM, Program, program_named
from .record import Record
from .specification import Column, Family, Formula, Specification

# Past this size an array is taken for values of single speakers, words or tokens.
LARGEST_ARRAY = 30

type Rows = slice | np.ndarray
ALL_ROWS, NO_ROWS = slice(None), slice(0)


class Role(StrEnum):
    """The part that a quantity plays."""

    OWN = auto()  # a contrast or the like, which the user handed over beside the fit
    EFFECT = auto()  # a population-level coefficient, but for the next two
    INTERCEPT = auto()
    THRESHOLD = auto()
    FAMILY = auto()  # sigma, shape, ndt, a residual variance
    GROUP_SD = auto()  # or variance: see `Quantity.is_variance`
    SMOOTH_SD = auto()
    CORRELATION = auto()  # or covariance, of group-level effects
    GROUP_LEVEL = auto()  # the effect of one speaker or item
    SMOOTH_BASIS = auto()
    OBSERVATION = auto()  # an imputed or latent value of one row of the data
    WORKINGS = auto()  # the centred intercept, z_1, L_1, mean_PPD
    PRIOR = auto()  # prior_b and lprior, which are no part of the posterior
    LOG_DENSITY = auto()
    UNKNOWN = auto()


POPULATION = (Role.EFFECT, Role.INTERCEPT, Role.THRESHOLD)
# A smooth by a factor is named after each level, and so is its prior.
NAMED_BY_LEVEL = (Role.SMOOTH_SD, Role.SMOOTH_BASIS, Role.PRIOR)


class Quantity(NamedTuple):
    """What is known of one quantity. "" means that a field does not apply.

    Attributes
    ----------
    label, shown
        Its name in the draws, and in the program's own summary.
    kind, coef, group, resp, dpar, nlpar
        Where a prior reaches it, in the words of brms, whose "class" is `kind`. A
        threshold's `coef` is its number.
    prior
        The prior in force: "" if it is flat, and None if the file does not say.
    link
        The link of the parameter that it helps to predict, if the file says.
    """

    label: str
    role: Role
    shown: str
    kind: str = ""
    coef: str = ""
    group: str = ""
    resp: str = ""
    dpar: str = ""
    nlpar: str = ""
    is_variance: bool = False
    prior: str | None = None
    link: str | None = None


class Factor(NamedTuple):
    """One of the things that are multiplied to make a coefficient's design column.

    `expression` is as the formula has it, such as ``I(year^2)``, and `columns` names
    the data's columns in it. `level` is given where `values` mark that one level. They
    are not `exact` for a monotonic effect, whose steps need not be equal.
    """

    expression: str
    columns: tuple[str, ...]
    level: str | None
    values: np.ndarray
    exact: bool = True


class Group(NamedTuple):
    """A grouping factor. It is `plain` without gr(cov =), gr(by =) or mm()."""

    name: str
    columns: tuple[str, ...]
    levels: int
    plain: bool


class GroupTerm(NamedTuple):
    """One group's `own` term, such as ``(1 | a:b)``.

    It is one of the `parts` of a term that was `written`, such as ``(1 | a/b)``.
    """

    own: str
    written: str
    parts: list[str]


class Response(NamedTuple):
    """A response: its expression, such as ``log(rt)``, and its distribution.

    `additions` has the arguments of ``trials()``, ``se()`` and the like, by name.
    """

    expression: str
    additions: Mapping[str, str]
    family: Family


class Model:
    """A fit's quantities, as far as their names and the fit's specification tell.

    ``model[row]`` and ``model[label]`` give a `Quantity`, and masks have a value for
    each label. `data` maps the name of each of the data's columns to a `Column`.
    """

    def __init__(
        self, labels: Sequence[str], record: Record, specification: Specification
    ) -> None:
        self.labels, self.record, self.specification = labels, record, specification
        self.program, self.data = program_named(record.program), specification.data

    def __getitem__(self, which: int | str) -> Quantity:
        return self.quantities[self.rows[which] if isinstance(which, str) else which]

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each label."""
        return {label: row for row, label in enumerate(self.labels)}

    @property
    def observations(self) -> int:
        """The number of rows in the data."""
        return len(next(iter(self.data.values())).values)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Every quantity, in the order of the labels."""
        record, scheme = self.record, SCHEMES.get(self.program)
        roles = dict.fromkeys(record.own, Role.OWN)
        if record.log_density:
            roles[record.log_density] = Role.LOG_DENSITY

        def quantity(label: str) -> Quantity:
            if label in roles or not scheme:
                return Quantity(label, roles.get(label, Role.UNKNOWN), label)
            found = scheme(label, self)
            if not found.kind:
                return found
            return found._replace(prior=self._prior(found), link=self._link(found))

        return list(map(quantity, self.labels))

    def has_role(self, *roles: Role) -> np.ndarray:
        """Say which quantities have one of these roles."""
        return np.array([each.role in roles for each in self.quantities])

    @cached_property
    def known(self) -> bool:
        """Whether the names tell the population-level effects from the rest."""
        return bool(self.has_role(*POPULATION).any())

    @cached_property
    def in_large_array(self) -> np.ndarray:
        """Say which quantities are elements of an array past `LARGEST_ARRAY`."""
        arrays = [label.partition("[")[0] for label in self.labels]
        sizes = Counter(arrays)
        return np.array([sizes[array] > LARGEST_ARRAY for array in arrays])

    @cached_property
    def effects(self) -> np.ndarray:
        """Say which quantities are what the user is after.

        They are the user's own and the population-level ones. If those are not
        `known`, any quantity outside a large array may be.
        """
        if self.known:
            return self.has_role(Role.OWN, *POPULATION)
        unknown = self.has_role(Role.UNKNOWN) & ~self.in_large_array
        return self.has_role(Role.OWN) | unknown

    @cached_property
    def responses(self) -> dict[str, Response]:
        """Each response by its `resp`, which is "" if there is only one."""
        found = {}
        for family in self.specification.families:
            if formula := self._formula(family.resp, "", ""):
                left, *more = _split(_split(formula.text, "~")[0], "|")
                terms = [each for text in more for each in _split(text, "+")]
                calls = (re.fullmatch(r"(?:resp_)?(\w+)\((.*)\)", x) for x in terms)
                additions = {call[1]: call[2] for call in calls if call}
                found[family.resp] = Response(left, additions, family)
        return found

    @cached_property
    def groups(self) -> dict[str, Group]:
        """Each grouping factor whose levels can be counted."""
        levels = defaultdict(set)
        for each in self.quantities:
            if each.role == Role.GROUP_LEVEL and "_NEW_" not in each.coef:
                levels[each.group].add(each.coef)
        groups = {}
        for name in {each.group for each in self.quantities} - {""}:
            count = len(levels[name])
            if not count and name in self.data:  # the effects were not saved
                count = len(np.unique(self.data[name].values))
            if count:
                plain = name not in self.specification.special_groups
                groups[name] = Group(name, self.columns_in(name), count, plain)
        return groups

    def formula(self, quantity: Quantity) -> Formula | None:
        """Return the formula in which a coefficient or an SD has its term."""
        own = self._formula(quantity.resp, quantity.dpar, quantity.nlpar)
        # The means of categories and of a mixture's components share the main formula.
        shared = quantity.dpar.startswith("mu")
        return own or (self._formula(quantity.resp, "", "") if shared else None)

    def in_main_formula(self, quantity: Quantity) -> bool:
        """Say whether a term is in the one formula that R's update() can change."""
        formula = self.formula(quantity)
        return formula is not None and not any(_predictor(formula))

    def used_as_it_is(self, column: str) -> bool:
        """Say whether a column is on a formula's left, in an offset or in a curve."""
        formulas = self.specification.formulas
        curves = {each.resp for each in formulas if each.nlpar}
        texts = []
        for each in formulas:
            left, *right = _split(each.text, "~")
            terms = _split("".join(right), "+")
            curve = each.resp in curves and not each.nlpar
            texts += [left, *(x for x in terms if curve or "offset(" in x)]
        return any(column in self.columns_in(text) for text in texts)

    def group_term(self, sd: Quantity) -> GroupTerm | None:
        """Find an SD's term in its formula, if one term alone has its group."""
        formula, found = self.formula(sd), []
        for written in _split(_split(formula.text, "~")[-1], "+") if formula else []:
            effects, bar, groups = written.removesuffix(")").rpartition("| ")
            nests = (_split(each, "/") for each in _split(groups, "+") if bar)
            names = [x for nest in nests for x in accumulate(nest, "{}:{}".format)]
            parts = [f"{effects}| {name})" for name in names]
            for name, part in zip(names, parts, strict=True):
                # rstanarm calls the inner group of a/b "b:a".
                if effects[:1] == "(" and {*name.split(":")} == {*sd.group.split(":")}:
                    found.append(GroupTerm(part, written, parts))
        return found[0] if len(found) == 1 else None

    def siblings(self, quantity: Quantity) -> list[Quantity]:
        """List the population-level coefficients of the same linear predictor."""
        return self._coefficients[_predictor(quantity)]

    @cached_property
    def _coefficients(self) -> dict[tuple[str, str, str], list[Quantity]]:
        coefficients = defaultdict(list)
        for each in self.quantities:
            if each.role in POPULATION:
                coefficients[_predictor(each)].append(each)
        return coefficients

    def counterparts(self) -> list[list[Quantity]]:
        """List what each component of a mixture has one of, as sigma1 and sigma2."""
        found = defaultdict(list)
        for each in self.quantities:
            name = re.fullmatch(r"(\D+)\d+", each.dpar or each.kind)
            if name and name[1] != "theta" and each.role in (*POPULATION, Role.FAMILY):
                found[name[1], each.role, each.coef].append(each)
        return [each for each in found.values() if len(each) > 1]

    def category(self, quantity: Quantity) -> str | None:
        """Return the outcome whose log odds a coefficient predicts, as in ``mutap``."""
        response = self.responses.get(quantity.resp)
        outcomes = response.family.categories if response else ()
        # brms keeps only the letters and digits of R's make.names.
        named = (x for x in outcomes if "mu" + re.sub(r"[\W_]", "", x) == quantity.dpar)
        return next(named, None)

    def columns_in(self, expression: str) -> tuple[str, ...]:
        """Name the columns of the data that a piece of a formula uses."""
        words = (x.strip("`") for x in re.findall(r"`[^`]+`|[\w.]+", expression))
        return tuple(dict.fromkeys(word for word in words if word in self.data))

    def factors(self, quantity: Quantity, rows: Rows = ALL_ROWS) -> list[Factor] | None:
        """Take a coefficient's name apart; None if the data do not explain it.

        An intercept has no factors. Their values are given for `rows` of the data.
        """
        if quantity.role == Role.INTERCEPT and self.data:
            return []
        if quantity.role not in (Role.EFFECT, Role.SMOOTH_BASIS) or not quantity.coef:
            return None
        coefs = {each.coef for each in self.siblings(quantity)}
        factors, before, rest = [], "", quantity.coef
        while rest:
            # A level may have a colon in it, so the longest reading is taken.
            readings = list(self._readings(before, rest, coefs, rows))
            readings = readings or list(self._trends(quantity, rest, rows))
            if not readings:
                return None
            name, factor = max(readings, key=lambda reading: len(reading[0]))
            factors.append(factor)
            before, rest = f"{before}{name}:", rest[len(name) + 1 :]
        return factors

    def design_column(
        self, quantity: Quantity, rows: Rows = ALL_ROWS
    ) -> np.ndarray | None:
        """Return what a coefficient multiplies in each row of the data, if known."""
        if (factors := self.factors(quantity, rows)) is None:
            return None
        if not factors:
            return np.ones(self.observations)[rows]
        return np.prod([factor.values for factor in factors], axis=0)

    @cached_property
    def numbered(self) -> dict[str, str]:
        """Each label as a supplement may show it, such as ``r_speaker[no. 3]``.

        Every index and level is numbered, unless it is known for a term of the design.
        """
        numbered, seen = {}, Counter[str]()
        for each in self.quantities:
            if (array := self._public_name(each)) == each.label:
                numbered[each.label] = each.shown
            else:
                seen[array] += 1
                numbered[each.label] = f"{array}[no. {seen[array]}]"
        return numbered

    def numbered_level(self, column: str, level: str) -> str:
        """Number a level likewise, unless its factor has a coefficient."""
        if column in self.design_factors:
            return level
        levels = list(self.data[column].levels) if column in self.data else []
        return f"no. {levels.index(level) + 1}" if level in levels else "a level"

    @cached_property
    def design_factors(self) -> dict[str, Sequence[str]]:
        """The levels of each factor that has population-level coefficients.

        These are the words from the data that `numbered` leaves as they are.
        """
        names = []
        for each in self.quantities:
            if each.role in POPULATION:
                names += [x.expression for x in self.factors(each, NO_ROWS) or ()]
                if self.category(each):
                    names.append(self.responses[each.resp].expression)
        columns = {name: self.data[name] for name in names if name in self.data}
        return {name: x.levels for name, x in columns.items() if x.levels}

    def _public_name(self, quantity: Quantity) -> str:
        """Return a label that is a bare name or has only terms of the design in it.

        For any other, name the array in which it is numbered.
        """
        label, role = quantity.label, quantity.role
        array, _, index = label.partition("[")
        if role in POPULATION:  # but thresholds may differ by group
            return array if role == Role.THRESHOLD and quantity.group else label
        if role == Role.OWN:
            named = {word for word in _words(array) if not word.isdecimal()}
            if named & self._private_words or self._has_level(array):
                return "contrast"
            return label if _words(index) <= self._design_words else array
        if self.program == MCMCGLMM:
            if role == Role.GROUP_LEVEL:
                return quantity.group or "Sol"
            return label if label in (quantity.group, "units") else "VCV"
        if role in (Role.GROUP_SD, Role.CORRELATION):
            public = self._design_terms.issuperset(re.split("[,:]", quantity.coef))
            return label if public else f"{quantity.kind}_{quantity.group}"
        if role == Role.GROUP_LEVEL:
            return array
        formula = self.record.formula
        by_level = role in NAMED_BY_LEVEL and (formula is None or "by = " in formula)
        if by_level or self._has_level(array):
            return re.split(r"[_(\[]", label)[0]
        if role in NAMED_BY_LEVEL:
            return label
        # In a phylogeny, what follows a dot or a bracket is a clade or a rate.
        if role != Role.UNKNOWN or self.program.trees:
            return array
        # R writes r_child[Ann,x] as r_child.Ann.x., and others write child.Ann,
        # child:Ann, age(Ann) or cortime__Ann__Bo.
        stem, dot, last = label.rpartition(".")
        if dot and (not last.islower() or self._stems[stem] > 2):
            array = array.partition(".")[0]
        return re.split(r"(?<=.)(?<!\(Intercept)[^\w.]|(?<!^rescor)__(?=.+__)", array)[
            0
        ]

    def _has_level(self, name: str) -> bool:
        """Say whether a name has a factor with its level, as ``gpxchildAnn`` has."""
        return any(
            name.partition(factor)[2].startswith(self._spelled(level))
            for factor in self.data.keys() - self.design_factors.keys()
            if factor in name
            for level in self.data[factor].levels
        )

    @cached_property
    def _private_words(self) -> set[str]:
        levels = [x.coef for x in self.quantities if x.role == Role.GROUP_LEVEL]
        levels += chain(*(column.levels for column in self.data.values()))
        return _words(" ".join(levels)) - self._design_words

    @cached_property
    def _design_terms(self) -> set[str]:
        """What may vary by group: the pieces of coefficients' names, and columns."""
        coefs = (x.coef for x in self.quantities if x.role in POPULATION)
        levels = (k + x for k, each in self.design_factors.items() for x in each)
        columns = map(self._spelled, chain(self.data, levels))
        return {"Intercept", "(Intercept)", *":".join(coefs).split(":"), *columns}

    @cached_property
    def _design_words(self) -> set[str]:
        coefs = (x.shown for x in self.quantities if x.role in POPULATION)
        return _words(" ".join(chain(self.data, coefs, *self.design_factors.values())))

    @cached_property
    def _classes(self) -> set[str]:
        return {
            "Intercept",
            "b",
            "sd",
            *(re.split(r"[_\[]", x)[0] for x in self.labels),
        }

    @cached_property
    def _stems(self) -> Counter[str]:
        return Counter(label.rpartition(".")[0] for label in self.labels)

    def _formula(self, resp: str, dpar: str, nlpar: str) -> Formula | None:
        formulas = self.specification.formulas
        return next((f for f in formulas if _predictor(f) == (resp, dpar, nlpar)), None)

    def _prior(self, quantity: Quantity) -> str | None:
        """Find the most specific prior that reaches a quantity, as brms does."""
        rows = [
            row
            for row in self._priors[quantity.kind, quantity.dpar, quantity.nlpar]
            if row.coef in ("", quantity.coef) and row.group in ("", quantity.group)
            if row.resp in ("", quantity.resp)
        ]
        if not rows:
            return "" if quantity.label in self.record.flat_priors else None
        return max(
            rows, key=lambda x: [*map(bool, (x.text, x.coef, x.group, x.resp))]
        ).text

    @cached_property
    def _priors(self) -> dict[tuple[str, str, str], list[Any]]:
        priors = defaultdict(list)
        for row in self.specification.priors:
            priors[row.kind, row.dpar, row.nlpar].append(row)
        return priors

    def _link(self, quantity: Quantity) -> str | None:
        response = self.responses.get(quantity.resp)
        if quantity.nlpar or not response:
            return None
        links = response.family.links
        if quantity.dpar.startswith("mu"):
            return links.get(quantity.dpar, links.get(""))
        return links.get(quantity.dpar, DEFAULT_LINKS.get(quantity.dpar))

    @cached_property
    def _prefixes(self) -> dict[str, dict[str, str]]:
        """The linear predictors of brms, by what it puts before their terms' names."""
        places = {_predictor(row) for row in self.specification.priors}
        if not places:  # only the names are left, as in a table of draws
            starts = (re.match(rf"b_({BRMS_DPARS})_", label) for label in self.labels)
            places = {("", start[1], "") for start in starts if start}
        return {
            "_".join(filter(None, (dpar, resp, nlpar))): {
                "resp": resp,
                "dpar": dpar,
                "nlpar": nlpar,
            }
            for resp, dpar, nlpar in places
        }

    def _placed(self, name: str) -> dict[str, Any]:
        """Part brms's ``sigma_x`` into what is predicted and the term, ``x``."""
        readings = [
            place | {"coef": name[len(prefix) + 1 :]}
            for prefix, place in self._prefixes.items()
            if prefix and f"{name}_".startswith(f"{prefix}_")
        ]
        # The mean may have a predictor that is called sigma_x.
        if not readings or any(x.coef == name for x in self._priors["b", "", ""]):
            return {"coef": name}
        return min(readings, key=lambda reading: len(reading["coef"]))

    def _spelled(self, name: str) -> str:
        return name.translate(BRMS_SPELLING) if self.program == BRMS else name

    def _trends(
        self, quantity: Quantity, rest: str, rows: Rows
    ) -> Iterator[tuple[str, Factor]]:
        """Yield the straight line that ``s(x)`` or ``mo(x)`` has among its shapes."""
        smooth = quantity.role == Role.SMOOTH_BASIS
        for column in self.data:
            expression = f"s({column})" if smooth else f"mo({column})"
            name = self._spelled(expression) + "_1" * smooth
            if f"{rest}:".startswith(f"{name}:"):
                x = self.data[column].values
                x = (x[rows] - np.nanmean(x)) / np.nanstd(x) if smooth else x[rows]
                yield name, Factor(expression, (column,), None, x, exact=smooth)

    def _readings(
        self, before: str, rest: str, coefs: set[str], rows: Rows
    ) -> Iterator[tuple[str, Factor]]:
        """Yield each column of the design whose name `rest` begins with."""
        for expression in self.data:
            if not rest.startswith(stem := self._spelled(expression)):
                continue
            column, columns = self.data[expression], self.columns_in(expression)
            levels = [stem + self._spelled(level) for level in column.levels]
            # Where no simpler term stands for a factor, each level has a column.
            every_level = any(
                all(f"{before}{x}{rest[len(name) :]}" in coefs for x in levels)
                for name in levels
                if f"{rest}:".startswith(f"{name}:")
            )
            # R numbers the columns of other codings, so dose1 is not the level "1".
            recoded = "1" in column.levels[:1] and levels[0] in coefs
            if recoded and not (column.contrasts or {*levels} <= coefs):
                continue
            for ending, level, coding in _codings(column, every_level):
                if f"{rest}:".startswith(f"{(name := stem + self._spelled(ending))}:"):
                    values = _coded(column._replace(values=column.values[rows]), coding)
                    yield name, Factor(expression, columns, level, values)


def _codings(column: Column, every_level: bool) -> list[tuple[str, str | None, Any]]:
    """List a column's design columns: each name's ending, its level and its coding."""
    if not column.levels:
        return [(part, None, k) for k, part in enumerate(column.parts or [""])]
    if every_level or not column.contrasts:
        return [(level, level, k) for k, level in enumerate(column.levels)]
    marked = {
        ending: column.levels[int(x.argmax())]
        for ending, x in column.contrasts.items()
        if x.sum() == abs(x).sum() == 1
    }
    return [(ending, marked.get(ending), x) for ending, x in column.contrasts.items()]


def _coded(column: Column, coding: int | np.ndarray) -> np.ndarray:
    values = column.values
    if not column.levels:
        return values if values.ndim == 1 else values[:, coding]
    if isinstance(coding, int):
        return np.where(np.isnan(values), np.nan, values == coding)
    return np.append(coding, np.nan)[np.nan_to_num(values, nan=-1).astype(int)]


def _predictor(x: Any) -> tuple[str, str, str]:
    return x.resp, x.dpar, x.nlpar


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _split(text: str, separator: str) -> list[str]:
    """Split a formula wherever the separator stands outside all brackets."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == separator and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces]


# What brms does to the characters that Stan allows in no name.
BRMS_SPELLING = str.maketrans(
    dict.fromkeys(" ()[],\"'?", "")
    | {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"}
)
BRMS_DPARS = (
    r"(?:sigma|shape|nu|phi|kappa|beta|disc|bs|ndt|bias|quantile|xi|alpha|zi|hu|zoi|coi"
    r"|theta)\d*|mu\d+"
)
# A family from R's own stats package does not state these.
DEFAULT_LINKS = {"sigma": "log", "shape": "log"}
BRMS_OTHERS = {
    Role.WORKINGS: re.compile(
        r"(temp_|ordered_|first_|merged_)?Intercept($|[_\[])|(z|L|Cor|sd|r)_\d+[_\[]"
        r"|Lrescor|Rescor"
    ),
    Role.SMOOTH_BASIS: re.compile(r"(z?s|zgp)_.+\[\d+\]$"),
    Role.OBSERVATION: re.compile(r"(Ymi|Yl|Xme|zme|log_lik).*\["),
}


def _of_brms(label: str, model: Model) -> Quantity:
    if found := re.fullmatch(r"r_(.+?)(?:__\w+)?\[(.+),[^,]+\]", label):
        return Quantity(label, Role.GROUP_LEVEL, label, group=found[1], coef=found[2])
    # A prior's draws are named after a class of parameter, and prior_odds is not.
    drawn = re.match(r"prior_([^_\[]+)", label)
    if label == "lprior" or (drawn and drawn[1] in model._classes):
        return Quantity(label, Role.PRIOR, label)
    for role, pattern in BRMS_OTHERS.items():
        if pattern.match(label):
            centred = label.startswith("Intercept")
            return Quantity(label, role, f"{label} (centred)" if centred else label)
    kind, _, name = label.partition("_")
    if kind in ("sd", "cor") and "__" in name:
        group, *terms = name.split("__")
        places = list(map(model._placed, terms))
        coefs = {"coef": ",".join(each["coef"] for each in places)}
        # A correlation belongs to its group, and to no one linear predictor.
        role, place = (
            (Role.GROUP_SD, places[0]) if kind == "sd" else (Role.CORRELATION, coefs)
        )
        shown = f"{group}: {kind}({','.join(terms)})"
        return Quantity(label, role, shown, kind, group=group, **place)
    if kind in ("sds", "sdgp") and name:
        place = model._placed(name) | {"coef": ""}
        return Quantity(label, Role.SMOOTH_SD, f"{kind}({name})", kind, **place)
    if kind == "bs" and name and not model._placed(label).get("dpar"):
        return Quantity(label, Role.SMOOTH_BASIS, name, "b", **model._placed(name))
    if kind in ("b", "bsp", "bcs") and (effect := _brms_coefficient(label, model)):
        return effect
    if re.fullmatch(BRMS_DPARS, kind) and (not name or name in model.responses):
        return Quantity(label, Role.FAMILY, label, kind, resp=name)
    return Quantity(label, Role.UNKNOWN, label)


def _brms_coefficient(label: str, model: Model) -> Quantity | None:
    kind, _, shown = label.partition("_")
    name, bracket, index = shown.removesuffix("]").partition("[")
    place = model._placed(name)
    if place["coef"] != "Intercept":
        # Only an effect that differs by category has an index.
        if bracket and kind != "bcs":
            return None
        return Quantity(label, Role.EFFECT, shown, "b", **place)
    if bracket:
        group, _, place["coef"] = index.rpartition(",")
        return Quantity(label, Role.THRESHOLD, shown, "Intercept", group=group, **place)
    # An intercept that is not centred is a coefficient like any other.
    rows = model._priors["b", place.get("dpar", ""), place.get("nlpar", "")]
    if any(x.coef == "Intercept" and x.resp == place.get("resp", "") for x in rows):
        return Quantity(label, Role.INTERCEPT, shown, "b", **place)
    del place["coef"]
    return Quantity(label, Role.INTERCEPT, shown, "Intercept", **place)


def _of_rstanarm(label: str, model: Model) -> Quantity:
    if found := re.fullmatch(r"b\[\S+ (.+)\]", label):
        # A level of a:b is written a:b:x:y.
        pieces = found[1].split(":")
        half = max(1, len(pieces) // 2)
        group, level = ":".join(pieces[:half]), ":".join(pieces[half:])
        return Quantity(label, Role.GROUP_LEVEL, label, group=group, coef=level)
    if found := re.fullmatch(r"Sigma\[(.+?):(.+),\2\]", label):
        group, coef = found.groups()
        return Quantity(
            label, Role.GROUP_SD, label, "sd", coef, group, is_variance=True
        )
    if found := re.fullmatch(r"Sigma\[(.+?):(.+)\]", label):
        return Quantity(label, Role.CORRELATION, label, "cor", found[2], found[1])
    for role, pattern in RSTANARM_OTHERS.items():
        if pattern.match(label):
            return Quantity(label, role, label)
    if label == "(Intercept)":
        return Quantity(label, Role.INTERCEPT, label, "Intercept")
    if "|" in label and model.record.family in (None, "cumulative"):
        return Quantity(label, Role.THRESHOLD, label)
    return Quantity(label, Role.EFFECT, label, "b", label)


RSTANARM_OTHERS = {
    Role.SMOOTH_SD: re.compile(r"smooth_sd\["),
    Role.SMOOTH_BASIS: re.compile(r"(s|t2)\(.+\.\d+$|s\["),
    Role.WORKINGS: re.compile(r"mean_PPD|log-fit_ratio$"),
    Role.FAMILY: re.compile(
        r"(sigma|shape|lambda|reciprocal_dispersion|aux|R2|alpha|\(phi\))$"
    ),
}


def _of_mcmcglmm(label: str, model: Model) -> Quantity:
    record = model.record
    if label in record.population:
        role = Role.INTERCEPT if label == "(Intercept)" else Role.EFFECT
        return Quantity(label, role, label, coef=label)
    if label.startswith("cutpoint."):
        return Quantity(label, Role.THRESHOLD, label)
    # It calls a factor's variance child or conda.child, and an effect child.Ann.
    words = re.findall(r"[\w.]+", (record.formula or "").partition("random = ")[2])
    named = (word for word in words if f".{word}." in f".{label}.")
    group = max(named, key=len, default="")
    if label == "units" or label.endswith(".units"):
        return Quantity(label, Role.FAMILY, label, is_variance=True)
    if not group:
        role = Role.GROUP_LEVEL if "." in label else Role.UNKNOWN
        return Quantity(label, role, label)
    before, _, level = f".{label}.".partition(f".{group}.")
    if level:
        return Quantity(label, Role.GROUP_LEVEL, label, group=group, coef=level[:-1])
    variance = len(set(before[1:].split(":"))) == 1
    role = Role.GROUP_SD if variance else Role.CORRELATION
    return Quantity(label, role, label, group=group, is_variance=variance)


def _of_bambi(label: str, model: Model) -> Quantity:
    if found := re.fullmatch(r"[^|]+\|(.+?)(?:_offset)?\[([^,]+).*\]", label):
        return Quantity(label, Role.GROUP_LEVEL, label, group=found[1], coef=found[2])
    if found := re.fullmatch(r"([^|]+)\|(.+)_sigma", label):
        coef = "Intercept" if found[1] == "1" else found[1]
        return Quantity(label, Role.GROUP_SD, label, "sd", coef, found[2])
    return Quantity(label, Role.UNKNOWN, label)


SCHEMES = {
    BRMS: _of_brms,
    RSTANARM: _of_rstanarm,
    MCMCGLMM: _of_mcmcglmm,
    BAMBI: _of_bambi,
}
# Names that only these programs write.
SIGNATURES = {
    BRMS: re.compile(
        r"lprior$|b_(\w+_)?Intercept(\[|$)|(sd|cor)_.+__.|r_.+\[.+,[A-Za-z].*\]$"
        r"|bsp_m[oei].|simo_mo.+\[|sds_(\w+_)?(s|t2).+_\d+$|sdgp_."
    ),
    RSTANARM: re.compile(r"log-posterior$|mean_PPD$|b\[.+ .+:.+\]$|Sigma\[.+:.+,.+\]$"),
}


def program_behind(labels: Sequence[str]) -> Program | None:
    """Tell the program from the names that it gave, if they are unmistakable."""
    for program, signature in reversed(SIGNATURES.items()):
        if any(map(signature.match, labels)):
            return program
    return None
