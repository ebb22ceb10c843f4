"""The KayKit models that the shipped profiles name. They are CC0, by Kay Lousberg, and are not shipped."""

from pathlib import Path

from motion_match.base.bundled import cache_folder
from motion_match.base.downloads import download

SOURCE = (
    "https://raw.githubusercontent.com/KayKit-Game-Assets/KayKit-Character-Pack-Adventures-1.0/"
    "672074b73ba276876a19e8816ecdc5241817ab47/addons/kaykit_character_pack_adventures/Characters/gltf"
)
MODELS = {
    "Knight.glb": "60428e3abc09ba83e595d256e3af8c5c976b46cdae599f0802fc82b4a3445168",
    "Barbarian.glb": "cefc311a0e10c7858b6141f5ada7e33268727564fb8ac1347aab97d000669cc6",
}


def models_folder() -> Path:
    """Where downloaded models are kept. It does not exist before the first download."""
    return cache_folder() / "kaykit"


def download_models() -> Path:
    """Fetches the models that are missing or changed, and returns their folder, to be used as `--assets`."""
    for name, digest in MODELS.items():
        download(f"{SOURCE}/{name}", models_folder() / name, digest)
    return models_folder()
