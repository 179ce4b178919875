"""The style and script that the app and the report share."""

from importlib.resources import files

from mlfs.escaping import for_file_name


def asset(name: str) -> str:
    return (files("mlfs.export") / name).read_text(encoding="utf-8")


def save_buttons(name: str) -> str:
    """Buttons that save_figure.js connects to the chart beside them."""
    buttons = "".join(
        f'<button data-save="{kind}" data-name="{for_file_name(name)}">'
        f"<span>Save </span>{kind.upper()}</button>"
        for kind in ("svg", "png")
    )
    return f'<div class="mlfs-save">{buttons}</div>'
