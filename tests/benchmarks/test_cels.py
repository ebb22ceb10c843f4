from benchmarks import Report, cels


def test_a_quick_run_measures_the_batch_and_both_kinds_of_sprite(godot):
    report = Report(None, quick=True)
    cels.run(report)
    assert [record["value"] > 0 for record in report.records if "value" in record] == [True] * 5
