"""On well-formed mail, our reader finds what the standard library's does."""

from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage

from hypothesis import given, settings
from hypothesis import strategies as st

from steward.evidence.mail.charsets import decode_words
from steward.evidence.mail.headers import addresses
from steward.evidence.mail.mime import Body, split_head

LETTERS = {"utf-8": "aé日😀", "iso-8859-1": "aéß", "koi8-r": "aжя", "shift_jis": "a日本", "utf-16": "aé日"}
words = st.text("abZ9é日😀'\"\\;=,:()<>%*_.-", min_size=1, max_size=14)
phrases = st.lists(words, min_size=1, max_size=8).map(" ".join)


@st.composite
def texts(draw):
    charset = draw(st.sampled_from(sorted(LETTERS)))
    pieces = st.sampled_from([*LETTERS[charset], "\n", " ", "--", "=", "=41", "From ", "To: x", ".", "x" * 80])
    encodings = ["base64"] if charset == "utf-16" else ["base64", "quoted-printable", "8bit"]
    part, text = EmailMessage(), "".join(draw(st.lists(pieces, max_size=12)))
    parameters = {"charset": charset}
    part.set_content(text.encode(charset), "text", "plain", cte=draw(st.sampled_from(encodings)), params=parameters)
    return part


@st.composite
def files(draw):
    part = EmailMessage()
    kind = draw(st.sampled_from(["application/pdf", "text/plain", "text/calendar", "image/png"]))
    part.set_content(draw(st.binary(max_size=20)), *kind.split("/"), filename=f"{draw(phrases)}.x")
    return part


def mixed(parts):
    whole = EmailMessage()
    whole.make_mixed()
    for part in parts:
        whole.attach(part)
    return whole


def both(message, width):
    raw = message.as_bytes(policy=policy.default.clone(max_line_length=width))
    return split_head(raw), message_from_bytes(raw, policy=policy.default)


@settings(max_examples=50)
@given(st.recursive(texts() | files(), lambda parts: st.lists(parts, min_size=1, max_size=3).map(mixed), max_leaves=5))
def test_text_and_file_names(message):
    ours, theirs = both(message, 78)
    body = Body(*ours)
    leaves = [part for part in theirs.walk() if not part.is_multipart()]
    written = (part.get_content().strip() for part in leaves if not part.is_attachment())
    assert body.text == "\n\n".join(filter(None, written))
    assert body.files == [part.get_filename() for part in leaves if part.is_attachment()]


@settings(max_examples=50)
@given(phrases, st.lists(phrases, min_size=1, max_size=3), st.sampled_from([78, 998]))
def test_subject_and_addresses(subject, names, width):
    message = EmailMessage()
    message["Subject"] = subject
    message["To"] = [Address(name, f"p{number}", "x.example") for number, name in enumerate(names)]
    (headers, _), theirs = both(message, width)
    assert decode_words(headers.first("subject")).split() == theirs["Subject"].split()
    if theirs["To"].defects or len(theirs["To"].addresses) != len(names):
        return  # The library folds some names into a header that it cannot read itself.
    # It keeps the space between encoded words in a name, against RFC 2047, and the quotes that Outlook adds.
    assert [(each.id, "".join(each.name.split()).strip("'")) for each in addresses(headers.first("to"))] == [
        (each.addr_spec, "".join(each.display_name.split()).strip("'")) for each in theirs["To"].addresses
    ]
