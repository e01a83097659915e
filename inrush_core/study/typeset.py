"""Tables as Markdown and LaTeX, in which every name stays plain text."""

import re
from collections.abc import Iterable

from inrush_core.study.wording import METHOD, Sheet

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "×": r"$\times$",
        # After the line break that ends a row, these would be read as its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
_MARKDOWN = str.maketrans(
    {character: "\\" + character for character in "\\`*_[]|~$#"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def _markdown(text: str) -> str:
    return _one_line(text).translate(_MARKDOWN)


def _latex(text: str) -> str:
    return re.sub(r"(?<![^ (])-(?=\d)", "$-$", _one_line(text).translate(_LATEX))


def to_markdown(name: str, sheets: Iterable[Sheet]) -> str:
    blocks = [f"# {_markdown(name)}", METHOD]
    for sheet in sheets:
        rule = [":--" if at < sheet.left else "--:" for at in range(len(sheet.header))]
        header, *rows = (list(map(_markdown, row)) for row in (sheet.header, *sheet.rows))
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        blocks += [f"## {_markdown(sheet.caption)}", table, *map(_markdown, sheet.notes)]
    return "\n\n".join(blocks) + "\n"


def to_latex(sheets: Iterable[Sheet]) -> str:
    lines = ["% Needs the packages booktabs and adjustbox; Chinese names need ctex or xeCJK too."]
    for sheet in sheets:
        method = [METHOD] if "difference" in sheet.header else []
        header, *rows = (
            " & ".join(map(_latex, row)) + r" \\" for row in (sheet.header, *sheet.rows)
        )
        columns = "l" * sheet.left + "r" * (len(sheet.header) - sheet.left)
        lines += [
            r"\begin{table}[htbp]",
            r"\centering",
            rf"\caption{{{_latex(' '.join([sheet.caption + '.', *method, *sheet.notes]))}}}",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            r"\end{table}",
            "",
        ]
    return "\n".join(lines)
