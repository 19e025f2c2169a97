"""Words and tables as HTML. They may be users' own, so all are escaped."""

from html import escape

from playground.elements.content import IntervalTable, ProseTable, Text, TextTable


def markup(shown: Text | TextTable) -> str:
    if isinstance(shown, Text):
        role = {"fault": ' role="alert"', "success": ' role="status"'}.get(shown.kind, "")
        return f'<p class="lp-{shown.kind}"{role}>{escape(shown.words)}</p>'
    head = "".join(
        f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in shown.header
    )
    rows = [
        f'<th scope="row">{escape(first)}</th>' + "".join(f"<td>{escape(c)}</td>" for c in rest)
        for first, *rest in shown.rows
    ]
    if isinstance(shown, IntervalTable):
        at, name = shown.mark
        mark = f'<b style="left:{at:.1%}">{escape(name)}</b>'
        head += f'<td class="lp-axis" aria-hidden="true">{mark}</td>'
        rows = [row + _interval(shown, place) for place, row in enumerate(rows)]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    caption, kind = escape(shown.caption), " lp-prose" * isinstance(shown, ProseTable)
    return (
        f'<div class="lp-table{kind}" role="region" tabindex="0" aria-label="{caption}"><table>'
        f"<caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _interval(table: IntervalTable, row: int) -> str:
    """The row's own cells say the same in numbers."""
    low, middle, high = table.intervals[row]
    return (
        f'<td class="lp-interval{" lp-chosen" * (row == table.chosen)}" aria-hidden="true">'
        f'<s style="left:{table.mark[0]:.1%}"></s>'
        f'<u style="left:{low:.1%};width:{high - low:.1%}"></u>'
        f'<b style="left:{middle:.1%}"></b></td>'
    )
