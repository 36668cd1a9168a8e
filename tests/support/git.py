"""A real git repository that no settings of the user's reach."""

import os
import shutil
import subprocess

import pytest


class Repository:
    def __init__(self, folder):
        if not shutil.which("git"):
            pytest.skip("needs git")
        self.folder = folder
        self.environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self("init", "-b", "base")

    def __call__(self, *arguments, check=True):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, check=check, capture_output=True, text=True
        )

    def commit(self):
        self("add", ".")
        self("commit", "-m", "work")

    def merge(self, ours, theirs):
        """Commits what is there, then what each function does on a branch of its own, and merges the two."""
        self.commit()
        for branch, work in (("theirs", theirs), ("ours", ours)):
            self("switch", "-c", branch, "base")
            work()
            self.commit()
        return self("merge", "theirs", "-m", "merge", check=False)
