"""The licences of all that went into the download."""

import json
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from bench.bundle.pythons import Python

_LICENCE = re.compile("LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
_PREFACE = (
    "Zermelo is built of, or with, these. Their licences are in the folders beside this file."
)


class _Part(NamedTuple):
    name: str
    version: str
    terms: str
    texts: dict[Path, Path]
    """From where each is to go, to where it is."""


def gather(python: Python, folder: Path) -> None:
    lines = [_PREFACE, ""]
    for part in sorted([*_wheels(python.packages), *_conda_packages(python.base)]):
        lines.append(f"{part.name} {part.version}: {part.terms or 'see its folder'}")
        for place, text in part.texts.items():
            (folder / part.name / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / part.name / place)
    (folder / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _wheels(packages: Path) -> Iterator[_Part]:
    for wheel in distributions(path=[str(packages)]):
        if wheel.name in ("pip", "setuptools"):
            continue
        texts = {
            Path(*(part for part in file.parts[1:] if part != "licenses")): packages / file
            for file in wheel.files or ()
            if file.parts[0].endswith(".dist-info") and _LICENCE.search(str(file))
        }
        terms = wheel.metadata["License-Expression"] or wheel.metadata["License"] or ""
        yield _Part(wheel.name.lower(), wheel.version, "" if "\n" in terms else terms, texts)


def _conda_packages(prefix: Path) -> Iterator[_Part]:
    for path in (prefix / "conda-meta").glob("*.json"):
        record = json.loads(path.read_bytes())
        home = Path(record["extracted_package_dir"])
        texts = {
            text.relative_to(folder): text
            for folder in (home / "info" / "licenses", home / "share" / "licenses")
            for text in folder.rglob("*")
            if text.is_file()
        }
        yield _Part(record["name"], record["version"], record.get("license", ""), texts)
