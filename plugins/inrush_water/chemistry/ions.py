"""Ions and their equivalent weights."""

from inrush_core import Array

# Milligrams in one milliequivalent: the molar mass over the charge.
EQUIVALENT_WEIGHT = {
    "Na+K": 22.990,  # counted as sodium, which is nearly all of it
    "Na": 22.990,
    "K": 39.098,
    "Ca": 40.078 / 2,
    "Mg": 24.305 / 2,
    "NH4": 18.039,
    "Fe": 55.845 / 2,
    "Cl": 35.453,
    "SO4": 96.06 / 2,
    "HCO3": 61.017,
    "CO3": 60.009 / 2,
    "NO3": 62.004,
    "F": 18.998,
}
MAJOR_CATIONS = ("Na+K", "Ca", "Mg")
MAJOR_ANIONS = ("Cl", "SO4", "HCO3")
MAJOR_IONS = MAJOR_CATIONS + MAJOR_ANIONS
MINOR_CATIONS = ("NH4", "Fe")
MINOR_ANIONS = ("CO3", "NO3", "F")

# One meq/L of hardness or alkalinity, in mg/L as CaCO3.
CACO3 = 50.04


def to_meq(ion: str, mg_per_litre: Array) -> Array:
    return mg_per_litre / EQUIVALENT_WEIGHT[ion]
