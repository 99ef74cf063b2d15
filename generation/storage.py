"""Model files: safetensors, with a format version and a JSON description in the header."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from acrostica.errors import Refusal
from acrostica.home import data_folder

FORMAT = "1"
SHIPPED = Path(__file__).parent / "weights"


def trained_path(name: str) -> Path:
    return data_folder() / "generators" / f"{name}.safetensors"


def find_weights(name: str) -> Path:
    """The user's own training comes before what is shipped."""
    own = trained_path(name)
    return own if own.exists() else SHIPPED / own.name


def save(path: Path, tensors: Mapping[str, Tensor], about: dict[str, Any]) -> None:
    """Replace the file in one step, so that an interruption leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    header = {"acrostica": FORMAT, "about": json.dumps(about, ensure_ascii=False)}
    save_file({name: t.detach().cpu().contiguous() for name, t in tensors.items()}, partial, header)
    partial.replace(path)


def halved(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: t.half() if t.is_floating_point() else t for name, t in tensors.items()}


def load(path: Path, engine: str | None = None) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            header = file.metadata() or {}
            about = json.loads(header.get("about", "{}"))
            if header.get("acrostica") != FORMAT or about.get("engine") != engine:
                raise Refusal(f"{path} is not a model that this engine can read.")
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, about
    except (OSError, SafetensorError) as error:
        raise Refusal(f"Cannot read the model {path}: {error}.") from error


def section(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    """The tensors whose names begin with `prefix`, without it."""
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}
