"""Runs the commands of the last release's manual. What they print may change."""

import tempfile
import unittest
from pathlib import Path

from manual_test import PAGES, blocks, furnish, read, runnable_commands, shell


def words(commands: list[str]) -> list[list[str]]:
    return [command.split() for command in commands]


def commands_of(page: Path) -> list[str]:
    return [command for block in blocks(page, "sh") for command in runnable_commands(block.code)]


class ReleasedManualTest(unittest.TestCase):
    def test_commands_still_run(self) -> None:
        scripts = sorted(Path(__file__).parent.glob("manual/*.sh"))
        self.assertTrue(scripts)
        # The test of today's manual runs the pages whose commands have not changed.
        current = [words(commands_of(page)) for page in PAGES]
        for script in scripts:
            commands = read(script).splitlines()
            if words(commands) in current:
                continue
            with self.subTest(script.name), tempfile.TemporaryDirectory() as scratch:
                furnish(Path(scratch))
                for command in commands:
                    shell(command, Path(scratch))


if __name__ == "__main__":
    unittest.main()
