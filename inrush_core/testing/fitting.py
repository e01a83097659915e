"""The rules for plugins that learn from rows."""

import io

import attrs
import numpy as np
import tomli
import tomli_w

from inrush_core.data.arrays import Array, State, unnest
from inrush_core.errors import DataError
from inrush_core.messages import tr
from inrush_core.plugin.contracts import Readout
from inrush_core.plugin.estimators import forget_fits
from inrush_core.testing.samples import Case, awkward_tables, copied
from inrush_core.testing.subject import (
    SEED,
    Breach,
    NotApplicable,
    Stumble,
    Subject,
    configured,
    require_close,
    require_same,
    row_arrays,
)


def shapes(subject: Subject) -> None:
    state = subject.fit(subject.training())
    for count in (len(subject.rows), 1):
        subject.apply(state, subject.rows.x[:count].copy())
    subject.plugin.facts(unnest("own", state))
    subject.plugin.notes(unnest("own", state))
    if subject.part.kind == "preprocessor":
        tuple(subject.plugin.output_columns(unnest("own", state), subject.rows.columns))
    if subject.part.kind == "readout":
        _solve_in_groups(subject)
    if subject.part.kind in ("learner", "readout") and not _is_classifier(subject):
        rows = subject.training()
        subject.answers(attrs.evolve(rows, targets=rows.labels[:, None] + 1.0))


def _solve_in_groups(subject: Subject) -> None:
    """Every row of the simulated mine has a site of its own, so here each is sampled twice."""
    training, part = subject.training(), subject.part
    rows = training.take(np.repeat(np.arange(len(training)), 2))
    solved = part.state(
        "solve_grouped", subject.plugin.solve_grouped(rows.x, rows.targets, rows.groups)
    )
    shape = rows.x.shape[1], rows.targets.shape[1]
    part.shaped('solve_grouped, as "weights",', solved.get("weights"), *shape)


def finite(subject: Subject) -> None:
    training, gaps = subject.training(), getattr(subject.plugin, "takes_gaps", False)
    far = np.abs(subject.rows.x[:4]) * 100
    every_source = _is_classifier(subject) or subject.part.kind == "split"
    ordinary = Case(tr("ordinary rows"), "", training)
    for case in [ordinary, *awkward_tables(training, gaps, every_source)]:
        try:
            state = subject.fit(copied(case.rows))
            output = subject.apply(state, np.vstack([case.rows.x, subject.rows.x, far]))
        except Exception as error:
            if isinstance(error, DataError) and case is not ordinary:
                continue  # a refusal that names its cause
            raise Stumble(case, error) from error
        output = np.append(output, state.get("rows.x", ()))  # with the rows that it added
        may_keep_gaps = case.words == "gaps" and subject.part.kind == "preprocessor"
        if (np.isinf(output) if may_keep_gaps else ~np.isfinite(output)).any():
            raise Breach(tr("with {case}, the output has NaN or infinity", case=case.words))


def same_seed(subject: Subject) -> None:
    states = [subject.fit(subject.training()) for _ in range(2)]
    own = [unnest("own", each) for each in states]
    require_same(own[0], own[1], tr("state['{name}'] differs between two fits"))
    require_same(states[0], states[1], tr("the training rows or features differ between two fits"))
    first, second = ({"output": subject.answers(subject.training())} for _ in range(2))
    require_same(first, second, tr("the {name} differs between two runs"))


def inputs_unchanged(subject: Subject) -> None:
    rows, x = subject.training(), subject.rows.x.copy()
    weights = _weights(subject, 0)
    state = subject.fit(rows, weights)
    require_same(row_arrays(rows), row_arrays(subject.training()), tr("fitting changed {name}"))
    if weights is not None and not np.array_equal(weights, np.asarray(_weights(subject, 0))):
        raise Breach(tr("fitting changed the starting weights"))
    before = {name: array.copy() for name, array in state.items()}
    subject.apply(state, x)
    require_same({"x": x}, {"x": subject.rows.x}, tr("applying it changed {name}"))
    require_same(
        unnest("own", state), unnest("own", before), tr("applying it changed state['{name}']")
    )


def row_order(subject: Subject) -> None:
    _require_independent(subject)
    rng, training = np.random.default_rng(SEED), subject.training()
    if isinstance(subject.plugin, Readout):
        shuffled = subject.answers(training.take(rng.permutation(len(training))))
        require_close(shuffled, subject.answers(training), tr("shuffling changed the fit"), 1e-4)
        return
    state, order = subject.fit(training), rng.permutation(len(subject.rows))
    whole, shuffled = (
        subject.apply(state, x) for x in (subject.rows.x.copy(), subject.rows.x[order])
    )
    require_close(shuffled, whole[order], tr("shuffling the rows changed their output"))


def other_rows(subject: Subject) -> None:
    _require_independent(subject)
    state, x = subject.fit(subject.training()), subject.rows.x
    alone = np.vstack([subject.apply(state, x[[row]]) for row in range(len(x))])
    together = subject.apply(state, x.copy())
    require_close(alone, together, tr("a row's output alone differs from its output among others"))


def probabilities(subject: Subject) -> None:
    if not _is_classifier(subject):
        raise NotApplicable(tr("it does not claim to give probabilities"))
    output = subject.answers(subject.training())
    if output.min() < -1e-9:
        raise Breach(tr("one probability is {value:.3g}", value=output.min()))
    require_close(output.sum(axis=1), np.ones(len(output)), tr("a row's sum differs from 1"), 1e-5)


def starting_weights(subject: Subject) -> None:
    if _weights(subject, 0) is None:
        raise NotApplicable(tr("it offers no starting weights"))
    first, second = (subject.answers(subject.training(), _weights(subject, n)) for n in (0, 1))
    if np.array_equal(first, second):
        raise Breach(tr("two different vectors of starting weights gave the very same output"))


def added_rows(subject: Subject) -> None:
    """On uneven sources, as a sampler leaves even ones alone, and with one of them absent."""
    rows = subject.training()
    rows = rows.take((rows.labels != 1) & ((rows.labels != 0) | (np.arange(len(rows)) % 3 > 0)))
    try:
        state = subject.fit(copied(rows))
    except DataError:
        state = subject.fit(copied(rows := subject.training()))
    if len({len(state[name]) for name in row_arrays(rows)}) > 1:
        raise Breach(tr("x, labels, targets and groups have different lengths"))
    labels = state["rows.labels"]
    if not len(labels) or not np.isin(labels, rows.labels).all():
        raise Breach(tr("it returned no rows, or a row of a source that it was not given"))
    if (state["rows.targets"].argmax(axis=1) != labels).any():
        raise Breach(tr("a row's targets name another source than its label"))


def saving(subject: Subject) -> None:
    training, x = subject.training(), subject.rows.x
    state = subject.fit(copied(training))
    output, stored = subject.apply(state, x.copy()), _through_a_file(state)
    # Whatever it remembers outside its state is now of another fit.
    subject.fit(attrs.evolve(copied(training), x=training.x[::-1] * 2 + 1))
    forget_fits()
    reopened = subject.using(saved_settings(subject)).apply(stored, x.copy())
    require_close(reopened, output, tr("the output differs after saving and loading"))


def saved_settings(subject: Subject) -> object:
    """A new plugin, from this one's settings as a completed recipe holds them."""
    table = tomli.loads(tomli_w.dumps(subject.part.to_table()))
    del table["use"]
    plugin = configured(type(subject.plugin), table, tr("its saved settings"))
    if attrs.has(type(plugin)) and repr(plugin) != repr(subject.plugin):
        raise Breach(
            tr("{before} came back as {after}", before=repr(subject.plugin), after=repr(plugin))
        )
    return plugin


def _through_a_file(state: State) -> State:
    stored = {}
    for name, array in state.items():
        file = io.BytesIO()
        np.save(file, array, allow_pickle=False)
        stored[name] = np.load(io.BytesIO(file.getvalue()), allow_pickle=False)
    return stored


def _weights(subject: Subject, seed: int) -> Array | None:
    if subject.part.kind != "learner":
        return None
    count = subject.plugin.weight_count(subject.rows.x.shape[1], subject.rows.targets.shape[1])
    return np.random.default_rng(seed).uniform(-1, 1, count) if count else None


def _is_classifier(subject: Subject) -> bool:
    return bool(getattr(subject.plugin, "gives_probabilities", False))


def _require_independent(subject: Subject) -> None:
    if getattr(subject.plugin, "sequential", False):
        raise NotApplicable(tr("it is in sequence mode"))
