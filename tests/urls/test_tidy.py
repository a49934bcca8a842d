import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webfunc.urls.tidy import endpoint_of, spellings, tidy


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" WWW.Bakery.Example ", "https://www.bakery.example/"),
        ("HTTP://bakery.example:80/Menu#top", "http://bakery.example/Menu"),
        ("http//bakery.example", "http://bakery.example/"),
        ("http://https://bakery.example.", "https://bakery.example/"),
        ("bakery.example/?utm_source=maps&id=7&fbclid=x", "https://bakery.example/?id=7"),
        ("bäckerei.example/über uns", "https://xn--bckerei-5wa.example/%C3%BCber%20uns"),
        ("app.example/#/shops", "https://app.example/#/shops"),
        ("video.example/@bakery", "https://video.example/@bakery"),
        ("localhost:8000", "https://localhost:8000/"),
    ],
)
def test_a_cell_becomes_the_url_that_was_meant(typed, url):
    assert tidy(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "n/a",
            "N/A",
            "n.a.",
            "none",
            "-",
            "3.5",
            "no website",
            "ann@bakery.example",
            "mailto:ann@bakery.example",
        ),
        *(
            "tel:555",
            "tel:5550142",
            "file:///etc/passwd",
            "/etc/passwd",
            "ftp://bakery.example",
            "javascript:alert(1)",
            "http://",
        ),
        *("http://[", "a..example", "bakery.example:99999", "x.example/" + "a" * 9000),
    ],
)
def test_what_is_no_url(typed):
    assert tidy(typed) is None


def test_only_a_bare_domain_has_other_spellings():
    assert spellings("http://a.example") == ["http://a.example/"]
    assert spellings("www.a.example") == ["https://www.a.example/", "http://www.a.example/"]
    assert spellings("a.example")[2:] == spellings("www.a.example")


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["http://", "a.example", *"/:@[]?#%.é\\ "]) | st.text(max_size=2)).map("".join))
def test_tidying_is_safe_and_final(typed):
    if url := tidy(typed):
        assert url.isascii()
        assert endpoint_of(url)[0]
        assert tidy(url) == url


def test_a_host_may_be_percent_encoded_but_hides_nothing_that_way():
    assert tidy("http://www.b%C3%A4ckerei.example/") == "http://www.xn--bckerei-5wa.example/"
    assert [tidy(f"http://{host}/") for host in ("a.example%2F@", "a%2Fb.example", "%5B%3A%3A1%5D")] == [None] * 3


@settings(derandomize=True, max_examples=500, database=None, deadline=None)
@given(st.lists(st.sampled_from(["a.example", "x" * 60, "utm_a=1", "_ga", "%7e", *"/./?&=:,~+-_'#A"])).map("".join))
def test_a_url_that_looks_tidy_is_what_taking_it_apart_would_give(rest):
    assert tidy(f"https://a{rest}") == tidy(f"HTTPS://a{rest}")
    assert tidy(f"https://a.example/{rest}") == tidy(f"HTTPS://a.example/{rest}")
