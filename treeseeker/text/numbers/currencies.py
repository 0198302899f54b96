"""The currency that is written next to a number."""

import re
import unicodedata
from functools import cache

from treeseeker.text.numbers.locales import locales

_SIGNS = "$¢£¤¥֏؋৳฿៛\u20a0-\u20c0"
_SYMBOL = rf"(?:(?<![A-Za-z])[A-Z]{{1,3}} ?(?=\$)|[A-Z]{{2}}(?=¥))?[{_SIGNS}]"
_BEFORE = re.compile(rf"(?:{_SYMBOL}|(?<![^\W\d])[^\W\d_]{{2,4}}\.?) ?$")
_AFTER = re.compile(
    rf"[ -]?(?:de |d'|di |of )?(?:({_SYMBOL})(?! ?\d)|((?:[^\W\d_]+[ -]){{0,2}}[^\W\d_]+))"
)
# Several countries share each of these, so they stand for themselves and not for one code.
FAMILIES = {
    "$": ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"),
    "¥": ("JPY", "CNY"),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "franc": ("CHF", "XAF", "XOF"),
    "rupee": ("INR", "PKR", "LKR", "NPR"),
    "peso": ("MXN", "ARS", "CLP", "COP", "PHP"),
}
_SHORT_NAMES = """$:$,dollar,dollars,dólares,долларов ¥:¥ kr:kr,krona,kronor,krone,kroner,kronen
franc:franc,francs,franken,fr rupee:rupee,rupees,rs peso:peso,pesos dinar:dinar,dinars
dirham:dirham,dirhams riyal:riyal,riyals shilling:shilling,shillings cent:cent,cents,¢
USD:us$,usd EUR:eur,евро GBP:sterling,gbp CAD:c$ SGD:s$ CHF:chf,sfr JPY:yen,円 BRL:reais
CNY:yuan,rmb,renminbi,元 RUB:ruble,rubles,rouble,roubles,руб,рублей PLN:zloty,zlotys,złotych
ILS:shekel,shekels TRY:lira,tl KRW:원 IDR:rp,rupiah NGN:naira THB:baht ZAR:rand"""
# Codes that are far more often a word or another abbreviation.
_OTHER_WORDS = "ALL AMD BAM BOB COP CRC CUP CVE GEL MAD MOP PEN PHP SOS TOP TRY"


@cache
def _currencies() -> dict[str, str]:
    """Codes as written; symbols and names in lower case."""
    from babel.numbers import get_currency_name

    english = locales()[0]
    codes = set(english.currency_symbols) - set(_OTHER_WORDS.split())
    found = {code: code for code in codes}
    for entry in _SHORT_NAMES.split():
        currency, names = entry.split(":")
        found |= dict.fromkeys(names.split(","), currency)
    found |= dict.fromkeys(["pound sterling", "pounds sterling"], "GBP")
    for locale in locales():
        for code, symbol in locale.currency_symbols.items():
            if not symbol.isascii() or "$" in symbol:
                found.setdefault(unicodedata.normalize("NFKC", symbol).lower(), code)
        for code in sorted(codes) if locale is english else ("EUR", "USD", "GBP", "CHF", "JPY"):
            for count in (1, 2):
                found.setdefault(get_currency_name(code, count, locale).lower(), code)
    return found


def currency(name: str) -> str | None:
    """The ISO code, or the family where the name leaves the country open."""
    name = name.rstrip(". ")
    known = _currencies().get(name) or _currencies().get(name.lower())
    return known or (name if re.fullmatch(_SYMBOL, name) and " " not in name else None)


def currency_before(text: str) -> tuple[str, int] | None:
    """The currency that a text ends in, and where it starts."""
    if match := _BEFORE.search(text):
        if found := currency(match[0].replace(" ", "")):
            return found, match.start()
        if match[0].rstrip().endswith("$"):
            return "$", text.rindex("$")
    return None


def currency_after(text: str) -> tuple[str, int] | None:
    """The currency that a text starts with, and where it ends."""
    if not (match := _AFTER.match(text)):
        return None
    name, start = match[match.lastindex or 0], match.start(match.lastindex or 0)
    # Chinese and Japanese run on without a space, so a name may end after any character.
    ends = [end.start() for end in re.finditer(r"[ -]|$|(?<=[元円원])", name)]
    return next(((c, start + end) for end in ends[::-1] if (c := currency(name[:end]))), None)
