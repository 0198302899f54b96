"""How we name ourselves to servers, and so what a robots.txt can call us."""

ROBOT_NAME = "TreeSeeker"
USER_AGENT = f"{ROBOT_NAME}/0.1 (an automated research agent, reading for one user's question)"
