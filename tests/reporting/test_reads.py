from termwise.reporting.reads import Reads


def test_a_result_is_read_if_all_columns_of_any_choice_agree():
    reads = Reads(experiment="tuned", method=["elsa", "lsa"]) | Reads(task="CR")
    assert reads.includes({"experiment": "tuned", "method": "lsa", "task": "MR"})
    assert reads.includes({"experiment": "grid", "method": "bow", "task": "CR"})
    assert not reads.includes({"experiment": "tuned", "method": "bow", "task": "MR"})
    assert not reads.includes({"experiment": "tuned"})
    assert Reads().includes({})
