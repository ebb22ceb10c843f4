import hashlib

import pytest

from motion_match import MotionMatchError
from motion_match.base.downloads import download
from motion_match.cli import kaykit
from tests.web_server import serving


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")


def test_the_kaykit_models_have_the_pinned_hashes_and_only_a_changed_one_is_fetched_again(data, monkeypatch):
    files = {f"/{name}": (data / "kaykit_adventurers" / name).read_bytes() for name in kaykit.MODELS}
    with serving(files) as (address, asked):
        monkeypatch.setattr(kaykit, "SOURCE", address)
        (kaykit.download_models() / "Knight.glb").write_bytes(b"changed")
        folder = kaykit.download_models()
    assert asked == ["/Knight.glb", "/Barbarian.glb", "/Knight.glb"]
    assert {f"/{path.name}": path.read_bytes() for path in folder.iterdir()} == files


def test_a_mirror_may_be_a_folder(tmp_path):
    (tmp_path / "mirrored").write_bytes(b"new")
    download((tmp_path / "mirrored").as_uri(), tmp_path / "model", hashlib.sha256(b"new").hexdigest())
    assert (tmp_path / "model").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("path", "message"), [("/other", "checksum"), ("/cut", "ended early"), ("/no", "Not Found")]
)
def test_a_failed_download_leaves_the_old_file(tmp_path, path, message):
    target = tmp_path / "model"
    target.write_bytes(b"old")
    with (
        serving({"/other": b"other", "/cut": b"new"}, cut_short=["/cut"]) as (address, _),
        pytest.raises(MotionMatchError, match=f"{path}: .*{message}"),
    ):
        download(address + path, target, hashlib.sha256(b"new").hexdigest())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
