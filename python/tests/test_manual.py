import doctest
import re
import subprocess
from pathlib import Path

import stoneline

PAGE = Path(__file__).parents[2] / "docs/python.md"


def blocks(kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_examples_print_what_the_manual_shows():
    text = "\n".join([*blocks("pycon"), stoneline.__doc__])
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 40 and not failed


def test_the_manual_s_bot_plays():
    [bot] = blocks("python")
    Path("mine.py").write_text(bot)
    answers = subprocess.check_output(["python", "mine.py"], input="START 15\nBEGIN\n", text=True)
    assert re.fullmatch(r"OK\n\d+,\d+\n", answers)
