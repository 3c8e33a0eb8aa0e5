"""What the tests of save and load share."""

import io
import zipfile

import c10lite as torch
from c10lite._binding.handles import wrap
from c10lite._binding.native import checked, encode_path, ffi, lib, own

LEGACY = {"_use_new_zipfile_serialization": False}


def saved(value, **options):
    torch.save(value, file := io.BytesIO(), **options)
    return file.getvalue()


def rezipped(data, compression=zipfile.ZIP_DEFLATED, folder="archive/", extras=()):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", compression) as new,
    ):
        for path in extras:
            new.writestr(path, b"")
        for path in old.namelist():
            new.writestr(folder + path.partition("/")[2], old.read(path))
    return file.getvalue()


FORMATS = {
    "zip": saved,
    "compressed": lambda value: rezipped(saved(value)),
    "legacy": lambda value: saved(value, **LEGACY),
}


def loaded(data, *args, **options):
    return torch.load(io.BytesIO(data), *args, **options)


def reloaded(value, *args, **options):
    return loaded(saved(value), *args, **options)


def with_record(data, name, change):
    """A sound zip file in which one record has been changed, or left out if that gives None."""
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for path in old.namelist():
            content = change(old.read(path)) if path == f"archive/{name}" else old.read(path)
            if content is not None:
                new.writestr(path, content)
    return file.getvalue()


def with_pickle(pickled, value=None):
    """The storages are those of the value."""
    return with_record(saved(value), "data.pkl", lambda old: pickled)


def with_pickle_edit(data, old, new):
    def change(pickled):
        assert pickled.count(old) == 1
        return pickled.replace(old, new)

    return with_record(data, "data.pkl", change)


class StateDict:
    """A file as C's reader sees it."""

    def __init__(self, path):
        self.handle = checked(own(lib.c10l_state_dict_open, encode_path(path)))

    def keys(self):
        indices = range(lib.c10l_state_dict_count(self.handle))
        return [ffi.string(lib.c10l_state_dict_name(self.handle, i)).decode() for i in indices]

    def __getitem__(self, name):
        return wrap(own(lib.c10l_state_dict_tensor, self.handle, name.encode()))


def dotted_leaves(value, kind, path=()):
    """What is of that kind in nested containers, under the names that C's reader gives."""
    if isinstance(value, kind):
        return {".".join(map(str, path)): value}
    found = {}
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            found |= dotted_leaves(item, kind, (*path, key))
    return found
