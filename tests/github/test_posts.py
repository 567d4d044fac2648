"""The report holds what a maintainer saw on GitHub, and no more."""

import pytest

from traceback_bot.domain.ticket import Ticket
from traceback_bot.github.tickets import as_shown
from traceback_bot.issues import read_ticket


@pytest.mark.parametrize(
    "posts",
    [
        ["> ```\n> a\n\n<!-- unseen -->"],
        ["    ```\r\n\r\n<!-- unseen -->"],
        ["- ```\n  a\n\nb\n\n<!-- unseen -->"],
        ["\\`a <!-- unseen --> `"],
        ["<div>\n```\n<!-- unseen -->\n</div>"],
        ["<div>`<!-- unseen -->`</div>"],
        ["<div><!--\n\n-->\n\nunseen"],
        ["```\nleft open", "<!-- unseen -->"],
    ],
)
def test_a_hidden_comment_cannot_pass_for_code(posts):
    text = read_ticket(Ticket(title="A bug", body=as_shown([*posts, "Shown."]))).text
    assert "unseen" not in text
    assert "Shown." in text


@pytest.mark.parametrize("post", ["`f('<!-- a -->')`", "```\n<!-- a -->\n```", "    <!-- a -->"])
def test_a_comment_in_code_is_kept(post):
    assert as_shown(["<!-- The template's words. -->", post]) == post


def test_a_fence_that_is_left_open_does_not_swallow_the_next_reply():
    body = as_shown(["````text\nsome log", "```python\nassert double(3) == 6\n```"])
    (example,) = read_ticket(Ticket(title="A bug", body=body)).examples
    assert example.call.expression == "double(3)"
