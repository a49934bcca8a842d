"""Where our files go, and how they are written."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never half."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where things that can be made again are kept."""
    import platformdirs

    return Path(os.environ.get("WEBFUNC_CACHE_DIR") or platformdirs.user_cache_path("webfunc", appauthor=False))
