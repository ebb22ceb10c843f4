"""A copy of a glTF model with no clips, to which others can be added."""

import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.gltf.accessors import Accessors
from motion_match.assets.gltf.builder import PATHS, VERTEX_BUFFER, Builder
from motion_match.assets.gltf.document import PACKING_EXTENSIONS, Document, Json
from motion_match.assets.gltf.images import embedded_image
from motion_match.assets.gltf.reader import read_skeleton
from motion_match.assets.model import Poses
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats
from motion_match.base.errors import MotionMatchError

_REBUILT = ("animations", "accessors", "bufferViews", "buffers")
_DROPPED_EXTENSIONS = (*PACKING_EXTENSIONS, "KHR_animation_pointer")


def copy_without_images(document: Document, path: Path) -> None:
    """A GLB of the model and its animations that names no other file."""
    unwanted = ("images", "textures", "materials", "buffers", "bufferViews")
    builder = Builder({k: copy.deepcopy(v) for k, v in document.json.items() if k not in unwanted})
    accessors = Accessors(document)
    with document.reading("bufferViews and meshes"):
        for index, view in enumerate(document.items("bufferViews")):
            builder.add_view(
                accessors.view(index), **{key: view[key] for key in ("byteStride",) if key in view}
            )
        for mesh in builder.json.get("meshes", []):
            for primitive in mesh["primitives"]:
                primitive.pop("material", None)
    builder.save(path)


class ModelCopy:
    """Meshes, skins, materials and images are kept. Compression and quantisation are undone, for Godot."""

    def __init__(self, document: Document) -> None:
        self._document, self._accessors = document, Accessors(document)
        self._copied_views: dict[int, int] = {}
        self._copied_accessors: dict[int, int] = {}
        self.skeleton, self.nodes = read_skeleton(document)
        """The skeleton as it now stands, and the node of each of its bones."""
        self.builder = Builder(copy.deepcopy({k: v for k, v in document.json.items() if k not in _REBUILT}))
        if "KHR_draco_mesh_compression" in document.items("extensionsUsed"):
            raise MotionMatchError(
                f"{document.path}: its meshes use Draco, which Godot cannot import. Export it uncompressed."
            )
        with document.reading("meshes, skins and images"):
            self._copy_data()
        with document.reading("scenes"):
            for node in (node for scene in self._scenes() for node in scene.get("nodes", [])):
                document.item("nodes", node)
        for name, node in zip(self.skeleton.names, self.nodes, strict=True):
            self.builder.json["nodes"][node]["name"] = name
        self._write_rests()

    def wrap(self, name: str, transform: tuple[Floats, Floats, Floats]) -> None:
        """Puts the whole model under a new node with this translation, rotation and scale."""
        nodes = self.builder.json["nodes"]
        children = {child for node in nodes for child in node.get("children", [])}
        shown = {node for scene in self._scenes() for node in scene.get("nodes", [])} | {self.nodes[0]}
        self._insert(name, sorted(shown - children), -1, transform, is_joint=False)

    def add_root(self, name: str) -> str:
        """Puts a new joint above all the others, where their parent is. Returns the name that it got."""
        skeleton = self.skeleton
        tops = np.flatnonzero(skeleton.joints & ((skeleton.parents < 0) | ~skeleton.joints[skeleton.parents]))
        identity = np.zeros(3), quaternions.IDENTITY, np.ones(3)
        parent = int(skeleton.parents[tops[0]])
        bone = self._insert(name, [self.nodes[top] for top in tops], parent, identity, is_joint=True)
        # A skin of its own makes it a bone and leaves the meshes' skins as they are.
        joints = [node for node, joint in zip(self.nodes, self.skeleton.joints, strict=True) if joint]
        self.builder.add("skins", {"joints": joints})
        return self.skeleton.names[bone]

    def _insert(
        self, name: str, children: list[int], parent: int, rest: tuple[Floats, Floats, Floats], is_joint: bool
    ) -> int:
        """Adds a bone between the bone `parent` and some of the nodes under it."""
        nodes, old, at = self.builder.json["nodes"], self.skeleton, parent + 1
        (name,) = unique_names([name], "_", (str(node.get("name")) for node in nodes))
        node = self.builder.add("nodes", {"name": name, "children": children})
        holders = [(scene, "nodes") for scene in self._scenes()]
        for holder, key in [(nodes[self.nodes[parent]], "children")] if parent >= 0 else holders:
            holder[key] = [node, *(other for other in holder.get(key, []) if other not in children)]
        parents = np.where(np.isin(self.nodes, children), at, old.parents + (old.parents >= at))
        rests = (getattr(old.rest, target) for target in PATHS)
        self.skeleton = replace(
            old,
            names=(*old.names[:at], name, *old.names[at:]),
            parents=np.insert(parents, at, parent).astype(np.int32),
            rest=Poses(*(np.insert(part, at, new, axis=0) for part, new in zip(rests, rest, strict=True))),
            joints=np.insert(old.joints, at, is_joint),
        )
        self.nodes.insert(at, node)
        self._write_rests()
        return at

    def _scenes(self) -> list[Json]:
        scenes: list[Json] = self.builder.json.get("scenes", [])
        return scenes

    def _write_rests(self) -> None:
        """A node that is animated may not have a matrix."""
        for bone, index in enumerate(self.nodes):
            node = self.builder.json["nodes"][index]
            node.pop("matrix", None)
            node |= {
                path: getattr(self.skeleton.rest, target)[bone].tolist() for target, path in PATHS.items()
            }

    def _copy_data(self) -> None:
        document = self.builder.json
        # The extension wants a first node that is the only root, with no transform.
        dropped = (*_DROPPED_EXTENSIONS, "GODOT_single_root")
        for key in ("extensionsUsed", "extensionsRequired"):
            document[key] = [name for name in document.get(key, []) if name not in dropped]
        for mesh in document.get("meshes", []):
            for primitive in mesh["primitives"]:
                for attributes in (primitive["attributes"], *primitive.get("targets", [])):
                    attributes |= {name: self._attribute(name, index) for name, index in attributes.items()}
                if "indices" in primitive:
                    primitive["indices"] = self._accessor(primitive["indices"])
        for node in document.get("nodes", []):
            if instances := node.get("extensions", {}).get("EXT_mesh_gpu_instancing"):
                instances["attributes"] = {k: self._accessor(v) for k, v in instances["attributes"].items()}
        for skin in document.get("skins", []):
            if "inverseBindMatrices" in skin:
                skin["inverseBindMatrices"] = self._accessor(skin["inverseBindMatrices"])
        for image in document.get("images", []):
            if "uri" in image:
                data, image["mimeType"] = embedded_image(self._document, image.pop("uri"))
                image["bufferView"] = self.builder.add_view(data)
            else:
                image["bufferView"] = self._view(image["bufferView"])

    def _attribute(self, name: str, index: int) -> int:
        quantised = self._accessors.stored(index).dtype.kind != "f"
        if not quantised or not name.startswith(("POSITION", "NORMAL", "TANGENT", "TEXCOORD")):
            return self._accessor(index)
        values = self._accessors.floats(index)
        return self.builder.add_accessor(values, target=VERTEX_BUFFER, bounds=name == "POSITION")

    def _accessor(self, index: int) -> int:
        accessor = copy.deepcopy(self._document.item("accessors", index))
        if index not in self._copied_accessors:
            sparse = accessor.get("sparse", {})
            for part in (accessor, sparse.get("indices", {}), sparse.get("values", {})):
                if "bufferView" in part:
                    part["bufferView"] = self._view(part["bufferView"])
            self._copied_accessors[index] = self.builder.add("accessors", accessor)
        return self._copied_accessors[index]

    def _view(self, index: int) -> int:
        view = self._document.item("bufferViews", index)
        if index not in self._copied_views:
            layout = {key: view[key] for key in ("byteStride", "target") if key in view}
            self._copied_views[index] = self.builder.add_view(self._accessors.view(index), **layout)
        return self._copied_views[index]
