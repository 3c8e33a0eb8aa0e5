import re

import pytest

from support import ROOT, run_python
from toolchain import compile_c, output, package_flags

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(pattern.findall(page.read_text(encoding="utf-8")))
    ]


@pytest.mark.parametrize("code", snippets("python"))
def test_a_python_snippet_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_python(code).stderr == ""


@pytest.mark.parametrize("code", snippets("c"))
def test_a_c_snippet_prints_what_its_comment_says(code, tmp_path):
    (tmp_path / "snippet.c").write_text(code)
    compile_c(tmp_path / "snippet.c", "-o", tmp_path / "snippet", *package_flags())
    assert f"/* {output(tmp_path / 'snippet').strip()} */" in code


def test_links_lead_somewhere():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for target in re.findall(r"\]\((?!http)([^)#]*[./][^)#]*)", text):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
