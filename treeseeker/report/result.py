"""The result as users get it: its data, and how a notebook shows it."""

from treeseeker.report.html import as_fragment
from treeseeker.report.schema import ResultData


class Result(ResultData):
    def _repr_html_(self) -> str:
        return as_fragment(self)
