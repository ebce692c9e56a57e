from tests.vault import soak


def test_a_short_soak():
    """`make soak` is the long one."""
    soak.check(soak.run(120, link_fault_rate=0.06, silences=0))
