"""Text and tables as LaTeX that any engine compiles, whatever the names in them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

ROWS_ON_A_PAGE = 26
_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi "
    "πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΦPhi ΨPsi ΩOmega"
)
_SIGNS = "×times ±pm ·cdot ≤leq ≥geq ≈approx ≠neq →rightarrow ←leftarrow ∞infty √surd ～sim"
_SPELLED = (
    {each: "\\" + each for each in "&%$#_{}"}
    | {each[0]: f"$\\{each[1:]}$" for each in f"{_GREEK} {_SIGNS}".split()}
    # After the line break that ends a row, these would be read as its arguments.
    | {each: f"{{{each}}}" for each in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "℃": r"\textcelsius{}",
    }
)
_PLAIN = re.compile(r"[A-Za-z0-9 .]*")
_LEVELS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_OPENING = "% Needs the packages booktabs and adjustbox; Chinese needs ctex or xeCJK too."
# pdfLaTeX stops at a character that it has no font for. Within the table, it warns instead.
_LENIENT = (
    r"\def\TextSymbolUnavailable#1{[?]\PackageWarning{inrush}{No font for a character}}",
    r"\expandafter\let\csname UTFviii@undefined@err\endcsname\TextSymbolUnavailable",
)


def _level(character: str) -> str:
    return _LEVELS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def latex(text: str) -> str:
    """One line of text, with SO₄²⁻ and δ¹⁸O as a chemist would set them."""
    if _PLAIN.fullmatch(text):
        return text
    text = re.sub(r"(?<![^ (（～])-(?=\d)", "−", unicodedata.normalize("NFC", text))
    pieces = []
    for level, run in groupby(text, _level):
        plain = unicodedata.normalize("NFKC" if level else "NFC", "".join(run))
        spelled = "".join(_SPELLED.get(each, each) for each in plain)
        pieces.append(f"{level}{{{spelled}}}" if level else spelled)
    return re.sub(r"-(?=-)", "-{}", "".join(pieces))


def latex_table(caption: str, lines: Sequence[Sequence[str]], left: int, note: str) -> str:
    """A header and its rows as a float, or as one for each page of a long table."""
    header, *rows = (" & ".join(map(latex, line)) + r" \\" for line in lines)
    columns = "l" * left + "r" * (len(lines[0]) - left)
    floats, lenient = [], () if f"{caption}{lines}{note}".isascii() else _LENIENT
    for start in range(0, len(rows) or 1, ROWS_ON_A_PAGE):
        title = r"\addtocounter{table}{-1}\caption[]" if start else r"\caption"
        body = [
            r"\begin{table}[htbp]",
            *lenient,
            r"\centering",
            f"{title}{{{latex(caption)}}}",
            r"\smallskip",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule"),
            *rows[start : start + ROWS_ON_A_PAGE],
            *(r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}"),
            rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {latex(note)}}}",
            r"\end{table}",
        ]
        floats.append("\n".join(body))
    return f"{_OPENING}\n" + "\n\\clearpage\n".join(floats) + "\n"
