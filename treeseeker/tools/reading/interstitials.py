"""Pages that answer with status 200 but stand in front of the content."""

import re

from treeseeker.tools.reading.limits import UnreadableError

# Each is what a wall says to its visitor, not a word that an article about walls would use.
_WALLS = {
    "a bot challenge": re.compile(
        r"checking (?:if the site connection|your browser)|enable javascript and cookies"
        r"|(?:verify|verifying|confirm|prove|make sure|making sure)(?: that)? you(?: are|['’]re)"
        r" (?:a |not a )?(?:human|robot|bot)|are you a (?:human|robot)"
        r"|unusual (?:traffic|activity) from your"
        r"|complete the (?:security check|captcha)|review the security of your connection"
        r"|you have been blocked|you don['’]t have permission to access|think you were a bot"
        r"|press (?:&|and) hold|ray id:|incapsula incident|ddos protection by"
        r"|kein roboter sind|sie ein mensch sind|pas un robot"
        r"|请完成.{,6}验证|人机验证|访问过于频繁",
        re.IGNORECASE,
    ),
    "a cookie wall": re.compile(
        r"\b(?:we|our partners|(?:this|our) (?:web)?site)\b[^.]{,80}\buses? [^.]{,30}cookies"
        r"|(?:accept|reject|allow) (?:all\b|(?:our |the use of )?cookies)|we value your privacy"
        r"|before you continue|(?:manage|cookie) (?:your )?(?:preferences|settings|options)"
        r"|(?:agree|consent) to (?:our|the) use of cookies|store and/or access information"
        r"|(?:wir|website|webseite)\b[^.]{,60}(?:verwende|nutze|nutzt)[^.]{,30}cookies"
        r"|alle akzeptieren"
        r"|nous[^.]{,40} utilisons des cookies|tout accepter|utilizamos cookies|我们使用\s?cookie",
        re.IGNORECASE,
    ),
    "a page that needs JavaScript": re.compile(
        r"(?:please|need to|must) (?:enable|turn on) (?:javascript|js)\b"
        r"|javascript is (?:required|disabled|not available)|without javascript enabled",
        re.IGNORECASE,
    ),
}
_CHALLENGE_TITLE = re.compile(
    r"just a moment(?:\.\.\.|…)|attention required!.*|access denied|pardon our interruption"
    r"|robot check|security check(?:point)?|human verification|安全验证",
    re.IGNORECASE,
)
_ABOUT_CONSENT = re.compile(
    r"cookie|consent|priva|dat(?:a|en)|accept|agree|partner|personal|continu|subscri|setting"
    r"|\b(?:ads?|we|you|your|our|wir|sie|vous|nous)\b",
    re.IGNORECASE,
)
_MAX_WALL_CHARS = 2500
_FEW_WORDS = 40


def refuse_wall(title: str, content: list[str], page: str) -> None:
    """Raises if a wall's words make up much of `content`, or `page` has little else."""
    size = sum(map(len, content))
    if size > _MAX_WALL_CHARS:
        return
    if size < _MAX_WALL_CHARS / 4 and _CHALLENGE_TITLE.fullmatch(title):
        raise UnreadableError("it is a bot challenge, not the page itself")
    for wall, words in _WALLS.items():
        if wall == "a cookie wall" and any(map(_is_statement, content)):
            continue
        matching = sum(len(text) for text in content if words.search(text))
        bare = size < _FEW_WORDS and not any(re.search(r"[.。]|: ", text) for text in content)
        if (matching > size * 0.4 and size - matching < 400) or (bare and words.search(page)):
            raise UnreadableError(f"it is {wall}, not the page itself")


def _is_statement(text: str) -> bool:
    """A sentence on another subject shows that the notice stands beside the content."""
    return len(text) > 20 and text.endswith((".", "。")) and not _ABOUT_CONSENT.search(text)
