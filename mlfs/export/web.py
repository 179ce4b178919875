"""The buttons that save a chart, in the app and in the report."""

from mlfs.escaping import for_file_name


def save_buttons(name: str) -> str:
    """Buttons that save_figure.js connects to the chart beside them."""
    buttons = "".join(
        f'<button data-save="{kind}" data-name="{for_file_name(name)}">'
        f"<span>Save </span>{kind.upper()}</button>"
        for kind in ("svg", "png")
    )
    return f'<div class="mlfs-save">{buttons}</div>'
