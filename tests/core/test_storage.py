from dataclasses import dataclass

import numpy as np
import pytest
from scipy.sparse import csr_array

from twothumbs.core import storage


@dataclass
class Value:
    dense: np.ndarray
    sparse: csr_array
    names: dict[str, list[str]]


@pytest.fixture
def path(tmp_path):
    value = Value(np.arange(6.0).reshape(2, 3).T, csr_array(np.eye(2)), {"é": ["\0", "👍"]})
    storage.save(tmp_path / "value", value, Value)
    return tmp_path / "value"


def test_values_come_back(path):
    value = storage.load(path, Value)
    assert value.dense.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert value.sparse.toarray().tolist() == [[1, 0], [0, 1]]
    assert value.names == {"é": ["\0", "👍"]}


def test_no_changed_byte_of_the_data_goes_unnoticed(path):
    whole = path.read_bytes()
    for place in range(8 + int.from_bytes(whole[:8], "little"), len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with pytest.raises(storage.DamagedFileError):
            storage.load(path, Value)


def test_the_reader_decides_the_type(path):
    with pytest.raises(storage.DamagedFileError):
        storage.load(path, list[int])


def test_an_array_that_comes_twice_is_stored_once(tmp_path):
    shared, kind = np.arange(10_000.0), list[np.ndarray]
    storage.save(tmp_path / "value", [shared, -shared, shared], kind)
    first, other, last = storage.load(tmp_path / "value", kind)
    assert (tmp_path / "value").stat().st_size < 2.1 * shared.nbytes
    assert first is last and first.tolist() == (-other).tolist() == shared.tolist()
