"""What headless Chromium makes of pages: on a wide screen, on a phone and on paper."""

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
var requests = [];
addEventListener("securitypolicyviolation", event => requests.push(event.blockedURI));
</script>
"""
# Each page is in a frame, which can be narrower than a headless window. A sheet's width is that
# within the page's margins.
READ = """
<script>
const all = (query, root) => [...root.querySelectorAll(query)];
const box = each => each.getBoundingClientRect();
const drawn = path => path.getTotalLength() > 0 || path.matches(".dots[d^=M]");
const meet = (a, b) => Math.min(a.right, b.right) > Math.max(a.left, b.left)
  && Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top) + 2;
const section = part => ({
  text: part.innerText,
  bottom: box(part).bottom,
  rows: all("tr", part).map(row => [...row.cells].map(cell => cell.textContent.trim())),
  charts: all(".chart", part).map(chart => all(".model, .wrong", chart).some(drawn)),
  marks: all(".mark", part).map(mark => mark.textContent),
  images: all("img", part).map(image => image.naturalWidth),
});
const fit = (frame, width, printed) => {
  const page = frame.contentDocument, style = each => frame.contentWindow.getComputedStyle(each);
  for (const {media} of page.styleSheets[0].cssRules) if (printed && media)
    media.mediaText = media.mediaText.replace("screen", "speech").replace("print", "all");
  frame.width = width;
  box(frame);
  const shown = query => all(query, page).filter(each => each.getClientRects().length);
  const size = text => parseFloat(style(text).fontSize)
    * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const crowded = chart => all("svg:not(.mark) > text", chart).map(box).some((a, at, texts) =>
    a.left < box(chart).left - 2 || texts.slice(0, at).some(b => meet(a, b)));
  const place = each => each.closest("section").id;
  return {
    overflows: page.documentElement.scrollWidth > width,
    cut: shown("table").filter(each => box(each).right > box(each.parentElement).right + 1)
      .map(place),
    crowded: shown(".chart").filter(crowded).map(place),
    smallestText: Math.min(99, ...shown("svg text").map(size)),
    loose: shown("h2, h3, h2 + p").filter(each => style(each).breakAfter != "avoid").length,
  };
};
const read = frame => {
  const page = frame.contentDocument;
  return {
    requests: frame.contentWindow.requests,
    ran: "ran" in frame.contentWindow || page.scripts.length > 1,
    heading: page.querySelector("h1").textContent,
    brokenLinks: all("a", page).filter(a => !page.getElementById(a.hash.slice(1))).map(a => a.href),
    sections: Object.fromEntries(all("section", page).map((s, at) => [s.id || at, section(s)])),
    fits: {
      wide: fit(frame, 1280),
      phone: fit(frame, 390),
      A4: fit(frame, 703, true),
      Letter: fit(frame, 725, true),
    },
  };
};
addEventListener("load", () => setTimeout(() => {
  document.body.dataset.found = JSON.stringify(all("iframe", document).map(read));
}, 100));
</script>
"""
QUIET = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync"


def open_pages(paths):
    """What is found on each of these pages, by its key. One browser opens them all."""
    frames = []
    for path in paths.values():
        source = path.read_text(encoding="utf-8")
        watched, policies = re.subn('<meta http-equiv="Content-Security-Policy".*?>', WATCH, source)
        assert policies == 1
        frames.append(f'<iframe width=1280 scrolling=no srcdoc="{html.escape(watched)}"></iframe>')
    found = _findings(f'<!DOCTYPE html><meta charset="utf-8">{READ}<body>{"".join(frames)}')
    return dict(zip(paths, found, strict=True))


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
