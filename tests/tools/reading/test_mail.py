from email.message import EmailMessage

import pytest


def letter(subject="Timetable", text="The boat from Tromsø leaves at 18:40.", **options):
    message = EmailMessage()
    message["From"] = "Åse <office@example.org>"
    message["Date"] = "Mon, 04 Mar 2024 09:00:00 +0100"
    message["Subject"] = subject
    message.set_content(text, **options)
    return message


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
def test_a_message_gives_its_sender_date_and_text(read, charset, encoding):
    document = read("a.eml", bytes(letter(charset=charset, cte=encoding)))
    assert (document.title, document.published) == ("Timetable", "2024-03-04")
    assert document.passages[0].text.startswith("From: Åse <office@example.org>\nDate: Mon, 04")
    assert document.passages[0].text.endswith("\n\nThe boat from Tromsø leaves at 18:40.")


def test_of_two_forms_of_the_text_only_the_html_is_read(lines):
    message = letter(text="It costs 9 12.")
    message.add_alternative("<p>It costs <s>9</s> 12.</p>", subtype="html")
    assert lines("a.eml", bytes(message))[3:] == ["It costs 12."]


def test_each_attachment_is_a_document_or_is_named_in_a_warning(read_all, warnings):
    message = letter()
    message.add_attachment("Town,Fare\nMoss,5", subtype="csv", filename="new fares.csv")
    message.add_attachment(b"\0", "application", "x-thing", filename="plan.dwg")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="cut.pdf")
    message.add_attachment(letter("Earlier"))
    first, fares, forwarded = read_all("a.eml", bytes(message))
    assert "Attachments: new fares.csv; plan.dwg; cut.pdf" in first.passages[0].text
    assert (fares.uri, fares.published) == (f"{first.uri}#new%20fares.csv", "2024-03-04")
    assert (fares.passages[0].text, forwarded.title) == ("Town: Moss | Fare: 5", "Earlier")
    assert "attachment plan.dwg: attachments of its type cannot be read" in warnings[0]
    assert "attachment cut.pdf: it is corrupt" in warnings[1]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_gives_a_document_for_each_message(read_all, warnings, line_end):
    messages = [bytes(letter("One", "From now on.\n\n>From here.")), b"?\n", bytes(letter("Two"))]
    box = b"".join(b"From a@example.org Mon Mar  4 09:00:00 2024\n" + m + b"\n" for m in messages)
    one, two = read_all("a.mbox", box.replace(b"\n", line_end))
    assert one.passages[0].text.endswith("From now on.\n\nFrom here.")
    assert (two.title, two.uri[-8:]) == ("Two", "a.mbox#3")
    assert "message 2: it is not an e-mail" in warnings[0]


def test_text_that_is_wrongly_declared_ascii_is_read(lines):
    message = "From: a@example.org\nContent-Type: text/plain; charset=us-ascii\n\nTo Tromsø café."
    assert lines("a.eml", message)[-1] == "To Tromsø café."
