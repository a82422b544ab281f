"""What headless Chromium makes of a page."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# The page's own policy gives way to one that lets scripts run, so that the escaping is what is
# tested. Requests stay blocked, and each attempt is noted.
WATCH = """
<meta http-equiv="Content-Security-Policy"
content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<script>
const requests = [], all = (query, root = document) => [...root.querySelectorAll(query)];
addEventListener("securitypolicyviolation", event => requests.push(event.blockedURI));
addEventListener("load", () => setTimeout(() => {
  const drawn = path => path.getTotalLength() > 0 || path.matches(".dots[d^=M]");
  const section = part => [part.id, {
    text: part.innerText,
    bottom: part.getBoundingClientRect().bottom,
    rows: all("tr", part).map(row => [...row.cells].map(cell => cell.textContent.trim())),
    charts: all("svg.chart", part).map(chart => all(".model, .wrong", chart).some(drawn)),
    images: all("img", part).map(image => image.naturalWidth),
  }];
  document.body.dataset.found = JSON.stringify({
    requests,
    ran: "ran" in window || document.scripts.length > 1,
    heading: document.querySelector("h1").textContent,
    overflows: document.documentElement.scrollWidth > innerWidth,
    brokenLinks: all("a").filter(a => !document.getElementById(a.hash.slice(1))).map(a => a.href),
    sections: Object.fromEntries(all("section").map(section)),
  });
}, 100));
</script>
"""
QUIET = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync"


def open_page(path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    source = path.read_text(encoding="utf-8")
    watched, policies = re.subn('<meta http-equiv="Content-Security-Policy".*?>', WATCH, source)
    assert policies == 1
    flags = [*QUIET.split(), "disable-component-update", "headless", "dump-dom"]
    flags += ["window-size=1280,900", "virtual-time-budget=5000"]
    flags += ["no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder) / "page.html"
        copy.write_text(watched, encoding="utf-8")
        command = [chromium, *(f"--{flag}" for flag in flags), f"--user-data-dir={folder}/profile"]
        done = subprocess.run([*command, copy.as_uri()], capture_output=True, timeout=300)
    found = re.search('<body data-found="(.*?)"', done.stdout.decode())
    assert found, done.stderr.decode()
    return json.loads(html.unescape(found[1]))
