"""Telling a whole file from a damaged one."""

import hashlib
import io

from PIL import Image

from skyfold.layouts.image_files import IMAGE_ENDINGS


def blob_hash(content: bytes) -> str:
    """Git's name for this content. It covers the length too."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def damage(name: str, content: bytes, listed_hash: str | None) -> str | None:
    """What is wrong with a downloaded file, if anything."""
    if listed_hash and blob_hash(content) != listed_hash:
        return "the content does not have the hash that the server lists"
    if name.lower().endswith(IMAGE_ENDINGS):
        try:
            with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "GIF"]) as image:
                image.load()
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            return "the content is not a whole image"
    return None
