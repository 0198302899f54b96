"""How we name ourselves to servers, and so what a robots.txt can call us."""

ROBOT_NAME = "TreeSeeker"


def user_agent(contact: str | None) -> str:
    about = "an automated research agent, reading for one user's question"
    return f"{ROBOT_NAME}/0.1 ({about}{f'; {contact}' if contact else ''})"
