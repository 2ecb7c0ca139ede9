import pytest

from steward.evidence.mail.html import html_to_text
from tests.evidence.files import mail, one


@pytest.mark.parametrize(
    "html",
    [
        '<div style="overflow: hidden ; color: red">Sign here</div>',
        '<td class="a hidden b" title="x > y">Sign here</td>',
        '<li style="display:none">preview<li style="list-style:none"></li><p>Sign here',
        '<span style="mso-display:none">Sign here</span>',
        "<html><head><title/></head><body>Sign here</body></html>",
        '<body style="visibility:hidden">Sign here</body>',
        "<!--[if !mso]><!-->Sign here<!--<![endif]--><!--[if mso]>twice<![endif]-->",
        '<blockquote style="margin:0 0 0 40px;border:none">Sign here</blockquote>',
        "<p hidden>obey</p><b style='DISPLAY: none'>obey</b>Sign here",
        pytest.param("<div>" * 1200 + "Sign here", id="deep"),
        pytest.param("<div><object></div></object>" * 50_000 + "Sign here", id="too deep for a tree"),
    ],
)
def test_what_shows_is_read_and_nothing_else(html):
    assert html_to_text(html) == "Sign here"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Due <s>Monday</s> Friday", "Due [struck out: Monday] Friday"),
        ('<span style="text-decoration: line-through">£40</span>£45', "[struck out: £40] £45"),
        ("10<sup>6</sup> m<sup>2</sup> by the 5<sup>th</sup>", "10^6 m^2 by the 5th"),
        ('<ol start="3"><li>Dig<li value="7"><p>Pour<li>Wait</ol>', "3. Dig\n\n7. Pour\n\n8. Wait"),
        ('<a href="https://x.example/a">the form</a>', "the form (https://x.example/a)"),
        ('<a href="https://x.example/">x.example</a>', "x.example"),
        (f'<a href="https://x.example/a?t={"9" * 200}">Pay</a>', "Pay (https://x.example/a…)"),
        (f'<a href="https://x.example/pay/{"9f" * 100}">Pay</a>', "Pay (https://x.example/pay/…)"),
        ("<table><tr><td>1 200<td>300</table>", "1 200\t300"),
        ('<img src="cid:1" alt="Site closed on Friday">', "[image: Site closed on Friday]"),
    ],
)
def test_markup_that_carries_meaning_is_kept(html, text):
    assert html_to_text(html) == text


def test_html_is_preferred_when_the_plain_part_loses_what_was_struck_out(home):
    body = "--b\n\nDue Monday Friday\n--b\nContent-Type: text/html\n\nDue <del>Monday</del> Friday\n--b--"
    message = one(home, mail(body, Content_Type="multipart/alternative; boundary=b"))
    assert message.text == "Due [struck out: Monday] Friday"
