"""The conformance kit: the rules that every plugin keeps, as checks that anyone can run.

With pytest, a case for each rule:

    @pytest.mark.parametrize("check", checks("learner.mine"), ids=str)
    def test_keeps_the_contract(check):
        check()
"""

from inrush_core.testing.rules import RULES as RULES
from inrush_core.testing.rules import Rule as Rule
from inrush_core.testing.runner import Check as Check
from inrush_core.testing.runner import ConformanceError as ConformanceError
from inrush_core.testing.runner import Outcome as Outcome
from inrush_core.testing.runner import check_installed as check_installed
from inrush_core.testing.runner import check_plugin as check_plugin
from inrush_core.testing.runner import checks as checks
from inrush_core.testing.runner import outcomes as outcomes
from inrush_core.testing.samples import simulated_dataset as simulated_dataset
