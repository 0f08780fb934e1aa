import numpy as np
import pytest
from babel import Locale
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.cache import Cache
from generator.language import Language, set_language, t
from generator.project.theme import Theme

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def theme(tmp_path_factory):
    folder = tmp_path_factory.mktemp("theme")
    return Theme(folder, Cache(folder))


@seeded
@given(
    st.sampled_from(["pl", "ru", "en", "de"]), st.integers(10**6, 10**12), st.sampled_from([1, -1])
)
def test_numbers_are_written_as_babel_writes_them(theme, code, cents, sign):
    value = sign * cents / 100
    expected = format_decimal(value, "#,##0.00", locale=code).replace("-", "−")
    assert theme.language(code).number(value, ",.2f") == expected


@seeded
@given(st.sampled_from(["pl", "ru"]), st.integers(0, 10**6))
def test_plurals_follow_the_rules_of_the_language(theme, code, count):
    assert theme.language(code).plural(count, ["one", "few", "many"]) == Locale(code).plural_form(
        count
    )


def test_labels_are_translated_and_filled_in(theme):
    set_language(polish := theme.language("pl", {"{n} {n:wave|waves}": "{n} {n:fala|fale|fal}"}))
    try:
        assert t("{n} {n:wave|waves}", n=np.int64(5)) == "5 fal"
        assert t("{z:.2f}", z=np.complex128(-1e-9 - 0.5j)) == "0,00 − 0,50i"
        assert t("{x:.1e}", x=0.00012) == "1,2·10⁻⁴"
        assert t("Forgotten {braces}") == "Forgotten {braces}"
        assert polish.untranslated == {"Forgotten {braces}"}
    finally:
        set_language(Language())


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0625, "0.0625"), (1 / 3, "0.333"), (999.5123, "1,000"), (6.02214e23, "6.02·10²³")],
)
def test_a_number_with_no_format_is_short(value, text):
    assert Language().number(value) == text


@pytest.mark.parametrize(
    ("share", "spec", "text"),
    [
        (5040 / 5041, ".1%", "99.98%"),
        (0.0004, ".0%", "0.04%"),
        (-0.0004, ".1%", "−0.04%"),
        (1, ".1%", "100.0%"),
        (0, ".0%", "0%"),
        (0.996, ".1%", "99.6%"),
        (1e-14, ".2%", "<0.00000001%"),
        (1 - 1e-14, ".2%", ">99.99999999%"),
    ],
)
def test_a_share_is_never_a_false_nought_or_hundred(share, spec, text):
    assert Language().format_field(share, spec) == text
