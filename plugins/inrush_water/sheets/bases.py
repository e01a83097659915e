"""What hardness and alkalinity are expressed as, where the sheet does not say."""

from collections.abc import Mapping

import numpy as np

from inrush_core import Array
from inrush_water.chemistry import balance
from inrush_water.sheets.derived import bicarbonate
from inrush_water.sheets.ledger import Ledger, quote
from inrush_water.sheets.measurements import Measured
from inrush_water.sheets.units import standard_of
from inrush_water.sheets.unstated import FAILS, Found, first_look, typical


def settle_bases(found: dict[str, list[Measured]], ledger: Ledger) -> None:
    """Say what hardness and alkalinity are expressed as, or take them out of `found`."""
    for name in ("hardness", "alkalinity"):
        for each in list(found.get(name, [])):
            stated = each.basis or any(value.basis for value, _ in each.odd.values())
            by_mass = standard_of(each.unit) in (None, "mg/L")
            if stated or not (by_mass or each.is_bare) or np.isnan(each.numbers).all():
                continue
            if not _settle_basis(each, found, ledger):
                found[name].remove(each)
        if name in found and not found[name]:
            del found[name]


def _settle_basis(each: Measured, found: Found, ledger: Ledger) -> bool:
    values, given = first_look(found), each.unit
    # The unit given for the ions is likely here too, but the numbers have the last word.
    lent = standard_of(given) not in (None, "mg/L")
    mass = "mg/L" if lent else given or "mg/L"
    options: list[tuple[str | None, str | None]] = [(mass, "CaCO3")]
    if each.name == "alkalinity":
        options.append((mass, "HCO3"))
    # Old tables head German degrees with mg/L too.
    options += [("°dH", None)] + [(given if lent else "meq/L", None)] * each.is_bare
    errors = []
    for each.unit, each.basis in options:
        errors.append(_misfit(each.name, each.values().clip(-1e9, 1e9), values))
    best, second = np.argsort([typical(error) for error in errors], kind="stable")[:2]
    header = quote(each.column.header)
    if _is_clear(errors[best], errors[second]):
        each.unit, each.basis = options[best]
        ledger.note(f"{each.name}_basis", header=header, unit=each.unit_text())
        return True
    each.unit, each.basis = (given, None) if lent else options[0]
    if lent:
        return True
    if each.name == "hardness" and not ledger.matters("hardness"):
        ledger.note("hardness_assumed", header=header)
        return True
    needed = ~np.isnan(each.numbers)
    if each.name not in ledger.features:
        needed &= np.isnan(balance.column(values, "HCO3")) & ledger.matters(each.name)
    if needed.any() and (needed.all() or "HCO3" not in values):
        raise ledger.refusal("basis", name=each.name, **each.column.place(int(np.argmax(needed))))
    for row in np.flatnonzero(needed).tolist():
        ledger.spoil(row, "basis", name=each.name, **each.column.place(row))
    return False


def _misfit(name: str, as_caco3: Array, values: Mapping[str, Array]) -> Array:
    """How far, in percent, hardness or alkalinity is from what the other ions call for."""
    if name == "hardness":
        expected = balance.hardness(values)
        return 100 * balance.ratio(as_caco3 - expected, as_caco3 + expected)
    derived, measured = bicarbonate(as_caco3, values), balance.column(values, "HCO3")
    by_balance = balance.balance_error({**values, "HCO3": derived})
    direct = 100 * balance.ratio(derived - measured, derived + measured)
    return np.where(np.isnan(direct), by_balance, direct)


def _is_clear(best: Array, second: Array) -> bool:
    """Whether one reading fits, and fits better than the next by more than chance would give."""
    gain = (np.abs(second) - np.abs(best))[~np.isnan(best) & ~np.isnan(second)]
    if not len(gain) or typical(best) > FAILS:
        return False
    # A sound analysis is out by about 2%, so few samples must show a gain well above that.
    scatter = max(float(gain.std()), 2.0)
    return bool(gain.mean() > 2 * scatter / np.sqrt(len(gain)))
