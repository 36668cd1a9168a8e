"""A stand-in for the browser's engine, so that the quick tests download nothing. tests/shipping has the real one."""

import html
import json
import re
import shutil
import sys
from importlib.resources import files


def carry_engine(monkeypatch, bundle):
    """As the frozen editor carries one, but with only the page's own files."""
    shutil.copytree(files("doorsmith") / "backends/web/page", bundle / "web-engine")
    (bundle / "web-engine" / "THIRD-PARTY-NOTICES.txt").write_text("notices")
    monkeypatch.setattr(sys, "_MEIPASS", str(bundle), raising=False)


def config_of(page):
    return json.loads(html.unescape(re.search('data-config="([^"]*)"', page.decode())[1]))
