"""Words and tables as HTML. They may be users' own, so all are escaped."""

from html import escape

from playground.elements.content import Text, TextTable


def markup(shown: Text | TextTable) -> str:
    if isinstance(shown, Text):
        role = {"fault": ' role="alert"', "success": ' role="status"'}.get(shown.kind, "")
        return f'<p class="lp-{shown.kind}"{role}>{escape(shown.words)}</p>'
    head = "".join(
        f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in shown.header
    )
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in shown.rows
    )
    caption = escape(shown.caption)
    return (
        f'<div class="lp-table" role="region" tabindex="0" aria-label="{caption}"><table>'
        f"<caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
