"""Numbers as sources write them. Typed answers, sums, comparisons and checks all read them here."""

from treeseeker.text.numbers.columns import column_numbers, column_units
from treeseeker.text.numbers.occurrence import missing_numbers, numbers_occur
from treeseeker.text.numbers.quantities import quantity, unit_of
from treeseeker.text.numbers.scan import Number, numbers
from treeseeker.text.numbers.spelled import SMALL_NUMBERS

__all__ = [
    "SMALL_NUMBERS",
    "Number",
    "column_numbers",
    "column_units",
    "missing_numbers",
    "numbers",
    "numbers_occur",
    "quantity",
    "unit_of",
]
