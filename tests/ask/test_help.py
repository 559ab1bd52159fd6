import inspect
import pickle
import re
import subprocess
import sys

import pytest

import lrnbound as lb
from lrnbound.cli.commands import BOUNDING


@pytest.mark.parametrize("command", BOUNDING.values(), ids=BOUNDING)
def test_help_explains_every_keyword_in_the_words_of_the_command(command):
    function = getattr(lb, command.name.replace("-", "_"))
    section = function.__doc__.partition("Parameters\n")[2].partition("\nExamples")[0]
    entries = dict(re.findall(r"^(\w+) : .+\n((?:    .+\n)+)", section, re.MULTILINE))
    signature = inspect.signature(function)
    assert list(entries) == list(signature.parameters)
    assert not re.search(r"(?<!\S)--?[a-z]|CLASS", section.removeprefix("-" * 10))
    assert " ".join(entries["delta"].split()) == command.options["delta"].meaning
    assert len(str(signature)) < 17 * len(entries)
    assert pickle.loads(pickle.dumps(function)) is function


def test_a_restated_parameter_has_its_own_meaning():
    assert "The degree of poly; 3 by default." in lb.svm_margin.__doc__
    assert "The degree of poly; 3 by default." not in lb.vc.__doc__


def test_the_command_line_does_not_write_python_s_help():
    code = (
        "import sys; from lrnbound.cli.main import execute; execute(['hoeffding', '-m', '9']);"
        "sys.exit('lrnbound.ask.help' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
