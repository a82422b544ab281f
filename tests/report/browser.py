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
    marks: all("svg.chart .mark", part).map(mark => mark.textContent),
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
# A frame can be narrower than a headless window.
MEASURE = """
<script>
const measure = frame => {
  const all = query => [...frame.contentDocument.querySelectorAll(query)]
    .filter(each => each.getClientRects().length);
  const style = each => frame.contentWindow.getComputedStyle(each);
  const size = text => parseFloat(style(text).fontSize)
    * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const edge = each => each.getBoundingClientRect().right;
  return [frame.name, {
    overflows: frame.contentDocument.documentElement.scrollWidth > frame.clientWidth,
    cut: all("table").filter(table => edge(table) > edge(table.parentElement) + 1)
      .map(table => table.closest("section").id),
    smallestText: Math.min(...all("svg text").map(size)),
    loose: all("h2, h3, h2 + p").filter(each => style(each).breakAfter != "avoid").length,
  }];
};
addEventListener("load", () => document.body.dataset.found = JSON.stringify(
  Object.fromEntries([...document.querySelectorAll("iframe")].map(measure))));
</script>
"""
WIDTHS = {"phone": 390, "A4": 703, "Letter": 725}
"""In CSS pixels; a sheet's is within the page's margins."""
QUIET = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync"


def open_page(path):
    source = path.read_text(encoding="utf-8")
    watched, policies = re.subn('<meta http-equiv="Content-Security-Policy".*?>', WATCH, source)
    assert policies == 1
    return _findings(watched)


def measure_page(path):
    """What fits on a phone, and under the print styles on each size of paper."""
    source = path.read_text(encoding="utf-8")
    printed = source.replace("@media screen", "@media speech").replace("@media print", "@media all")
    frames = [
        f'<iframe name="{name}" width="{width}" scrolling="no" '
        f'srcdoc="{html.escape(source if name == "phone" else printed)}"></iframe>'
        for name, width in WIDTHS.items()
    ]
    return _findings(f'<!DOCTYPE html><meta charset="utf-8">{MEASURE}<body>{"".join(frames)}')


def _findings(watched):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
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
