"""The real server on loopback, over a folder of notes, a scripted model and a search engine."""

import io
import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import lxml.html
import uvicorn
from reportlab.pdfgen.canvas import Canvas

from tests.jobs.reading import to_the_point
from tests.scripted import DEFAULTS, Script, goal
from treeseeker.ui.app import app_for

TOKEN = "0123456789abcdef"
QUESTION = "Where was the mayor of Orla born?"
MAYOR = "The mayor of Orla is Bo Lind."
MARKUP = '<img src=x onerror="alert(1)"><b id="injected">'


def pdf(*pages):
    """Each page is a list of lines."""
    canvas = Canvas(data := io.BytesIO())
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(72, 760 - 40 * number, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def write_notes(folder):
    folder.mkdir()
    minutes = ["The council met on Monday.", "It thanked the clerk.", MAYOR, "It rose at nine."]
    (folder / "council.pdf").write_bytes(pdf(["Minutes of the council."], minutes))
    (folder / "river.txt").write_text("Boats are few.\n\nThe river of Orla is Tarn.\n\nIt is slow.")
    (folder / "lind.txt").write_text("The birthplace of Bo Lind is Kalmar.")
    (folder / "ek.txt").write_text("The birthplace of Ann Ek is Visby.")
    return folder


def notes_script():
    """`QUESTION` takes three goals, of which the last rests on the second."""

    def plan(prompt):
        if f"Question: {QUESTION}" not in prompt:
            return DEFAULTS["plan"](prompt)
        subjects = ["river of Orla", "mayor of Orla", "birthplace of {G2}"]
        return {"goals": [goal(f"What is the {subject}?") for subject in subjects]}

    return Script(plan=plan, extract=to_the_point)


@contextmanager
def held(towns, when):
    """Keeps the model from answering such calls. Yields an event that is set at the first."""
    reached, released = threading.Event(), threading.Event()

    def hook(call):
        if when(call):
            reached.set()
            released.wait(120)

    towns.hook = hook
    try:
        yield reached
    finally:
        towns.hook = lambda call: None
        released.set()


class Client(httpx.Client):
    """Sends what the page's forms send."""

    def page(self, path):
        return lxml.html.document_fromstring(self.get(path).text)

    def send_form(self, path, files=None, **fields):
        """Returns the path that the page would go to."""
        reply = self.post(path, data=fields, files=files).json()
        assert "next" in reply, reply
        return reply["next"].removeprefix(f"/{TOKEN}/")

    def refusal(self, path, files=None, **fields):
        response = self.post(path, data=fields, files=files)
        assert 400 <= response.status_code < 500, response.text
        return response.json()["error"]

    def settled(self, path):
        deadline = time.monotonic() + 120
        while (page := self.page(path)).xpath("//main[@data-state='working']"):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return page

    def finish(self, path, files=None, **fields):
        self.settled(path := self.send_form(path, files, **fields))
        return path

    def ask(self, text=QUESTION, files=None, **fields):
        where = {} if files or "web" in fields else {"folder": "0"}
        return self.finish("ask", files, **{"mode": "question", "text": text, **where, **fields})

    def result(self, path):
        return self.get(f"{path}/export/json").json()


@contextmanager
def served(**flags):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(app_for(flags, TOKEN, port), log_config=None, ws="none")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            address = f"http://127.0.0.1:{port}/{TOKEN}/"
            with Client(base_url=address, trust_env=False, verify=False, timeout=120) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def dropped(**texts):
    return [("files", (name, text)) for name, text in texts.items()]


def uploads():
    return sorted(path.name for path in Path("home/uploads").rglob("*") if path.is_file())


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]
