"""Typed values on disk, as safetensors and JSON.

The reader names the type that it expects, so a file can neither run code nor choose a class.
"""

import errno
import io
import json
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy
from pydantic import ConfigDict, TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as save_bytes
from safetensors.numpy import save_file

from twothumbs.core.disk_array import DiskArray
from twothumbs.core.files import replacing

_ARRAY, _SPARSE = "\0array", "\0sparse"
_ON_DISK = "disk "
"""Begins the name of a tensor that is a `DiskArray`. Those that are stored hold int32."""
_DAMAGE = (SafetensorError, OSError, ValueError, TypeError, KeyError, RecursionError)

Arrays = dict[str, Any]


class DamagedFileError(Exception):
    """The file is not what `save` wrote."""


def save(path: Path, value: object, kind: Any, header: Mapping[str, str] | None = None) -> None:
    """Write `value`, whose type is `kind`, with a `header` that can be read on its own."""
    arrays = _as_arrays(value, kind)
    with replacing(path) as draft:
        draft.touch()
        permissions = draft.stat().st_mode
        try:
            _write(draft, arrays, {**(header or {}), "checksum": _checksum(arrays)})
        except SafetensorError as error:
            raise OSError(errno.EIO, str(error)) from error
        draft.chmod(permissions)  # safetensors leaves a file that only its owner can read.


def read_header(path: Path) -> dict[str, str]:
    try:
        with safe_open(path, "numpy") as file:
            return file.metadata() or {}
    except (SafetensorError, OSError) as error:
        raise DamagedFileError(str(error)) from error


def load(path: Path, kind: Any, migrate: Callable[[Any], Any] = lambda stored: stored) -> Any:
    """Read a value of type `kind`. `migrate` brings what an older format stored up to date."""

    def take_back(item: dict[str, Any]) -> object:
        if _SPARSE in item:
            *parts, shape = item[_SPARSE]
            matrix = scipy.sparse.csr_array(tuple(parts), shape=tuple(shape))
            matrix.check_format()
            return matrix
        return arrays[item[_ARRAY]] if _ARRAY in item else item

    try:
        arrays = _read_arrays(path)
        structure = json.loads(arrays["json"].tobytes(), object_hook=take_back)
        return put_together(migrate(structure), kind)
    except _DAMAGE as error:
        raise DamagedFileError(str(error).partition("\n")[0]) from error


def is_intact(path: Path) -> bool:
    try:
        _read_arrays(path)
    except _DAMAGE:
        return False
    return True


def size(value: object, kind: Any) -> int:
    """How many bytes `save` would write, but for its small header."""
    return sum(array.nbytes for array in _as_arrays(value, kind).values())


def taken_apart(value: object, kind: Any) -> Any:
    """The value as plain data, with its arrays left as they are."""
    return _adapter(kind).dump_python((value,))[0]


def put_together(parts: object, kind: Any) -> Any:
    return _adapter(kind).validate_python((parts,))[0]


def _as_arrays(value: object, kind: Any) -> Arrays:
    arrays: Arrays = {}
    names: dict[int, str] = {}  # An array that several parts share is stored once.

    def set_aside(item: object) -> object:
        if isinstance(item, scipy.sparse.csr_array):
            return {_SPARSE: [item.data, item.indices, item.indptr, item.shape]}
        if isinstance(item, np.ndarray):
            name = names.setdefault(id(item), str(len(arrays)))
            arrays[name] = np.ascontiguousarray(item)
        elif isinstance(item, DiskArray) and item.dtype == np.int32:
            arrays[name := f"{_ON_DISK}{len(arrays)}"] = item
        else:
            raise TypeError(f"cannot store {type(item)}")
        return {_ARRAY: name}

    structure = json.dumps(taken_apart(value, kind), default=set_aside)
    # Kept as a tensor, since a vocabulary can outgrow the 100 MB that a header may hold.
    return arrays | {"json": np.frombuffer(structure.encode(), dtype=np.uint8)}


def _write(path: Path, arrays: Arrays, header: dict[str, str]) -> None:
    on_disk = {name: array for name, array in arrays.items() if isinstance(array, DiskArray)}
    if not on_disk:
        save_file(arrays, path, header)
        return
    # safetensors writes only from memory. So it packs the rest, and these follow in its format.
    packed = io.BytesIO(save_bytes({n: a for n, a in arrays.items() if n not in on_disk}, header))
    index, rest = _read_index(packed), packed.read()
    end = len(rest)
    for name, array in on_disk.items():
        start, end = end, end + array.nbytes
        index[name] = {"dtype": "I32", "shape": array.shape, "data_offsets": [start, end]}
    listing = json.dumps(index).encode()
    with path.open("wb") as file:
        file.writelines([len(listing).to_bytes(8, "little"), listing, rest])
        file.writelines(block.data for array in on_disk.values() for block in array.blocks())


def _read_index(file: IO[bytes]) -> dict[str, Any]:
    """The list of tensors that begins a safetensors file. Their offsets count from its end."""
    return json.loads(file.read(int.from_bytes(file.read(8), "little")))


def _left_on_disk(path: Path, name: str) -> DiskArray:
    # One handle for the index and the data, since another run may replace the file.
    file = path.open("rb")
    start, end = _read_index(file)[name]["data_offsets"]
    return DiskArray(file, path, np.int32, file.tell() + start, (end - start) // 4)


def _read_arrays(path: Path) -> Arrays:
    # Not mapped, since the pages would count as memory in use beside their copies.
    with safe_open(path, "numpy", backend="pread") as file:
        names, header = file.keys(), file.metadata() or {}
        arrays = {
            name: _left_on_disk(path, name) if name.startswith(_ON_DISK) else file.get_tensor(name)
            for name in names
        }
    if header.get("checksum") != _checksum(arrays):
        raise ValueError("its checksum does not match")
    return arrays


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a tuple, because pydantic takes no configuration for a bare dataclass.
    return TypeAdapter(tuple[kind], config=ConfigDict(arbitrary_types_allowed=True))


def _checksum(arrays: Arrays) -> str:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        for block in array.blocks() if isinstance(array, DiskArray) else [array]:
            checksum = zlib.crc32(block.data, checksum)
    return f"{checksum:08x}"
