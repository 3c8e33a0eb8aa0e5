"""What the tests of save and load share."""

import io
import zipfile

import c10lite as torch


def saved(value):
    torch.save(value, file := io.BytesIO())
    return file.getvalue()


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


def with_pickle_edit(data, old, new):
    def change(pickled):
        assert pickled.count(old) == 1
        return pickled.replace(old, new)

    return with_record(data, "data.pkl", change)
