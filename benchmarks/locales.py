"""How numbers that Babel formats are read back, and how reading scales.

python -m benchmarks.numbers
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal

from babel import Locale
from babel.numbers import format_compact_decimal, format_currency, format_decimal
from babel.units import format_unit

from treeseeker.text.names import ungrounded
from treeseeker.text.numbers import column_numbers, quantity

LOCALES = """en en_IN de de_CH fr es es_MX pt pt_PT it nl sv pl cs ru tr ar_EG he hi zh ja
ko""".split()  # noqa: SIM905
FORMS = ("plain", "currency", "unit", "long magnitude", "short magnitude")
READERS: dict[str, Callable[[str, str], float | None]] = {
    "locale given": lambda text, locale: quantity(text, locale=locale),
    "text alone, strict": lambda text, _: quantity(text, strict=True),
    "text alone": lambda text, _: quantity(text),
}


def formatted(form: str, each: int, seed: int = 0) -> Iterator[tuple[str, str, float]]:
    """(text, locale, value), for numbers of one to nine digits with up to four decimals."""
    draw = random.Random(seed)
    for name in LOCALES:
        locale = Locale.parse(name)
        for _ in range(each):
            digits = draw.randrange(10 ** draw.randint(1, 9)) * draw.choice([1, 1, 1, -1])
            value = Decimal(digits).scaleb(-draw.choice([0, 0, 1, 2, 3, 4]))
            if form == "plain":
                text = format_decimal(
                    value, locale=locale, decimal_quantization=False, numbering_system="default"
                )
            elif form == "currency":
                value = round(value, 2)
                text = format_currency(value, draw.choice(["EUR", "USD", "CHF"]), locale=locale)
            elif form == "unit":
                value = round(value, 3)
                unit = draw.choice(["length-kilometer", "mass-kilogram", "duration-year"])
                text = format_unit(value, unit, locale=locale)
            else:
                value = Decimal(draw.randrange(101, 1000)).scaleb(draw.randint(1, 11))
                length = "long" if form.startswith("long") else "short"
                text = format_compact_decimal(
                    value, format_type=length, locale=locale, fraction_digits=2
                )
            yield text, name, float(value)


def outcome(read: float | None, value: float) -> str:
    return "null" if read is None else "right" if read == value else "wrong"


def _cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _speed() -> None:
    def column(size: int) -> float:
        cells = [f"${n * 7.31:,.2f}" for n in range(size)]
        return _cpu(lambda: column_numbers(cells))

    def check(size: int) -> float:
        source = "".join(f"Pier {n} of Orla took 1,{n % 900 + 100} ships.\n" for n in range(size))
        return _cpu(lambda: ungrounded("Orla took 1,365 ships and $4.2M.", source))

    for name, measure, size in (("cells", column, 100_000), ("source lines", check, 1000)):
        small, large = measure(size), measure(10 * size)
        print(f"{10 * size:,} {name}: {large:.2f} s of CPU, {large / small:.1f} times a tenth")


def main() -> None:
    print("| Form |", " | ".join(f"{name}: null, wrong" for name in READERS), "|")
    for form in FORMS:
        drawn = list(formatted(form, 500))
        cells = []
        for read in READERS.values():
            seen = Counter(outcome(read(text, locale), value) for text, locale, value in drawn)
            cells.append(f"{seen['null'] / len(drawn):.1%}, {seen['wrong'] / len(drawn):.1%}")
        print(f"| {form} |", " | ".join(cells), "|")
    _speed()


if __name__ == "__main__":
    main()
