"""The docs against the code: their snippets run, and their links, names and lists are true."""

import re
import sys
from collections import defaultdict

import pytest

from program_cases import floats, linear
from support import ROOT, run_python
from toolchain import PREFIX, compile_c, output, package_flags

README, CONTRIBUTING, DOCS = ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "docs"
PAGES = [README, CONTRIBUTING, *sorted(DOCS.glob("*.md"))]
HEADERS = PREFIX / "include" / "c10lite"


def read(path):
    return path.read_text(encoding="utf-8")


def snippets(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(pattern.findall(read(page)))
    ]


def prose(page):
    return re.sub(r"^(```+).*?^\1", "", read(page), flags=re.DOTALL | re.MULTILINE)


def section(page, heading):
    return prose(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def subsection(page, heading):
    return prose(page).split(f"\n### {heading}\n")[1].split("\n#")[0]


def table(text):
    """The cells of each row below the header."""
    return [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("|")][2:]


def quoted(text):
    return set(re.findall(r"`([^`]+)`", text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def reference():
    return output(sys.executable, "-m", "c10lite", "--reference")


@pytest.fixture(scope="module")
def entries(reference):
    """For each op of the reference, its Python names and its C functions, the plain one first."""
    return [
        (
            {
                re.sub(r"^(c10lite|Tensor|nn\.functional)\.", "", name)
                for name in quoted("".join(re.findall(r"^Python: .*", entry, re.MULTILINE)))
            }
            - {"out="},
            re.findall(r"\b(c10l_\w+)\(", entry.split("```c\n")[1]),
        )
        for entry in reference.split("\n### ")[1:]
    ]


@pytest.fixture
def in_readers_folder(tmp_path, monkeypatch):
    """It has a file like the one that programs.md has PyTorch write."""
    monkeypatch.chdir(tmp_path)
    linear(floats([1, 2, 3], [4, 5, 6]), floats(1, 2)).save("model.pt2")


@pytest.mark.usefixtures("in_readers_folder")
@pytest.mark.parametrize("code", snippets("python"))
def test_a_python_snippet_runs(code):
    assert run_python(code).stderr == ""


@pytest.mark.usefixtures("in_readers_folder")
@pytest.mark.parametrize("code", snippets("c"))
def test_a_c_snippet_prints_what_its_comment_says(code, tmp_path):
    (tmp_path / "snippet.c").write_text(code)
    compile_c(tmp_path / "snippet.c", "-o", tmp_path / "snippet", *package_flags())
    assert f"/* {output(tmp_path / 'snippet').strip()} */" in code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_c_names_exist():
    pattern = re.compile(r"\b(?:c10l|C10L)_\w+")
    declared = set(pattern.findall("".join(map(read, HEADERS.rglob("*.h")))))
    for page in PAGES:
        named = {name for name in pattern.findall(read(page)) if "_NAME" not in name}
        assert named <= declared, page.name


def test_the_manual_lists_every_page():
    index = DOCS / "README.md"
    listed = re.findall(r"^\| \[[^]]+\]\(([^)]+)\)", read(index), re.MULTILINE)
    assert {README, index, *((DOCS / path).resolve() for path in listed)} == set(PAGES)


def test_the_c_guide_lists_every_header():
    rows = table(subsection(DOCS / "c.md", "The headers"))
    listed = {name for _, names in rows for name in quoted(names)}
    assert listed == {path.name for path in HEADERS.glob("*.h")}


def test_the_c_guide_lists_every_op_whose_c_name_differs(entries):
    functions = defaultdict(set)
    for names, found in entries:
        for name in names:
            functions[name].add(next(f for f in found if f.endswith("_") == name.endswith("_")))

    def differs(name):
        usual, found = "c10l_" + name.replace(".", "_"), functions.get(name)
        return found and not (usual in found and all(each.startswith(usual) for each in found))

    # An in-place form follows the row of its op.
    expected = {
        name: found
        for name, found in functions.items()
        if differs(name) and not (name.endswith("_") and differs(name[:-1]))
    }
    rows = table(subsection(DOCS / "c.md", "Ops with another name in C"))
    listed = {
        name: quoted(c_names)
        for row in rows
        for python_names, c_names in zip(row[::2], row[1::2], strict=True)
        for name in quoted(python_names)
    }
    assert listed == expected


def test_the_c_guide_lists_every_full_call_that_is_not_named_with(entries):
    expected = {
        function
        for _, (_, *others) in entries
        for function in others
        if not function.endswith(("_with", "_scalar", "_out", "_"))
    }
    listed = subsection(DOCS / "c.md", "Calls with every argument").split("\n\n")[-1]
    assert quoted(listed) == expected


def test_contributing_lists_every_target():
    listed = {name for row in table(section(CONTRIBUTING, "Targets")) for name in quoted(row[0])}
    phony = re.findall(r"^\.PHONY:(.*)", read(ROOT / "Makefile"), re.MULTILINE)
    assert listed == set(" ".join(phony).split())


def test_the_map_of_ops_agrees_with_the_reference(reference):
    opening, *parts = reference.split("\n## ")
    topics = {part.split()[0]: set(re.findall(r"^### (\w+)", part, re.MULTILINE)) for part in parts}
    assert {name.split("]")[0].strip(" ["): quoted(ops) for name, ops in table(opening)} == topics
    families = [quoted(row[0]) for row in table(section(DOCS / "ops.md", "The families"))]
    assert set().union(*families) == {topic.rpartition("/")[0] for topic in topics}


def test_the_sample_entry_is_the_references(reference):
    (entry,) = re.findall(r"^````markdown\n(.*?)^````", read(DOCS / "ops.md"), re.S | re.M)
    assert entry in reference
