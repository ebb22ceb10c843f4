"""The same text, however it was saved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_match.base.text import decode_text
from motion_match.godot.shipping import game_text


@given(st.text(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_never_taken_for_a_code_page(name, encoding):
    text = json.dumps({"clip": name}, ensure_ascii=False)
    data = text.encode(encoding)
    assert decode_text(data, ["cp932", "gb18030", "cp1251"]) == game_text.decode_text(data) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_counts(encoding):
    text = "[" + "0, " * 100_000 + '"Größe"]'
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(("page", "name"), [("cp932", "歩く"), ("cp1251", "Ходьба"), ("cp1250", "chůze")])
def test_the_systems_code_page_is_read(monkeypatch, page, name):
    monkeypatch.setattr("locale.getencoding", lambda: page)
    text = f'{{"clips": ["{name}"]}}'
    assert decode_text(text.encode(page)) == text
