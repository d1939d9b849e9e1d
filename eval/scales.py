"""The two scales of scores, as types that mypy keeps apart. `Knowledge.reported` and
`Knowledge.from_reported` convert them. A proved result is the same number on both."""

from typing import NewType, TypeVar

SearchScore = NewType("SearchScore", int)
"""In the units of one evaluation. Margins, grades and training use it."""
ReportedScore = NewType("ReportedScore", int)
"""What people and other programs are told. It means the same whichever evaluation gave it."""

Score = TypeVar("Score", bound=int, covariant=True)
