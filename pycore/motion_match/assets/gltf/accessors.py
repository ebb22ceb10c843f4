"""Accessors as arrays: strided, sparse, normalised and meshopt-compressed."""

from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets import limits
from motion_match.assets.gltf.document import Document, Json, meshopt_extension
from motion_match.assets.quaternions import Floats

COMPONENT_TYPES: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}.items()
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_FILTER_STRIDES: dict[str, Container[int]] = {
    "NONE": range(4, 257, 4),
    "EXPONENTIAL": range(4, 257, 4),
    "OCTAHEDRAL": (4, 8),
    "QUATERNION": (8,),
    "COLOR": (4, 8),
}


class Accessors:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._views: dict[int, memoryview] = {}
        self._decoded = 0

    def floats(self, index: int) -> Floats:
        """[count, width], finite, with normalised integers brought to 0..1 or -1..1."""
        stored = self.stored(index)
        if stored.dtype.kind == "f":
            if not np.isfinite(stored).all():
                raise ValueError(f"accessors[{index}] holds NaN or infinity")
            return stored.astype(np.float64)
        if self._document.item("accessors", index).get("normalized"):
            return np.asarray(np.maximum(stored / np.iinfo(stored.dtype).max, -1.0))
        return stored.astype(np.float64)

    def stored(self, index: int) -> NDArray[Any]:
        """[count, width], in the file's component type."""
        accessor = self._document.item("accessors", index)
        with self._document.reading(f"accessors[{index}]"):
            dtype = COMPONENT_TYPES[accessor["componentType"]]
            shape = (_size(accessor, "count"), WIDTHS[accessor["type"]])
            self._spend(shape[0] * shape[1])
            values = (
                self._array(accessor, shape, dtype) if "bufferView" in accessor else np.zeros(shape, dtype)
            )
            if sparse := accessor.get("sparse"):
                count = _size(sparse, "count")
                index_type = COMPONENT_TYPES[sparse["indices"]["componentType"]]
                rows = self._array(sparse["indices"], (count, 1), index_type)[:, 0]
                if (rows >= len(values)).any():
                    raise ValueError("a sparse index is past its end")
                values = values.copy()
                values[rows] = self._array(sparse["values"], (count, shape[1]), dtype)
            return values

    def view(self, index: int) -> memoryview:
        """A buffer view's bytes, decompressed."""
        view = self._document.item("bufferViews", index)
        if index not in self._views:
            with self._document.reading(f"bufferViews[{index}]"):
                packed = meshopt_extension(view)
                source = packed or view
                start, length = _size(source, "byteOffset", 0), _size(source, "byteLength")
                data = self._document.buffer(source["buffer"])[start : start + length]
                if len(data) < length:
                    raise ValueError("it runs past the end of its buffer")
                self._views[index] = self._decompress(packed, data) if packed else data
        return self._views[index]

    def _array(self, source: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> NDArray[Any]:
        data = self.view(source["bufferView"])
        row = shape[1] * dtype.itemsize
        stride = _size(self._document.item("bufferViews", source["bufferView"]), "byteStride", 0) or row
        offset = _size(source, "byteOffset", 0)
        if offset + (shape[0] - 1) * stride + row > len(data):
            raise ValueError("it runs past the end of its buffer view")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _decompress(self, packed: Json, data: memoryview) -> memoryview:
        try:
            import meshoptimizer  # Loads a library that few files need.
        except ImportError:
            raise ValueError("it is compressed, and meshoptimizer is not installed to read it") from None

        count, stride = _size(packed, "count"), _size(packed, "byteStride")
        mode, filter_name = packed["mode"], packed.get("filter", "NONE")
        # The library asserts on these, which would end the process.
        allowed = _FILTER_STRIDES[filter_name] if mode == "ATTRIBUTES" else (2, 4)
        if stride not in allowed or (mode == "TRIANGLES" and count % 3):
            raise ValueError("its meshopt stride or count is not valid")
        self._spend(count * stride // 4)
        try:
            if mode != "ATTRIBUTES":
                decode = {
                    "TRIANGLES": meshoptimizer.decode_index_buffer,
                    "INDICES": meshoptimizer.decode_index_sequence,
                }[mode]
                return memoryview(decode(count, 4, data).astype(f"<u{stride}").tobytes())
            values = meshoptimizer.decode_vertex_buffer(count, stride, data, np.dtype((np.uint8, stride)))
        except RuntimeError:
            raise ValueError("its meshopt data is damaged") from None
        if filter_name != "NONE":
            values = {
                "OCTAHEDRAL": meshoptimizer.decode_filter_oct,
                "QUATERNION": meshoptimizer.decode_filter_quat,
                "EXPONENTIAL": meshoptimizer.decode_filter_exp,
                "COLOR": _decode_colors,
            }[filter_name](values, count, stride)
        return memoryview(values.tobytes())

    def _spend(self, values: int) -> None:
        """Counts every use, since a small file can name one large accessor many times."""
        self._decoded += values
        limits.check(self._document.path, self._decoded, limits.VALUES, "numbers to decode")


def _decode_colors(values: NDArray[Any], count: int, stride: int) -> NDArray[Any]:
    """meshopt's COLOR filter, which the library lacks: YCoCg, with as many bits as alpha's top bit says."""
    unsigned = np.frombuffer(values.tobytes(), f"<u{stride // 4}").reshape(count, 4)
    luma, marked = unsigned[:, [0, 3]].T.astype(np.int32)
    orange, green = unsigned.view(f"<i{stride // 4}")[:, 1:3].T.astype(np.int32)
    full = (1 << np.frexp(np.maximum(marked, 1))[1]) - 1
    alpha = marked & (full >> 1)
    rgba = [luma + orange - green, luma + green, luma - orange - green, alpha << 1 | alpha & 1]
    scaled = np.clip(np.stack(rgba, axis=1) / full[:, None], 0, 1) * np.iinfo(unsigned.dtype).max
    return np.asarray(scaled + 0.5, unsigned.dtype)


def _size(item: Json, key: str, default: int | None = None) -> int:
    value = item[key] if default is None else item.get(key, default)
    if not isinstance(value, int) or value < 0:
        raise ValueError(f"{key} should be a whole number, 0 or more")
    return value
