import logging
import sys

from termwise.core.progress import show_progress


def test_a_terminal_gets_one_bar_and_the_problems_and_the_file_gets_all(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    logger = logging.Logger("run")
    logger.handlers = [logging.StreamHandler(), logging.FileHandler(tmp_path / "log")]
    show_progress(logger, 2)
    for done in (1, 2):
        logger.info("a job's details")
        logger.info("progress", extra={"done": done, "total": 2})
    logger.error("a failure")
    logger.handlers[1].close()
    shown = capsys.readouterr().err
    assert "2 of 2 jobs" in shown and "details" not in shown
    assert shown.count("\n") == 2 and shown.endswith("a failure\n")
    assert (tmp_path / "log").read_text().count("details") == 2
